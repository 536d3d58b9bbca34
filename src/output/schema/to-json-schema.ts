// Converts a shape to a JSON Schema: a plain one for a tool's parameters, or a strict one for a
// provider's native structured output.

import { fail } from "../../core/errors.js";
import { childPath, type JsonObject, setOwn, withoutUndefined } from "../../core/json.js";
import { mergeDescriptions, mergeRemarks } from "../shape/intersect.js";
import {
  allowsNull,
  choicesIn,
  type Definition,
  dereference,
  type EnumShape,
  findScalarTarget,
  type ListShape,
  nodesOf,
  type ObjectShape,
  type Shape,
} from "../shape/shape.js";
import { fitsGrammar } from "./grammar-limits.js";
import { filterKeywords } from "./keywords.js";

// The limits, formats and keywords of OpenAI's strict mode.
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

const NOT_STRICT = /^(?:uniqueItems|minProperties|maxProperties|format\w+)$/;

function isNativeKeyword(key: string, constraints: JsonObject): boolean {
  const value = constraints[key] ?? null;
  if (key === "format") return STRICT_FORMATS.includes(String(value));
  return !NOT_STRICT.test(key) && fitsGrammar(key, value, constraints);
}

const optionalFields = new WeakSet<object>();

/**
 * Whether this node of a strict schema stands for an optional field, for providers that have those.
 * Its JSON cannot say so: a required field that may be null looks the same.
 */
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

/** A `strict` schema has closed objects, and writes an optional field as one that may be null. */
export function toJsonSchema(root: Shape, strict = false): JsonObject {
  if (strict) checkStrictRoot(root);
  return new SchemaWriter(strict).writeRoot(root);
}

/** Where a shape stands in the output, for error messages and the limit on depth. */
interface Position {
  readonly path: string;
  readonly depth: number;
}

const inField = ({ path, depth }: Position, name: string): Position => ({
  path: childPath(path, name),
  depth: depth + 1,
});

const inItems = ({ path, depth }: Position): Position => ({ path: `${path}[*]`, depth: depth + 1 });

class SchemaWriter {
  readonly #strict: boolean;
  readonly #names = new Map<Definition, string>();
  readonly #defs: JsonObject = {};

  constructor(strict: boolean) {
    this.#strict = strict;
  }

  writeRoot(root: Shape): JsonObject {
    const target = dereference(root);
    const description = mergeDescriptions(target.description, root.description);
    const schema = this.#write({ ...target, description }, { path: "", depth: 0 });
    return this.#names.size > 0 ? { ...schema, $defs: this.#defs } : schema;
  }

  #write(shape: Shape, at: Position): JsonObject {
    return this.#strict ? this.#writeStrict(shape, at) : this.#writePlain(shape, at);
  }

  /** A tool has no instructions, so its conditions go in the description. */
  #writePlain(shape: Shape, at: Position): JsonObject {
    const remarks = [shape.description, ...(shape.conditions ?? [])];
    const description = remarks.filter(Boolean).join("; ");
    return annotate(this.#type(shape, at), shape.constraints, description);
  }

  /** A native schema is sent with the instructions, which have the conditions. */
  #writeStrict(shape: Shape, at: Position): JsonObject {
    const inlined = inlineDescribedScalar(shape);
    if (inlined) return this.#writeStrict(inlined, at);
    checkStrictNode(shape, at);
    const type = this.#type(shape, at);
    // Strict mode allows no keyword beside a reference.
    if (shape.kind === "ref") return type;
    const { constraints = {} } = shape;
    const supported = filterKeywords(constraints, (key) => isNativeKeyword(key, constraints));
    return annotate(type, supported, shape.description);
  }

  #type(shape: Shape, at: Position): JsonObject {
    switch (shape.kind) {
      case "any":
        return {};
      case "ref":
        return this.#reference(shape.definition, at);
      case "enum":
        return enumSchema(shape);
      case "union":
        return { anyOf: shape.options.map((option) => this.#write(option, at)) };
      case "map": {
        const values = shape.value.kind === "any" || this.#write(shape.value, inItems(at));
        return { type: "object", additionalProperties: values };
      }
      case "list":
        return this.#list(shape, at);
      case "object":
        return this.#object(shape, at);
      default:
        return { type: shape.kind };
    }
  }

  #reference(definition: Definition, { path }: Position): JsonObject {
    let name = this.#names.get(definition);
    if (name === undefined) {
      name = definition.name.replace(/\W/g, "_");
      if (Object.hasOwn(this.#defs, name)) name += this.#names.size;
      this.#names.set(definition, name);
      // The name is reserved first, since the target may define others.
      setOwn(this.#defs, name, {});
      setOwn(this.#defs, name, this.#write(definition.target, { path, depth: 0 }));
    }
    return { $ref: `#/$defs/${name}` };
  }

  #list({ prefix, item }: ListShape, at: Position): JsonObject {
    const write = (shape: Shape): JsonObject => this.#write(shape, inItems(at));
    return { type: "array", ...(prefix && { prefixItems: prefix.map(write) }), items: write(item) };
  }

  #object({ fields, rest }: ObjectShape, at: Position): JsonObject {
    const properties: JsonObject = {};
    const required: string[] = [];
    for (const [name, field] of fields) {
      const schema = this.#write(field, inField(at, name));
      const needsNull = this.#strict && !field.ensure && !allowsNull(field);
      setOwn(properties, name, needsNull ? orNull(schema) : schema);
      if (this.#strict || field.ensure) required.push(name);
    }
    const additionalProperties = rest ? this.#write(rest, inItems(at)) : false;
    return { type: "object", properties, required, additionalProperties };
  }
}

function annotate(type: JsonObject, constraints?: JsonObject, description?: string): JsonObject {
  const schema = { ...type, ...constraints, description: description || undefined };
  return withoutUndefined(schema) as JsonObject;
}

/** Each copy of a choice counts against the limit on enum values, so long ones stay references. */
const MAX_INLINED_CHOICES = 20;

/** A described reference to a scalar, as that scalar: strict mode would lose the description. */
function inlineDescribedScalar(shape: Shape): Shape | undefined {
  const scalar = shape.kind === "ref" && shape.description ? findScalarTarget(shape) : undefined;
  if (!scalar || choicesIn([scalar]).length > MAX_INLINED_CHOICES) return undefined;
  return { ...scalar, ...mergeRemarks(scalar, shape) };
}

function enumSchema({ values }: EnumShape): JsonObject {
  const types = [...new Set(values.map((value) => (value === null ? "null" : typeof value)))];
  return { type: types.length === 1 ? (types[0] as string) : types, enum: [...values] };
}

function checkStrictNode(shape: Shape, { path, depth }: Position): void {
  const where = path === "" ? "the root" : `"${path}"`;
  if (depth >= STRICT.levels && (shape.kind === "object" || shape.kind === "list"))
    refuse(`${where} is more than ${STRICT.levels} levels deep`, shape);
  if (shape.kind === "any") refuse(`${where} has no type`, shape);
  if (shape.kind === "map") refuse(`${where} is a map with free keys`, shape);
  if (shape.kind === "list" && shape.prefix) refuse(`${where} is a tuple`, shape);
  if (shape.kind === "object" && shape.rest) refuse(`${where} allows other keys`, shape);
}

function checkStrictRoot(root: Shape): void {
  const { kind } = dereference(root);
  if (kind !== "object") {
    const actual = root.kind === "any" ? "untyped" : `a ${kind}`;
    refuse(`its root is ${actual}, and must be an object with fields`, root);
  }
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
