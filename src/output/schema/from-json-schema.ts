// A JSON Schema as a shape, for instructions and coercion. The schema's own check enforces it.
import { fail } from "../../core/errors.js";
import { isRecord, type Json, type JsonObject, type Scalar } from "../../core/json.js";
import { ConditionWords } from "../instructions/conditions.js";
import { CONSTRAINT_KEYWORDS } from "../instructions/constraints.js";
import {
  intersect,
  mergeDescriptions,
  mergeRemarks,
  UNSTATED,
  unionOf,
} from "../shape/intersect.js";
import { ANY, type Definition, findScalarTarget, type Shape } from "../shape/shape.js";
import { requireRefTarget } from "./refs.js";
import { asList, asObject, choicesOf, isJsonScalar } from "./schema-parts.js";
import { requireTag } from "./union-tags.js";

/** Keywords that may speak of keys outside `properties`, which must then be kept for the check. */
const OPENERS = [
  "if",
  "dependentSchemas",
  "dependentRequired",
  "dependencies",
  "unevaluatedProperties",
];
/** Where MCP and OpenAPI generators say what each value of an `enum` means. */
const MEANINGS = ["enumNames", "enumDescriptions", "x-enum-descriptions", "x-enumDescriptions"];

/** `allowsOverlap` says whether the check keeps a value that has the fields of several members of an `anyOf`. */
export function fromJsonSchema(root: JsonObject, allowsOverlap: boolean): Shape {
  return new Converter(root, allowsOverlap).shape();
}

class Converter {
  readonly #root: JsonObject;
  readonly #allowsOverlap: boolean;
  readonly #words: ConditionWords;
  readonly #definitions = new Map<Json, Definition>();
  readonly #unions: [JsonObject, Shape][] = [];

  constructor(root: JsonObject, allowsOverlap: boolean) {
    this.#allowsOverlap = allowsOverlap;
    this.#root = root;
    this.#words = new ConditionWords(root);
  }

