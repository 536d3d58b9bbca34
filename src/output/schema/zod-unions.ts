// Zod takes the first member of a union that fits, and strips the keys which that member does not know. A reply has
// lost its unknown keys by the time it is checked, so a copy of the schema whose members are strict takes the right one.
import type { StandardSchemaV1 } from "@standard-schema/spec";

/** The part of Zod 4 that it documents for libraries. */
interface Zod {
  readonly _zod: { readonly def: Definition };
  clone(definition: Definition): Zod;
  strict?(): Zod;
}

interface Definition {
  readonly type: string;
  readonly [part: string]: unknown;
}

/** Where each kind of schema holds others that see the reply's own values. */
const HOLDERS = ["innerType", "element", "valueType", "rest", "in", "catchall"];
const LISTS = ["options", "items"];

const isZod = (value: unknown): value is Zod =>
  typeof value === "object" && value !== null && "_zod" in value;

function partsOf({ _zod: { def } }: Zod): Zod[] {
  const held = [...HOLDERS, ...LISTS].flatMap((key) => def[key] ?? []);
  const lazy = def.type === "lazy" ? [(def.getter as () => Zod)()] : [];
  return [...held, ...lazy, ...Object.values(def.shape ?? {})].filter(isZod);
}

const isPlainUnion = ({ _zod: { def } }: Zod): boolean =>
  def.type === "union" && def.discriminator === undefined;

/** A recursive schema may make new parts at each look, so the walk has a bound. */
const MOST_PARTS = 5000;

function hasPlainUnion(root: Zod): boolean {
  const seen = new Set([root]);
  for (const node of seen) {
    if (isPlainUnion(node)) return true;
    if (seen.size < MOST_PARTS) for (const part of partsOf(node)) seen.add(part);
  }
  return false;
}

/** Getters, since a recursive schema is among its own parts. */
function lazily(shape: Record<string, Zod>, convert: (node: Zod) => Zod): Record<string, Zod> {
  const getters = Object.keys(shape).map((key) => [
    key,
    { enumerable: true, get: () => convert(shape[key] as Zod) },
  ]);
  return Object.defineProperties({}, Object.fromEntries(getters));
}

function copyOf(root: Zod): Zod {
  const copies = [new WeakMap<Zod, Zod>(), new WeakMap<Zod, Zod>()] as const;
  function copy(node: Zod, isInUnion: boolean): Zod {
    const known = copies[isInUnion ? 1 : 0];
    if (!known.has(node)) known.set(node, changed(node, isInUnion));
    return known.get(node) as Zod;
  }
  function changed(node: Zod, isInUnion: boolean): Zod {
    const { def } = node._zod;
    const convert = (part: Zod): Zod => copy(part, isInUnion || isPlainUnion(node));
    const parts: Record<string, unknown> = {};
    for (const key of HOLDERS) if (isZod(def[key])) parts[key] = convert(def[key]);
    for (const key of LISTS) if (Array.isArray(def[key])) parts[key] = def[key].map(convert);
    if (def.type === "lazy") parts.getter = () => convert((def.getter as () => Zod)());
    if (def.type === "object") parts.shape = lazily(def.shape as Record<string, Zod>, convert);
    if (def.type === "object" && isInUnion && !def.catchall)
      parts.catchall = node.strict?.()._zod.def.catchall;
    if (Object.keys(parts).length === 0) return node;
    // A default is a getter, which must stay one. What Zod has cached on a definition is of the original.
    const own = Object.entries(Object.getOwnPropertyDescriptors(def)).filter(
      ([key]) => !key.startsWith("_"),
    );
    const descriptors = { ...Object.fromEntries(own), ...Object.getOwnPropertyDescriptors(parts) };
    return node.clone(Object.defineProperties({}, descriptors) as Definition);
  }
  return copy(root, false);
}

/** A schema that checks alike, and keeps the fields of whichever member of a union a value was written for. */
export function withStrictUnions(schema: StandardSchemaV1): StandardSchemaV1 {
  return isZod(schema) && hasPlainUnion(schema)
    ? (copyOf(schema) as unknown as StandardSchemaV1)
    : schema;
}
