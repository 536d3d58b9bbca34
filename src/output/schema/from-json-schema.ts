// Converts a JSON Schema to a shape, for instructions and coercion. The shape enforces nothing; the
// schema's own check does that.
import { fail } from "../../core/errors.js";
import { isRecord, type Json, type JsonObject, type Scalar } from "../../core/json.js";
import { ConditionWriter, MUST_BE_LEFT_OUT } from "../instructions/conditions.js";
import { CONSTRAINT_KEYWORDS } from "../instructions/constraints.js";
import {
  intersect,
  mergeDescriptions,
  mergeRemarks,
  type Remarks,
  UNSTATED_REST,
  unionOf,
} from "../shape/intersect.js";
import { ANY, type Definition, findScalarTarget, type Shape } from "../shape/shape.js";
import { requireTag } from "./discriminators.js";
import { asList, asObject, choicesOf, isJsonScalar, listParts } from "./keywords.js";
import { requireRefTarget } from "./refs.js";

/** With these, keys outside `properties` can matter, so they are kept for the check. */
const KEYWORDS_ABOUT_OTHER_KEYS = [
  "if",
  "dependentSchemas",
  "dependentRequired",
  "dependencies",
  "unevaluatedProperties",
];

/**
 * The shape of a schema. `allowsOverlap` says whether the schema's check keeps a value that has the
 * fields of several members of an `anyOf`.
 */
export function fromJsonSchema(root: JsonObject, allowsOverlap: boolean): Shape {
  return new SchemaConverter(root, allowsOverlap).shape();
}

class SchemaConverter {
  readonly #root: JsonObject;
  readonly #allowsOverlap: boolean;
  readonly #conditions: ConditionWriter;
  readonly #definitions = new Map<Json, Definition>();
  readonly #unions: [JsonObject, Shape][] = [];

  constructor(root: JsonObject, allowsOverlap: boolean) {
    this.#allowsOverlap = allowsOverlap;
    this.#root = root;
    this.#conditions = new ConditionWriter(root);
  }