  shape(): Shape {
    const { target } = this.#definition("#", []);
    for (const [node, union] of this.#unions) requireTag(node, union);
    return target;
  }

  /** `unguarded` holds the definitions entered since the last list or object: meeting one again would never end. */
  #definition(pointer: string, unguarded: readonly Json[]): Definition {
    const target = requireRefTarget(this.#root, pointer);
    if (unguarded.includes(target))
      fail(
        "invalid-shape",
        `The $ref "${pointer}" leads back to itself.`,
        "Recur through a property or a list's items.",
      );
    const known = this.#definitions.get(target);
    if (known) return known;
    const definition = {
      name: target === this.#root ? "Root" : this.#freeName(pointer),
      target: ANY,
    };
    this.#definitions.set(target, definition);
    definition.target = this.#convert(target, [...unguarded, target]);
    return definition;
  }

  #freeName(pointer: string): string {
    const wanted = (pointer.split(/[/#]/).at(-1) ?? "").replace(/[^\p{L}\p{N}_]/gu, "") || "Type";
    const isTaken = [...this.#definitions.values()].some(({ name }) => name === wanted);
    return isTaken ? `${wanted}${this.#definitions.size}` : wanted;
  }

  #convert(node: Json | undefined, unguarded: readonly Json[] = []): Shape {
    if (!isRecord(node))
      return node === false ? { kind: "any", conditions: ["must be left out"] } : ANY;
    const facets = [
      this.#ownType(node),
      ...asList(node.allOf).map((part) => this.#convert(part, unguarded)),
    ];
    if (typeof node.$ref === "string")
      facets.push({ kind: "ref", definition: this.#definition(node.$ref, unguarded) });
    for (const members of [asList(node.anyOf), asList(node.oneOf)]) {
      if (members.length > 0)
        facets.push(unionOf(members.map((member) => this.#member(member, unguarded))));
    }
    const shape = facets.reduce(intersect);
    if (node.oneOf || node.discriminator) this.#unions.push([node, shape]);
    const stated = CONSTRAINT_KEYWORDS.flatMap((key) =>
      node[key] === undefined ? [] : [[key, node[key]] as const],
    );
    const own = {
      description: typeof node.description === "string" ? node.description : undefined,
      constraints: Object.fromEntries(stated),
      conditions: [
        ...meaningsOf(node),
        ...this.#words.conditions(withoutListedKeys(node)),
        ...exclusivity(node),
      ],
    };
    const remarks = mergeRemarks(shape, own);
    if (shape.kind === "union") return { ...shape, ...remarks, mayOverlap: this.#mayOverlap(node) };
    // A scalar is written where it is used, so its own description is told there too.
    const scalar =
      shape.kind === "ref" && remarks.description ? findScalarTarget(shape) : undefined;
    return {
      ...shape,
      ...remarks,
      description: mergeDescriptions(scalar?.description, remarks.description),
    };
  }

  /** `oneOf` wants exactly one member, and a closed member takes no fields of another. */
  #mayOverlap({ oneOf, anyOf }: JsonObject): boolean {
    const isClosed = (member: Json): boolean => asObject(member).additionalProperties === false;
    const areAllClosed = anyOf !== undefined && asList(anyOf).every(isClosed);
    return this.#allowsOverlap && oneOf === undefined && !areAllClosed;
  }

  /** The title of a single choice is its meaning. Other titles only repeat a name. */
  #member(node: Json, unguarded: readonly Json[]): Shape {
    const shape = this.#convert(node, unguarded);
    const { title } = asObject(node);
    if (typeof title !== "string" || shape.kind !== "enum" || shape.values.length > 1) return shape;
    return { ...shape, description: [title, shape.description].filter(Boolean).join(", ") };
  }

  #ownType(node: JsonObject): Shape {
    const values = choicesOf(node);
    if (values.length > 0 && values.every(isJsonScalar))
      return { kind: "enum", values: values.filter(isOfType(node)) };
    const isObject = node.properties || node.required || isRecord(node.additionalProperties);
    const implied = isObject ? "object" : node.items || node.prefixItems ? "array" : "any";
    const typeNamed = (type: Json): Shape =>
      type === "object"
        ? this.#object(node)
        : type === "array"
          ? this.#list(node)
          : { kind: type as "string" };
    return unionOf([node.type ?? implied].flat().map(typeNamed));
  }

  #list(node: JsonObject): Shape {
    const prefix = asList(node.prefixItems ?? node.items).map((item) => this.#convert(item));
    const others = Array.isArray(node.items) ? node.additionalItems : node.items;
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
    return { kind: "object", fields, rest: rest ?? (node.properties ? undefined : UNSTATED) };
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
      OPENERS.some((key) => node[key]) || Number(node.minProperties) > listedKeys(node).size;
    return isOpen && node.unevaluatedProperties !== false ? ANY : undefined;
  }
}

const listedKeys = (node: JsonObject): Set<Json> =>
  new Set([...Object.keys(asObject(node.properties)), ...asList(node.required)]);

/** `z.record(z.enum(...))` names its keys twice, and allows no others. */
function listsEveryKey(node: JsonObject): boolean {
  const [allowed, listed] = [choicesOf(asObject(node.propertyNames)), listedKeys(node)];
  return (
    allowed.length > 0 &&
    allowed.length === listed.size &&
    allowed.every((name) => listed.has(name))
  );
}

function withoutListedKeys(node: JsonObject): JsonObject {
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

function meaningsOf(node: JsonObject): string[] {
  const meanings = MEANINGS.map((key) => node[key]).find(Boolean);
  return asList(node.enum).flatMap((value, index) => {
    const meaning = Array.isArray(meanings) ? meanings[index] : asObject(meanings)[String(value)];
    return typeof meaning === "string" ? [`${JSON.stringify(value)}: ${meaning}`] : [];
  });
}

/** `oneOf` refuses a value that fits two members. That is worth words only where members add nothing but rules. */
function exclusivity({ oneOf }: JsonObject): string[] {
  const isOnlyRules = (member: Json): boolean =>
    isRecord(member) && ["type", "const", "enum", "$ref"].every((key) => member[key] === undefined);
  const types = asList(oneOf).flatMap((member) => asObject(member).type ?? []);
  const overlaps = types.filter((type) => type === "number" || type === "integer").length > 1;
  const isTagged = asList(oneOf).every((member) => choicesOf(asObject(member)).length > 0);
  return !isTagged && (overlaps || asList(oneOf).some(isOnlyRules))
    ? ["must fit exactly one of its forms"]
    : [];
}
