// Makes a Zod union choose the member that a reply was written for.
//
// Zod takes the first member that fits, and strips the keys which that member does not know. A
// reply has already lost its unknown keys when it is checked, so a copy of the schema whose members
// are strict takes the right member.
import type { StandardSchemaV1 } from "@standard-schema/spec";

/** The part of Zod 4 that it documents for libraries. */
interface Zod {
  readonly _zod: { readonly def: ZodDefinition };
  clone(definition: ZodDefinition): Zod;
  strict?(): Zod;
}

interface ZodDefinition {
  readonly type: string;
  readonly [part: string]: unknown;
}

/** The keys under which a definition holds other schemas that see the reply's own values. */
const SCHEMA_KEYS = ["innerType", "element", "valueType", "rest", "in", "catchall"];
const SCHEMA_LIST_KEYS = ["options", "items"];

const isZod = (value: unknown): value is Zod =>
  typeof value === "object" && value !== null && "_zod" in value;

function innerSchemas({ _zod: { def } }: Zod): Zod[] {
  const held = [...SCHEMA_KEYS, ...SCHEMA_LIST_KEYS].flatMap((key) => def[key] ?? []);
  const lazy = def.type === "lazy" ? [(def.getter as () => Zod)()] : [];
  return [...held, ...lazy, ...Object.values(def.shape ?? {})].filter(isZod);
}

const isPlainUnion = ({ _zod: { def } }: Zod): boolean =>
  def.type === "union" && def.discriminator === undefined;

/** A recursive schema may create new parts each time it is read, so the walk has a limit. */
const MAX_PARTS = 5000;

function hasPlainUnion(root: Zod): boolean {
  const seen = new Set([root]);
  for (const node of seen) {
    if (isPlainUnion(node)) return true;
    if (seen.size < MAX_PARTS) for (const part of innerSchemas(node)) seen.add(part);
  }
  return false;
}

/** An object's fields as getters, since a recursive schema is among its own fields. */
function convertLazily(
  shape: Record<string, Zod>,
  convert: (node: Zod) => Zod,
): Record<string, Zod> {
  const getters = Object.keys(shape).map((key) => [
    key,
    { enumerable: true, get: () => convert(shape[key] as Zod) },
  ]);
  return Object.defineProperties({}, Object.fromEntries(getters));
}

function copyWithStrictMembers(root: Zod): Zod {
  const copiesInUnion = new WeakMap<Zod, Zod>();
  const copiesElsewhere = new WeakMap<Zod, Zod>();
  function copy(node: Zod, isInUnion: boolean): Zod {
    const copies = isInUnion ? copiesInUnion : copiesElsewhere;
    if (!copies.has(node)) copies.set(node, createCopy(node, isInUnion));
    return copies.get(node) as Zod;
  }
  function createCopy(node: Zod, isInUnion: boolean): Zod {
    const { def } = node._zod;
    const convert = (part: Zod): Zod => copy(part, isInUnion || isPlainUnion(node));
    const parts: Record<string, unknown> = {};
    for (const key of SCHEMA_KEYS) if (isZod(def[key])) parts[key] = convert(def[key]);
    for (const key of SCHEMA_LIST_KEYS)
      if (Array.isArray(def[key])) parts[key] = def[key].map(convert);
    if (def.type === "lazy") parts.getter = () => convert((def.getter as () => Zod)());
    if (def.type === "object")
      parts.shape = convertLazily(def.shape as Record<string, Zod>, convert);
    if (def.type === "object" && isInUnion && !def.catchall)
      parts.catchall = node.strict?.()._zod.def.catchall;
    if (Object.keys(parts).length === 0) return node;
    // Descriptors are copied, since a default is a getter and must stay one. Keys that start with
    // "_" are what Zod has cached for the original.
    const own = Object.entries(Object.getOwnPropertyDescriptors(def)).filter(
      ([key]) => !key.startsWith("_"),
    );
    const descriptors = { ...Object.fromEntries(own), ...Object.getOwnPropertyDescriptors(parts) };
    return node.clone(Object.defineProperties({}, descriptors) as ZodDefinition);
  }
  return copy(root, false);
}

/** A schema with the same rules, whose unions keep the fields of the member that fits best. */
export function withStrictUnions(schema: StandardSchemaV1): StandardSchemaV1 {
  return isZod(schema) && hasPlainUnion(schema)
    ? (copyWithStrictMembers(schema) as unknown as StandardSchemaV1)
    : schema;
}