  shape(): Shape {
    const { target } = this.#definition("#", []);
    for (const [node, union] of this.#unions) requireTag(node, union);
    return target;
  }

  /**
   * `refChain` holds the targets of the references followed since the last list or object. Meeting
   * one of them again would never end.
   */
  #definition(pointer: string, refChain: readonly Json[]): Definition {
    const target = requireRefTarget(this.#root, pointer);
    if (refChain.includes(target))
      fail(
        "invalid-shape",
        `The $ref "${pointer}" leads back to itself.`,
        "Recur through a property or a list's items.",
      );
    const known = this.#definitions.get(target);
    if (known) return known;
    const definition = {
      name: target === this.#root ? "Root" : this.#unusedName(pointer),
      target: ANY,
    };
    this.#definitions.set(target, definition);
    definition.target = this.#convert(target, [...refChain, target]);
    return definition;
  }

  #unusedName(pointer: string): string {
    const wanted = (pointer.split(/[/#]/).at(-1) ?? "").replace(/[^\p{L}\p{N}_]/gu, "") || "Type";
    const isTaken = [...this.#definitions.values()].some(({ name }) => name === wanted);
    return isTaken ? `${wanted}${this.#definitions.size}` : wanted;
  }

  #convert(node: Json | undefined, refChain: readonly Json[] = []): Shape {
    if (node === false) return { kind: "any", conditions: [MUST_BE_LEFT_OUT] };
    if (!isRecord(node)) return ANY;
    const shape = this.#combinedType(node, refChain);
    if (node.oneOf || node.discriminator) this.#unions.push([node, shape]);
    const remarks = mergeRemarks(shape, this.#ownRemarks(node));
    if (shape.kind === "union") return { ...shape, ...remarks, mayOverlap: this.#mayOverlap(node) };
    // A scalar is written where it is used, so its own description is shown there too.
    const scalar =
      shape.kind === "ref" && remarks.description ? findScalarTarget(shape) : undefined;
    const description = mergeDescriptions(scalar?.description, remarks.description);
    return { ...shape, ...remarks, description };
  }

  /** What the schema's own type, `allOf`, `$ref`, `anyOf` and `oneOf` ask together. */
  #combinedType(node: JsonObject, refChain: readonly Json[]): Shape {
    const parts = [
      this.#ownType(node),
      ...asList(node.allOf).map((part) => this.#convert(part, refChain)),
    ];
    if (typeof node.$ref === "string")
      parts.push({ kind: "ref", definition: this.#definition(node.$ref, refChain) });
    for (const members of [asList(node.anyOf), asList(node.oneOf)]) {
      if (members.length > 0)
        parts.push(unionOf(members.map((member) => this.#member(member, refChain))));
    }
    return parts.reduce(intersect);
  }

  #ownRemarks(node: JsonObject): Remarks {
    const constraints = CONSTRAINT_KEYWORDS.flatMap((key) =>
      node[key] === undefined ? [] : [[key, node[key]] as const],
    );
    return {
      description: typeof node.description === "string" ? node.description : undefined,
      constraints: Object.fromEntries(constraints),
      conditions: this.#conditions.describe(withoutRedundantKeyNames(node)),
    };
  }

  /** `oneOf` wants exactly one member, and a closed member takes no fields of another. */
  #mayOverlap({ oneOf, anyOf }: JsonObject): boolean {
    const isClosed = (member: Json): boolean => asObject(member).additionalProperties === false;
    const areAllClosed = anyOf !== undefined && asList(anyOf).every(isClosed);
    return this.#allowsOverlap && oneOf === undefined && !areAllClosed;
  }

  /** The title of a single choice is its meaning. Other titles only repeat a name. */
  #member(node: Json, refChain: readonly Json[]): Shape {
    const shape = this.#convert(node, refChain);
    const { title } = asObject(node);
    if (typeof title !== "string" || shape.kind !== "enum" || shape.values.length > 1) return shape;
    return { ...shape, description: [title, shape.description].filter(Boolean).join(", ") };
  }

  #ownType(node: JsonObject): Shape {
    const values = choicesOf(node);
    if (values.length > 0 && values.every(isJsonScalar))
      return { kind: "enum", values: values.filter(isOfType(node)) };
    const types = [node.type ?? impliedType(node)].flat();
    return unionOf(types.map((type) => this.#shapeOfType(type, node)));
  }

  #shapeOfType(type: Json, node: JsonObject): Shape {
    if (type === "object") return this.#object(node);
    if (type === "array") return this.#list(node);
    // The scalar types have the same names in a schema and in a shape.
    return { kind: type as "string" };
  }

  #list(node: JsonObject): Shape {
    const { positions, others } = listParts(node);
    const prefix = positions.map((item) => this.#convert(item));
    const constraints = others === false ? { maxItems: prefix.length } : undefined;
    const item = others === false ? ANY : this.#convert(others);
    return prefix.length > 0
      ? { kind: "list", item, prefix, constraints }
      : { kind: "list", item, constraints };
  }

  #object(node: JsonObject): Shape {
    const rest = this.#rest(node);
    const properties = Object.entries(asObject(node.properties));
    const fields = new Map(properties.map(([name, item]) => [name, this.#convert(item)]));
    for (const name of asList(node.required).map(String))
      fields.set(name, { ...(fields.get(name) ?? rest ?? ANY), ensure: true });
    const isClosed =
      listsEveryKey(node) || (node.additionalProperties === false && !node.patternProperties);
    if (isClosed) return { kind: "object", fields };
    if (fields.size === 0) return { kind: "map", value: rest ?? ANY };
    return { kind: "object", fields, rest: rest ?? (node.properties ? undefined : UNSTATED_REST) };
  }

  /** The type of the keys that `properties` does not list, where they are kept. */
  #rest(node: JsonObject): Shape | undefined {
    const others = node.additionalProperties;
    const patterned = Object.values(asObject(node.patternProperties));
    if (patterned.length > 0) {
      const schemas = others === false ? patterned : [...patterned, others ?? true];
      return schemas.includes(true) ? ANY : unionOf(schemas.map((schema) => this.#convert(schema)));
    }
    if (others) return this.#convert(others);
    const isOpen =
      KEYWORDS_ABOUT_OTHER_KEYS.some((key) => node[key]) ||
      Number(node.minProperties) > listedKeys(node).size;
    return isOpen && node.unevaluatedProperties !== false ? ANY : undefined;
  }
}

/** The type of a schema that has no `type`, going by its other keywords. */
function impliedType(node: JsonObject): string {
  if (node.properties || node.required || isRecord(node.additionalProperties)) return "object";
  return node.items || node.prefixItems ? "array" : "any";
}

const listedKeys = (node: JsonObject): Set<Json> =>
  new Set([...Object.keys(asObject(node.properties)), ...asList(node.required)]);

/** `z.record(z.enum(...))` names its keys twice, and allows no others. */
function listsEveryKey(node: JsonObject): boolean {
  const allowed = choicesOf(asObject(node.propertyNames));
  const listed = listedKeys(node);
  return (
    allowed.length > 0 &&
    allowed.length === listed.size &&
    allowed.every((name) => listed.has(name))
  );
}

function withoutRedundantKeyNames(node: JsonObject): JsonObject {
  const { propertyNames: _listed, ...others } = node;
  return listsEveryKey(node) ? others : node;
}

/** `{ type: "string", enum: ["a", null] }` refuses null, so null is not offered. */
function isOfType({ type }: JsonObject): (value: Scalar) => boolean {
  const types = [type ?? []].flat();
  const typeOf = (value: Scalar): string => (value === null ? "null" : typeof value);
  return (value) =>
    types.length === 0 ||
    types.includes(typeOf(value)) ||
    (types.includes("integer") && Number.isInteger(value));
}
