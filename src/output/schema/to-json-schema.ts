import { fail } from "../../core/errors.js";
import { childPath, type JsonObject, setOwn, withoutUndefined } from "../../core/json.js";
import { mergeDescriptions, mergeRemarks } from "../shape/intersect.js";
import {
  allowsNull,
  choicesIn,
  type Definition,
  type EnumShape,
  findScalarTarget,
  nodesOf,
  resolved,
  type Shape,
} from "../shape/shape.js";
import { isPortable } from "./portable.js";

// The limits and keywords of OpenAI's strict mode.
const STRICT = { levels: 10, properties: 5000, enumValues: 1000, characters: 120_000 };
const STRICT_FORMATS = [
  "date-time",
  "time",
  "date",
  "duration",
  "email",
  "hostname",
  "ipv4",
  "ipv6",
  "uuid",
];

const NOT_STRICT = /^(?:uniqueItems|m..Properties|format\w+)$/;

function isNativeKeyword(key: string, constraints: JsonObject): boolean {
  const value = constraints[key] ?? null;
  if (key === "format") return STRICT_FORMATS.includes(String(value));
  return !NOT_STRICT.test(key) && isPortable(key, value, constraints);
}

const optionalFields = new WeakSet<object>();

/** Whether this node of a strict schema stands for an optional field, for providers that have those. */
export const isOptionalField = (node: object): boolean => optionalFields.has(node);

function orNull(schema: JsonObject): JsonObject {
  const node = { anyOf: [schema, { type: "null" }] };
  optionalFields.add(node);
  return node;
}

function refuse(problem: string, shape: Shape): never {
  return fail(
    "native-unsupported",
    `This output cannot be sent as a native schema: ${problem}.`,
    "Change the shape, or turn native off; the reply is checked either way.",
    shape.origin,
  );
}

/** A shape as JSON Schema. A `strict` one has closed objects, and writes an optional field as one that may be null. */
export function toJsonSchema(root: Shape, strict = false): JsonObject {
  const definitions = new Map<Definition, string>();
  const written: JsonObject = {};

  function reference(definition: Definition, path: string): JsonObject {
    let name = definitions.get(definition);
    if (name === undefined) {
      name = definition.name.replace(/\W/g, "_");
      if (Object.hasOwn(written, name)) name += definitions.size;
      definitions.set(definition, name);
      setOwn(written, name, {});
      setOwn(written, name, convert(definition.target, path, 0));
    }
    return { $ref: `#/$defs/${name}` };
  }

  function convert(shape: Shape, path: string, level: number): JsonObject {
    const inlined = strict && inlinedReference(shape);
    if (inlined) return convert(inlined, path, level);
    const type = typeOf(shape, path, level);
    const stated = shape.constraints ?? {};
    const constraints = Object.entries(stated).filter(
      ([key]) => !strict || isNativeKeyword(key, stated),
    );
    // A native schema comes with the instructions, which tell the conditions. A tool has only this.
    const told = [shape.description, ...(strict ? [] : (shape.conditions ?? []))].filter(Boolean);
    // Strict mode allows no keyword beside a reference.
    if (strict && shape.kind === "ref") return type;
    return withoutUndefined({
      ...type,
      ...Object.fromEntries(constraints),
      description: told.join("; ") || undefined,
    }) as JsonObject;
  }

  function typeOf(shape: Shape, path: string, level: number): JsonObject {
    const where = path === "" ? "the root" : `"${path}"`;
    if (strict && level >= STRICT.levels && (shape.kind === "object" || shape.kind === "list"))
      refuse(`${where} is more than ${STRICT.levels} levels deep`, shape);
    const below = (item: Shape, key: string): JsonObject =>
      convert(item, key === "*" ? `${path}[*]` : childPath(path, key), level + 1);
    switch (shape.kind) {
      case "any":
        return strict ? refuse(`${where} has no type`, shape) : {};
      case "ref":
        return reference(shape.definition, path);
      case "enum":
        return enumSchema(shape);
      case "union":
        return { anyOf: shape.options.map((option) => convert(option, path, level)) };
      case "map":
        return strict
          ? refuse(`${where} is a map with free keys`, shape)
          : {
              type: "object",
              additionalProperties: shape.value.kind === "any" || below(shape.value, "*"),
            };
      case "list": {
        if (strict && shape.prefix) refuse(`${where} is a tuple`, shape);
        const prefix: JsonObject = shape.prefix
          ? { prefixItems: shape.prefix.map((item) => below(item, "*")) }
          : {};
        return { type: "array", ...prefix, items: below(shape.item, "*") };
      }
      case "object": {
        if (strict && shape.rest) refuse(`${where} allows other keys`, shape);
        const fields = [...shape.fields];
        const properties = fields.map(([name, item]) => {
          const schema = below(item, name);
          return [name, strict && !item.ensure && !allowsNull(item) ? orNull(schema) : schema];
        });
        const required = fields.filter(([, item]) => strict || item.ensure).map(([name]) => name);
        return {
          type: "object",
          properties: Object.fromEntries(properties),
          required,
          additionalProperties: shape.rest ? below(shape.rest, "*") : false,
        };
      }
      default:
        return { type: shape.kind };
    }
  }

  if (strict) checkStrictRoot(root);
  const target = resolved(root);
  const schema = convert(
    { ...target, description: mergeDescriptions(target.description, root.description) },
    "",
    0,
  );
  return definitions.size > 0 ? { ...schema, $defs: written } : schema;
}

/** Each copy of a choice counts against the limit on enum values, so a long one stays a reference. */
const MOST_INLINED_CHOICES = 20;

/** A described reference to a scalar, as that scalar: strict mode would lose the description. */
function inlinedReference(shape: Shape): Shape | undefined {
  const scalar = shape.kind === "ref" && shape.description ? findScalarTarget(shape) : undefined;
  if (!scalar || choicesIn([scalar]).length > MOST_INLINED_CHOICES) return undefined;
  return { ...scalar, ...mergeRemarks(scalar, shape) };
}

function enumSchema({ values }: EnumShape): JsonObject {
  const types = [...new Set(values.map((value) => (value === null ? "null" : typeof value)))];
  return { type: types.length === 1 ? (types[0] as string) : types, enum: [...values] };
}

function checkStrictRoot(root: Shape): void {
  if (resolved(root).kind !== "object")
    refuse(
      `its root is ${root.kind === "any" ? "untyped" : `a ${resolved(root).kind}`}, and must be an object with fields`,
      root,
    );
  const nodes = [...nodesOf(root)];
  const names = nodes.flatMap((node) => (node.kind === "object" ? [...node.fields.keys()] : []));
  const values = choicesIn(nodes);
  if (names.length > STRICT.properties)
    refuse(`it has more than ${STRICT.properties} properties`, root);
  if (values.length > STRICT.enumValues)
    refuse(`it has more than ${STRICT.enumValues} enum values`, root);
  if ([...names, ...values].join("").length > STRICT.characters)
    refuse(`its names and values are longer than ${STRICT.characters} characters`, root);
}
