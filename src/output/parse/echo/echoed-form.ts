// Detects a payload that is the blank form from the instructions, or its JSON Schema. Models often
// repeat the form before or after they fill it in.
import { isRecord } from "../../../core/json.js";
import { memoizeByIdentity } from "../../../core/memo.js";
import { ANY, dereference, nodesOf, type Shape } from "../../shape/shape.js";
import { memberShape, takesText } from "../member-shape.js";
import {
  Bare,
  isRawObject,
  type Raw,
  type RawObject,
  Repeated,
  rawMembers,
  rawText,
} from "../raw.js";
import { isEcho, isFormPlaceholder, isShortDescription, isTypeWord } from "./echoed-value.js";

const SCHEMA_KEYS = [
  "type",
  "desc",
  "ensure",
  "schema",
  "id",
  "defs",
  "ref",
  "properties",
  "required",
  "items",
];
const SCHEMA_WORDS =
  /^(?:description|title|enum|additionalProperties|min|max|format|pattern|default|anyOf)/;
const LONGEST_PLACEHOLDER = 2000;

/** The words that a shape's instructions use. */
const vocabularyOf = memoizeByIdentity((shape: Shape) => {
  const nodes = [...nodesOf(shape)];
  const fieldNames = nodes.flatMap((node) =>
    node.kind === "object" ? [...node.fields.keys()] : [],
  );
  return {
    fieldNames: new Set(fieldNames),
    typeNames: new Set(
      nodes.flatMap((node) => (node.kind === "ref" ? [node.definition.name] : [])),
    ),
    choices: new Set(
      nodes.flatMap((node) => (node.kind === "enum" ? node.values.map(String) : [])),
    ),
    constants: new Set(
      nodes.flatMap((node) =>
        node.kind === "enum" && node.values.length === 1 ? node.values : [],
      ),
    ),
    takesFreeValues: nodes.some(({ kind }) => kind === "any" || kind === "map"),
    isAboutTypes: [...fieldNames, ...nodes.map((node) => node.description ?? "")].some((word) =>
      /type/i.test(word),
    ),
  };
});

type Vocabulary = ReturnType<typeof vocabularyOf>;

/**
 * `form`: the payload is a copy of the instructions. `placeholders`: it has only placeholder-like
 * values, and may still be a real answer.
 */
export type FormMatch = "form" | "placeholders" | undefined;

/** How closely a payload matches the form, or `undefined` if it has any real value. */
export function matchEchoedForm(shape: Shape, raw: Raw): FormMatch {
  if (dereference(shape).kind === "any") return undefined;
  const words = vocabularyOf(shape);
  if (isSchema(raw, words)) return "form";
  const found = { echoes: 0, descriptions: 0, placeholders: 0 };
  const isUnfilled = (field: Shape, node: Raw): boolean => {
    if (node instanceof Repeated) return node.values.every((value) => isUnfilled(field, value));
    if (Array.isArray(node))
      return node.every((item, index) => isUnfilled(memberShape(field, index) ?? ANY, item));
    if (isRawObject(node))
      return Object.keys(node).every((key) =>
        isUnfilled(memberShape(field, key) ?? ANY, node[key] as Raw),
      );
    const text = rawText(node)?.trim();
    if (text === undefined || text.length > LONGEST_PLACEHOLDER) return false;
    if (words.choices.has(text)) return words.constants.has(text);
    const isPlaceholderLike = isFormPlaceholder(text) || listsTypes(text, words);
    if (isEcho(field, node) || (isPlaceholderLike && !takesText(field))) found.echoes++;
    else if (isShortDescription(field, text)) found.descriptions++;
    else if (isPlaceholderLike) found.placeholders++;
    else return false;
    return true;
  };
  if (!isUnfilled(shape, raw) || found.echoes + found.descriptions + found.placeholders === 0)
    return undefined;
  // One value that equals its description may be right, but hardly all of several.
  const isForm = found.echoes > 0 || found.descriptions > 1 || saysStringThroughout(raw, words);
  return isForm ? "form" : "placeholders";
}

/** Whether text lists types or choices, as in `"a"|"b"`, or `Address|null`. */
function listsTypes(text: string, { typeNames, choices }: Vocabulary): boolean {
  const options = text.split("|").map((option) => option.trim().replace(/^["[<]+|["\]>]+$/g, ""));
  const isOption = (option: string): boolean =>
    option === "null" || isTypeWord(option) || choices.has(option);
  return options.every(
    (option) => typeNames.has(option) || (options.length > 1 && isOption(option)),
  );
}

/** Whether every value is the word "string", and no field is about types. */
function saysStringThroughout(raw: Raw, { isAboutTypes }: Vocabulary): boolean {
  const values = isRawObject(raw) ? rawMembers(raw) : [];
  const saysString = (value: Raw): boolean =>
    (value instanceof Bare ? value.text : value) === "string";
  return !isAboutTypes && values.length > 1 && values.every(saysString);
}

function isDefinition(node: unknown): boolean {
  if (!isRecord(node)) return false;
  const isSchemaKey = (key: string): boolean =>
    SCHEMA_KEYS.includes(key.replace("$", "")) || SCHEMA_WORDS.test(key);
  const type = (node.type ?? node.$type) as Raw;
  const hasType = Array.isArray(type) || isTypeWord(rawText(type) ?? "");
  return (
    Object.keys(node).every(isSchemaKey) &&
    (hasType || ["enum", "anyOf", "$ref"].some((key) => key in node))
  );
}

const isMapOfSchemas = (node: unknown): boolean =>
  isRecord(node) && Object.keys(node).length > 0 && Object.values(node).every(isDefinition);

/** Whether a value is a JSON Schema, or a map of them, where the shape does not ask for one. */
function isSchema(raw: Raw, { fieldNames, takesFreeValues }: Vocabulary): boolean {
  if (!isRawObject(raw) || fieldNames.size === 0) return false;
  const root: RawObject = raw.type === "array" && isRawObject(raw.items) ? raw.items : raw;
  if (!fieldNames.has("properties") && isMapOfSchemas(root.properties)) return true;
  return !takesFreeValues && !fieldNames.has("type") && isMapOfSchemas(raw);
}
