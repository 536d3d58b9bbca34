// Models often repeat the form that they were given before or after filling it in.
import { isRecord } from "../core/json.js";
import { memoByIdentity } from "../core/memo.js";
import { nodesOf, resolved, type Shape } from "../shape/shape.js";
import { Bare, isRawObject, type Raw, Repeated, rawText } from "./raw.js";

const TYPE_WORD =
  "(?:str|string|int|integer|float|number|bool|boolean|any|null|text|list|dict|object|array|json|optional)";
const TYPE = new RegExp(String.raw`^[<[(]*${TYPE_WORD}(?:[\s|,:<>[\](){}?]+${TYPE_WORD})*[>\])}?]*$`, "i");
const SCHEMA_KEYS =
  /^(?:\$?(?:type|desc|ensure|schema|id|defs|ref)|properties|required|items|description|title|enum|additionalProperties)$/;

const vocabulary = memoByIdentity((shape: Shape) => {
  const nodes = [...nodesOf(shape)];
  return {
    descriptions: new Set(nodes.map((node) => node.description?.trim())),
    typeNames: new Set(nodes.flatMap((node) => (node.kind === "ref" ? [node.definition.name] : []))),
    choices: new Set(nodes.flatMap((node) => (node.kind === "enum" ? node.values.map(String) : []))),
    constants: new Set(
      nodes.flatMap((node) => (node.kind === "enum" && node.values.length === 1 ? node.values.map(String) : [])),
    ),
    takesFreeValues: nodes.some(({ kind }) => kind === "any" || kind === "map"),
    fieldNames: new Set(nodes.flatMap((node) => (node.kind === "object" ? [...node.fields.keys()] : []))),
  };
});

/** `certain` is the form itself; `likely` is only quoted stand-ins, which could also be an odd answer. */
export function echoOf(shape: Shape, raw: Raw): "certain" | "likely" | undefined {
  if (resolved(shape).kind === "any") return undefined;
  const words = vocabulary(shape);
  if (isSchema(raw, words)) return "certain";
  let verdict: "certain" | "likely" | undefined;
  const isStandIn = (node: Raw): boolean => {
    if (node instanceof Repeated) return node.values.every(isStandIn);
    if (Array.isArray(node)) return node.every(isStandIn);
    if (isRawObject(node)) return Object.values(node).every(isStandIn);
    const text = rawText(node)?.trim();
    if (text === undefined || text === "null" || text.length > 2000) return false;
    if (words.choices.has(text)) return words.constants.has(text);
    const options = text.split("|").map((option) => option.trim().replace(/^["[]+|["\]]+$/g, ""));
    const isType = options.every(
      (option) => TYPE.test(option) || words.typeNames.has(option) || (options.length > 1 && words.choices.has(option)),
    );
    const isElided = text === "..." || text === "…";
    const isAngled = /^<(?!\/)[^<>="]*>$/.test(text);
    if (
      node instanceof Bare
        ? isType || (node.syntax === "json" && (isAngled || isElided))
        : isType && (isAngled || options.length > 1)
    )
      verdict = "certain";
    else if (isType || isAngled || isElided || words.descriptions.has(text)) verdict ??= "likely";
    else return false;
    return true;
  };
  if (!isStandIn(raw)) return undefined;
  return verdict && isBlankForm(raw, words) ? "certain" : verdict;
}

/** Several fields that each hold their own description, or the word "string" where no field is about types. */
function isBlankForm(raw: Raw, { descriptions, fieldNames }: ReturnType<typeof vocabulary>): boolean {
  const texts = isRawObject(raw) ? Object.values(raw).map((value) => rawText(value)?.replace(/^<(.*)>$/, "$1")) : [];
  const isAboutTypes = [...fieldNames, ...descriptions].some((word) => /type/i.test(word ?? ""));
  const isUnfilled = (text: string | undefined): boolean =>
    text !== undefined && (descriptions.has(text) || (!isAboutTypes && /^(?:str|string)$/.test(text)));
  return texts.length > 1 && texts.every(isUnfilled);
}

/** Whether a value is a JSON Schema, or a map of them, where the shape does not ask for one. */
function isSchema(raw: Raw, { fieldNames, takesFreeValues }: ReturnType<typeof vocabulary>): boolean {
  if (!isRawObject(raw) || fieldNames.size === 0) return false;
  const isDefinition = (node: unknown): boolean =>
    isRecord(node) &&
    Object.keys(node).every((key) => SCHEMA_KEYS.test(key) || /^(?:min|max|format|pattern|default|anyOf)/.test(key)) &&
    (TYPE.test(rawText((node.type ?? node.$type) as Raw)?.slice(0, 100) ?? "") ||
      ["enum", "anyOf", "$ref"].some((key) => key in node) ||
      Array.isArray(node.type));
  const allDefinitions = (node: unknown): boolean =>
    isRecord(node) && Object.keys(node).length > 0 && Object.values(node).every(isDefinition);
  const root = raw.type === "array" && isRawObject(raw.items) ? raw.items : raw;
  if (!fieldNames.has("properties") && allDefinitions(root.properties)) return true;
  return !takesFreeValues && !fieldNames.has("type") && allDefinitions(raw);
}

/** Whether a comment at the start of a value repeats the one in the instructions. */
export function isEchoedComment(comment: string, given: string, description: string | undefined): boolean {
  const squeeze = (text: string): string =>
    text
      .toLowerCase()
      .replace(/[^\p{L}\p{N}]+/gu, " ")
      .trim();
  const [said, described] = [squeeze(comment), squeeze(description ?? "")];
  if (said === squeeze(given)) return true;
  const rest = said.replace(described, " ").split(" ").filter(Boolean);
  return said !== "" && rest.every((word) => TYPE.test(word) || /^(?:required|not|empty|fenced)$/.test(word));
}

/** Whether text is a type as the instructions write one, such as `string` or `[int]`. */
export const isTypeWord = (text: string): boolean => text.length <= 200 && TYPE.test(text);
