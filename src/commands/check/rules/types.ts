// Warns of misspelt types in an output, a tool or `.types`. A string that is no type is read as the
// field's description, so the type that was meant is not enforced.
import { DeclaredType } from "../../../output/shape/declared-type.js";
import { isJsonSchema } from "../../../output/shape/detect-json-schema.js";
import { directiveOf } from "../../../output/shape/notation.js";
import { parseToken, TYPE_NAMES } from "../../../output/shape/type-tokens.js";
import type { Diagnostic } from "../../../project/diagnostics.js";
import { TYPES_SLOT } from "../../../slots/definitions/types.js";
import { Tool, ToolGroup } from "../../../tools/tools.js";
import { possibleItems } from "../../../value/conditions.js";
import {
  child,
  childValues,
  type Dict,
  heldInstance,
  stringOf,
  type Value,
} from "../../../value/value.js";
import { type LintRule, likelyName, warning } from "./rule.js";

/** Types as other languages name them. */
const SYNONYMS = new Map([
  ["array", "list"],
  ["object", "dict"],
  ["map", "dict"],
  ["record", "dict"],
  ["double", "float"],
  ["decimal", "float"],
  ["enum", "Literal[a, b]"],
]);
/** Ordinary one-word descriptions that happen to be one letter away from a type. */
const PLAIN_WORDS = [
  "hint",
  "cost",
  "last",
  "lint",
  "note",
  "name",
  "tool",
  "book",
  "full",
  "many",
  "and",
  "star",
  "in",
  "it",
  "one",
  "done",
  "zone",
  "tone",
  "member",
  "spring",
];
/** `List<String>`, `str?`, `int[]`, `Literal(a, b)`: a type's punctuation, and no prose. */
const TYPE_LIKE = /^\w+ ?(?:[[<(].*|\?|(?:\| ?[\w[\]]+ ?)+)$/;
/** `string, the customer's name`, as Dotprompt's schemas have it. */
const TYPE_THEN_PROSE = /^(str|string|int|integer|float|number|bool|boolean)(?:,| -| \(|:) ?\S/;
const FORMS = "Write it as list[T], dict[str, T], Optional[T], T | U or Literal[a, b].";

function likelyType(word: string): string | undefined {
  if (PLAIN_WORDS.includes(word.toLowerCase())) return undefined;
  return SYNONYMS.get(word.toLowerCase()) ?? likelyName(word, TYPE_NAMES);
}

/** `list[str` */
const UNCLOSED_BRACKET = /^(?:list|dict|Literal|Optional)\[[^\]]*$/;
/** `Union[a, b]` or `Set<str>`: generic types that the notation does not have. */
const FOREIGN_GENERIC = /^(?:union|tuple|set|sequence)[[<]/i;
/** `List<String>`, `Literal(a)`, `str?` or `int[]`: correcting a word would not be enough. */
const FOREIGN_PUNCTUATION = /[<(?]|\[\]/;

function suggestType(word: string): string | undefined {
  const type = likelyType(word);
  return type && `Did you mean "${type}"?`;
}

/** How to correct a text that was probably meant as a type. A real description gets no fix. */
function fixForText(text: string): string | undefined {
  if (/^\w+$/.test(text)) return suggestType(text);
  const type = TYPE_THEN_PROSE.exec(text)?.[1];
  if (type) return `Write $type: ${type}, with the rest under $desc.`;
  if (!TYPE_LIKE.test(text)) return undefined;
  return UNCLOSED_BRACKET.test(text) ? "Close its bracket." : fixForExpression(text);
}

/** For a text with a type's punctuation, such as `lst[str]` or `strr | int`. */
function fixForExpression(text: string): string | undefined {
  // The choices of a Literal are not types.
  const words = text.replace(/Literal\[.*/, "Literal").match(/\w+/g) ?? [];
  const outerWords = text.includes("|") ? words : words.slice(0, 1);
  if (!FOREIGN_GENERIC.test(text) && !outerWords.some(likelyType)) return undefined;
  if (FOREIGN_PUNCTUATION.test(text)) return FORMS;
  const unknown = words.filter((word) => !TYPE_NAMES.includes(word) && likelyType(word));
  // A wrong letter matters more than a wrong capital.
  const misspelt = unknown.find((word) => !TYPE_NAMES.includes(word.toLowerCase())) ?? unknown[0];
  return misspelt ? suggestType(misspelt) : FORMS;
}

const SCHEMA_WORDS = ["desc", "description", "ensure", "required", "enum", "items", "properties"];

/** `{ type: string, description: the name }` asks for an object with those two keys. */
function isFieldWithoutDollars(shape: Dict): boolean {
  const type = stringOf(child(shape, "type"));
  const others = [...shape.entries].filter(([key]) => key !== "type");
  if (type === undefined || !(parseToken(type) || SYNONYMS.has(type)) || others.length === 0)
    return false;
  // With a type of its own, as in `description: str`, it is a real field.
  const isField = (value: Value): boolean =>
    child(value, "$type") !== undefined || parseToken(stringOf(value) ?? "") !== undefined;
  return others.every(
    ([key, { value }]) => SCHEMA_WORDS.includes(key) && (key === "items" || !isField(value)),
  );
}

/** `age?` and `tags(array)`, as Dotprompt's schemas have them. */
const MARKED_KEY = /^\w+(?:\?|\??\((?:array|object|enum)\b.*\))$/;

function markedKeysIn(shape: Dict): Diagnostic[] {
  const marked = [...shape.entries].filter(([key]) => MARKED_KEY.test(key));
  const fix =
    "A field is optional unless it has $ensure, " +
    "and its type is its value, as in [str] or Literal[a, b].";
  return marked.map(([name, { key }]) =>
    warning("near-type", `All of "${name}" is the field's name. ${fix}`, key.origin),
  );
}

/** `{ format: json, schema: ... }` */
function settingsAsFields(shape: Value): Diagnostic[] {
  const format = child(shape, "format");
  if (stringOf(format) !== "json") return [];
  const message =
    'This asks for a field named "format". ' +
    "Write $format, with the fields beside it and not under schema.";
  return [warning("near-type", message, format?.origin)];
}

function typesIn(shape: Value | undefined): Diagnostic[] {
  if (!shape) return [];
  if (shape.kind === "list" || shape.kind === "conditional")
    return childValues(shape).flatMap(typesIn);
  return shape.kind === "dict" ? typesInFields(shape) : typeInText(shape);
}

function typesInFields(shape: Dict): Diagnostic[] {
  // The loader has already reported a JSON Schema that is not under `$json_schema`.
  if (isJsonSchema(shape)) return [];
  if (isFieldWithoutDollars(shape)) {
    const message =
      'This asks for an object with a key named "type". ' +
      "To describe a field, write $type and $desc, or put a JSON Schema under $json_schema.";
    return [warning("near-type", message, shape.origin)];
  }
  const inFields = [...shape.entries.values()].flatMap((entry) => {
    const directive = directiveOf(entry);
    const holdsShape =
      directive === undefined || (directive === "$type" && entry.value.kind !== "text");
    return holdsShape ? typesIn(entry.value) : [];
  });
  return [...markedKeysIn(shape), ...inFields];
}

function typeInText(shape: Value): Diagnostic[] {
  const text = stringOf(shape)?.trim() ?? "";
  const fix = shape.dynamic || parseToken(text) ? undefined : fixForText(text);
  const message = `"${text}" is read as a description, so the field may have any type. ${fix}`;
  return fix ? [warning("near-type", message, shape.origin)] : [];
}

function typesOfTools(entry: unknown): Diagnostic[] {
  if (entry instanceof Tool) return typesIn(child(entry.declaration, "input"));
  return entry instanceof ToolGroup ? entry.tools.flatMap(typesOfTools) : [];
}

function typesOfDeclarations(types: Value): Diagnostic[] {
  const declared = heldInstance(types, DeclaredType);
  return declared ? typesIn(declared.source) : childValues(types).flatMap(typesOfDeclarations);
}

export const misspeltTypes: LintRule = ({ assignments }) =>
  assignments.flatMap(({ name, path, value }) => {
    if (name === TYPES_SLOT) return typesOfDeclarations(value);
    if (name === "tools")
      return possibleItems(value).flatMap((item) =>
        item.kind === "held" ? typesOfTools(item.held) : [],
      );
    if (name !== "output" || path.at(-1)?.startsWith("$")) return [];
    return [...(path.length === 0 ? settingsAsFields(value) : []), ...typesIn(value)];
  });
