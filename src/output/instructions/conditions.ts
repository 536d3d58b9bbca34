// The keywords of JSON Schema that no type can show, such as `not` and `if`, in words.
import { isRecord, type Json, type JsonObject } from "../../core/json.js";
import { asList, asObject, choicesOf, isJsonScalar, listParts } from "../schema/keywords.js";
import { requireRefTarget } from "../schema/refs.js";
import { describeConstraints, describePattern } from "./constraints.js";

/** For a schema that no value fits: `false`, or `{ not: {} }`. */
export const MUST_BE_LEFT_OUT = "must be left out";
const ANYTHING = "anything";

/** References are written out only this deep, or a web of them would grow without bound. */
const MAX_REF_DEPTH = 2;

/** Where MCP and OpenAPI generators say what each value of an `enum` means. */
const ENUM_MEANING_KEYWORDS = [
  "enumNames",
  "enumDescriptions",
  "x-enum-descriptions",
  "x-enumDescriptions",
];

const quote = (value: Json): string => JSON.stringify(value);
const entriesOf = (value: Json | undefined): [string, Json][] => Object.entries(asObject(value));

/** Puts the parts of one root schema into words. */
export class ConditionWriter {
  readonly #root: JsonObject;
  /** The references that are being written out, since one may hold itself. */
  readonly #openRefs = new Set<string>();

  constructor(root: JsonObject) {
    this.#root = root;
  }

  /** All that there is to say of a schema beyond its type, its fields and its constraints. */
  describe(node: JsonObject): string[] {
    return [...enumMeanings(node), ...this.#conditions(node), ...exclusivity(node)];
  }

  #conditions(node: JsonObject): string[] {
    return [
      ...fixedValues(node),
      ...this.#keyRules(node),
      ...this.#dependencies(node),
      ...this.#itemRules(node),
      ...this.#negation(node),
      ...this.#ifThenElse(node),
    ];
  }

