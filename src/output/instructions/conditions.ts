// The keywords of JSON Schema that no type can show, such as `not` and `if`, in words.
import { isRecord, type Json, type JsonObject } from "../../core/json.js";
import { requireRefTarget } from "../schema/refs.js";
import { asList, asObject, choicesOf, isJsonScalar } from "../schema/schema-parts.js";
import { describeConstraints, describePattern } from "./constraints.js";

const quoted = (value: Json): string => JSON.stringify(value);
const entriesOf = (value: Json | undefined): [string, Json][] => Object.entries(asObject(value));

/** Tells parts of one schema. */
export class ConditionWords {
  readonly #root: JsonObject;
  /** The references that are being told, since one may hold itself. */
  readonly #open = new Set<string>();

  constructor(root: JsonObject) {
    this.#root = root;
  }

  /** What a schema asks beyond its type, its fields and its constraints. */
  conditions(node: JsonObject): string[] {
    return [
      ...this.#fixedValues(node),
      ...this.#keys(node),
      ...this.#dependencies(node),
      ...this.#items(node),
      ...this.#branches(node),
    ];
  }

  /** All that a schema asks, as one phrase. */
  phrase(node: Json | undefined): string {
    if (!isRecord(node)) return node === false ? "nothing" : "anything";
    const parts = [
      ...this.#structure(node),
      ...describeConstraints(node),
      ...this.conditions(node),
    ];
    return parts.length > 1 ? `(${parts.join(", ")})` : (parts[0] ?? "anything");
  }

  #structure(node: JsonObject): string[] {
    const choices = choicesOf(node);
    const either = (options: Json[]): string =>
      options.map((option) => this.phrase(option)).join(" or ");
    const positions = asList(node.prefixItems ?? node.items);
    const items = Array.isArray(node.items) ? node.additionalItems : node.items;
    return [
      choices.length > 0 && choices.every(isJsonScalar) ? choices.map(quoted).join(" or ") : "",
      node.type === undefined ? "" : [node.type].flat().join(" or "),
      ...asList(node.required).map((name) => `${quoted(name)} is given`),
      ...entriesOf(node.properties).map(
        ([name, item]) => `${quoted(name)} is ${this.phrase(item)}`,
      ),
      node.additionalProperties === undefined
        ? ""
        : `other keys hold ${this.phrase(node.additionalProperties)}`,
      ...positions.map((item, index) => `item ${index + 1} is ${this.phrase(item)}`),
      items === undefined ? "" : `each item is ${this.phrase(items)}`,
      ...asList(node.allOf).map((part) => this.phrase(part)),
      either(asList(node.anyOf)),
      node.oneOf ? `either ${either(asList(node.oneOf))}` : "",
      typeof node.$ref === "string" ? this.#reference(node.$ref) : "",
    ].filter(Boolean);
  }

  #reference(pointer: string): string {
    // Each reference is written out at most twice deep, or a web of them would grow without bound.
    if (this.#open.has(pointer) || this.#open.size >= 2)
      return `of the type ${pointer.split("/").at(-1)}`;
    this.#open.add(pointer);
    const words = this.phrase(requireRefTarget(this.#root, pointer));
    this.#open.delete(pointer);
    return words;
  }

  #fixedValues(node: JsonObject): string[] {
    const choices = choicesOf(node);
    return choices.every(isJsonScalar) ? [] : [`exactly ${choices.map(quoted).join(" or ")}`];
  }

  #keys({
    propertyNames,
    patternProperties,
    additionalProperties,
    unevaluatedProperties,
  }: JsonObject): string[] {
    const { type: _alwaysString, ...names } = asObject(propertyNames);
    const patterns = entriesOf(patternProperties);
    return [
      Object.keys(names).length > 0 ? `each key is ${this.phrase(names)}` : "",
      propertyNames === false ? "no keys" : "",
      ...patterns.map(
        ([pattern, value]) => `keys ${describePattern(pattern)} hold ${this.phrase(value)}`,
      ),
      (patterns.length > 0 && additionalProperties === false) || unevaluatedProperties === false
        ? "no other keys"
        : "",
      isRecord(unevaluatedProperties)
        ? `other keys hold ${this.phrase(unevaluatedProperties)}`
        : "",
    ].filter(Boolean);
  }

  #dependencies(node: JsonObject): string[] {
    return [node.dependentRequired, node.dependentSchemas, node.dependencies]
      .flatMap(entriesOf)
      .map(([name, need]) => {
        const words = Array.isArray(need)
          ? `also give ${need.map(quoted).join(", ")}`
          : this.phrase(need);
        return `if ${quoted(name)} is given, then ${words}`;
      });
  }

  #items({ contains, minContains = 1, maxContains, unevaluatedItems }: JsonObject): string[] {
    const count =
      maxContains === undefined ? `at least ${minContains}` : `${minContains} to ${maxContains}`;
    return [
      contains === undefined ? "" : `${count} of the items must be ${this.phrase(contains)}`,
      unevaluatedItems === undefined ? "" : `further items are ${this.phrase(unevaluatedItems)}`,
    ].filter(Boolean);
  }

  #branches(node: JsonObject): string[] {
    const negated = node.not === undefined ? undefined : this.phrase(node.not);
    const otherwise = node.else === undefined ? "" : `, otherwise ${this.phrase(node.else)}`;
    return [
      negated === undefined ? "" : negated === "anything" ? "must be left out" : `not ${negated}`,
      node.if === undefined
        ? ""
        : `if ${this.phrase(node.if)}, then ${this.phrase(node.then)}${otherwise}`,
    ].filter(Boolean);
  }
}