  /** All that a schema inside a condition asks, as one phrase, such as `(integer, at least 1)`. */
  #phrase(node: Json | undefined): string {
    if (!isRecord(node)) return node === false ? "nothing" : ANYTHING;
    const parts = [
      ...typeAndChoices(node),
      ...this.#fields(node),
      ...this.#items(node),
      ...this.#combinations(node),
      ...describeConstraints(node),
      ...this.#conditions(node),
    ].filter(Boolean);
    return parts.length > 1 ? `(${parts.join(", ")})` : (parts[0] ?? ANYTHING);
  }

  *#fields({ required, properties, additionalProperties }: JsonObject): Generator<string> {
    for (const name of asList(required)) yield `${quote(name)} is given`;
    for (const [name, item] of entriesOf(properties))
      yield `${quote(name)} is ${this.#phrase(item)}`;
    if (additionalProperties !== undefined)
      yield `other keys hold ${this.#phrase(additionalProperties)}`;
  }

  *#items(node: JsonObject): Generator<string> {
    const { positions, others } = listParts(node);
    for (const [index, item] of positions.entries())
      yield `item ${index + 1} is ${this.#phrase(item)}`;
    if (others !== undefined) yield `each item is ${this.#phrase(others)}`;
  }

  *#combinations({ allOf, anyOf, oneOf, $ref }: JsonObject): Generator<string> {
    const phrases = (schemas: Json | undefined): string[] =>
      asList(schemas).map((schema) => this.#phrase(schema));
    yield* phrases(allOf);
    if (anyOf) yield phrases(anyOf).join(" or ");
    if (oneOf) yield `either ${phrases(oneOf).join(" or ")}`;
    if (typeof $ref === "string") yield this.#reference($ref);
  }

  #reference(pointer: string): string {
    if (this.#openRefs.has(pointer) || this.#openRefs.size >= MAX_REF_DEPTH)
      return `of the type ${pointer.split("/").at(-1)}`;
    this.#openRefs.add(pointer);
    const phrase = this.#phrase(requireRefTarget(this.#root, pointer));
    this.#openRefs.delete(pointer);
    return phrase;
  }

  *#keyRules(node: JsonObject): Generator<string> {
    const { propertyNames, patternProperties, additionalProperties, unevaluatedProperties } = node;
    const { type: _alwaysString, ...nameRules } = asObject(propertyNames);
    if (Object.keys(nameRules).length > 0) yield `each key is ${this.#phrase(nameRules)}`;
    if (propertyNames === false) yield "no keys";
    const patterns = entriesOf(patternProperties);
    for (const [pattern, value] of patterns)
      yield `keys ${describePattern(pattern)} hold ${this.#phrase(value)}`;
    if ((patterns.length > 0 && additionalProperties === false) || unevaluatedProperties === false)
      yield "no other keys";
    if (isRecord(unevaluatedProperties))
      yield `other keys hold ${this.#phrase(unevaluatedProperties)}`;
  }

  *#dependencies(node: JsonObject): Generator<string> {
    const keywords = [node.dependentRequired, node.dependentSchemas, node.dependencies];
    for (const [name, needed] of keywords.flatMap(entriesOf)) {
      const consequence = Array.isArray(needed)
        ? `also give ${needed.map(quote).join(", ")}`
        : this.#phrase(needed);
      yield `if ${quote(name)} is given, then ${consequence}`;
    }
  }

  *#itemRules(node: JsonObject): Generator<string> {
    const { contains, minContains = 1, maxContains, unevaluatedItems } = node;
    const count =
      maxContains === undefined ? `at least ${minContains}` : `${minContains} to ${maxContains}`;
    if (contains !== undefined) yield `${count} of the items must be ${this.#phrase(contains)}`;
    if (unevaluatedItems !== undefined) yield `further items are ${this.#phrase(unevaluatedItems)}`;
  }

  #negation(node: JsonObject): string[] {
    if (node.not === undefined) return [];
    const negated = this.#phrase(node.not);
    return [negated === ANYTHING ? MUST_BE_LEFT_OUT : `not ${negated}`];
  }

  #ifThenElse(node: JsonObject): string[] {
    if (node.if === undefined) return [];
    const otherwise = node.else === undefined ? "" : `, otherwise ${this.#phrase(node.else)}`;
    return [`if ${this.#phrase(node.if)}, then ${this.#phrase(node.then)}${otherwise}`];
  }
}

function* typeAndChoices(node: JsonObject): Generator<string> {
  const choices = choicesOf(node);
  if (choices.length > 0 && choices.every(isJsonScalar)) yield choices.map(quote).join(" or ");
  if (node.type !== undefined) yield [node.type].flat().join(" or ");
}

/** Choices that are lists or objects, which a shape's enum cannot hold. */
function fixedValues(node: JsonObject): string[] {
  const choices = choicesOf(node);
  return choices.every(isJsonScalar) ? [] : [`exactly ${choices.map(quote).join(" or ")}`];
}

function enumMeanings(node: JsonObject): string[] {
  const meanings = ENUM_MEANING_KEYWORDS.map((key) => node[key]).find(Boolean);
  return asList(node.enum).flatMap((value, index) => {
    const meaning = Array.isArray(meanings) ? meanings[index] : asObject(meanings)[String(value)];
    return typeof meaning === "string" ? [`${quote(value)}: ${meaning}`] : [];
  });
}

/**
 * `oneOf` refuses a value that fits two members. That is worth saying only where a value easily
 * could: a member adds nothing but rules, or two members are numbers.
 */
function exclusivity({ oneOf }: JsonObject): string[] {
  const members = asList(oneOf);
  const areAllChoices = members.every((member) => choicesOf(asObject(member)).length > 0);
  if (areAllChoices) return [];
  const hasOnlyRules = (member: Json): boolean =>
    isRecord(member) && ["type", "const", "enum", "$ref"].every((key) => member[key] === undefined);
  const types = members.flatMap((member) => asObject(member).type ?? []);
  const numberTypes = types.filter((type) => type === "number" || type === "integer");
  const mayOverlap = numberTypes.length > 1 || members.some(hasOnlyRules);
  return mayOverlap ? ["must fit exactly one of its forms"] : [];
}
