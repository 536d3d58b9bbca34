// Parses and writes the type tokens of the shape notation, such as `str` or `list[int | None]`.
import { type Scalar, tryParseJson } from "../../core/json.js";
import { ANY, alternatives, type Shape } from "./shape.js";

const SIMPLE_TYPES = new Map<string, Shape>([
  ["str", { kind: "string" }],
  ["string", { kind: "string" }],
  ["int", { kind: "integer" }],
  ["integer", { kind: "integer" }],
  ["float", { kind: "number" }],
  ["number", { kind: "number" }],
  ["bool", { kind: "boolean" }],
  ["boolean", { kind: "boolean" }],
  ["any", ANY],
  ["list", { kind: "list", item: ANY }],
  ["dict", { kind: "map", value: ANY }],
  ["null", { kind: "null" }],
  ["None", { kind: "null" }],
]);

const GENERIC_TYPES = ["list", "dict", "Literal", "Optional"];
const MAX_DEPTH = 32;

/** Every word that a token can use. */
export const TYPE_NAMES: readonly string[] = [
  ...new Set([...SIMPLE_TYPES.keys(), ...GENERIC_TYPES]),
];

/** The shape of a token such as `list[int | str]`, or `undefined` for any other text. */
export function parseToken(source: string, depth = 0): Shape | undefined {
  const token = source.trim();
  const simple = SIMPLE_TYPES.get(token);
  if (simple || depth > MAX_DEPTH) return simple;
  const parse = (inner: string): Shape | undefined => parseToken(inner, depth + 1);
  const members = splitTopLevel(token, "|");
  if (members.length > 1) {
    const options = members.map(parse);
    return options.every((option) => option !== undefined) ? { kind: "union", options } : undefined;
  }
  const [, name, inner = ""] = /^(list|dict|Literal|Optional)\[(.*)\]$/s.exec(token) ?? [];
  const parts = splitTopLevel(inner, ",").map((part) => part.trim());
  switch (name) {
    case "Literal":
      return parts.includes("") ? undefined : { kind: "enum", values: parts.map(literalValue) };
    case "dict": {
      const [key = "", valueType = ""] = parts;
      if (parts.length !== 2 || parse(key)?.kind !== "string") return undefined;
      const value = parse(valueType);
      return value && { kind: "map", value };
    }
    case "list": {
      const item = parse(inner);
      return item && { kind: "list", item };
    }
    case "Optional": {
      const type = parse(inner);
      return type && { kind: "union", options: [type, { kind: "null" }] };
    }
    default:
      return undefined;
  }
}

const KIND_TOKENS = {
  any: "any",
  string: "str",
  integer: "int",
  number: "float",
  boolean: "bool",
  null: "null",
  list: "list",
  map: "dict",
  object: "object",
  union: "union",
};

/** A shape's type for a message, such as `int | null`, without the types of its members. */
export function writeToken(shape: Shape): string {
  const tokens = alternatives(shape).map((option) =>
    option.kind === "enum"
      ? `Literal[${option.values.map((value) => JSON.stringify(value)).join(", ")}]`
      : KIND_TOKENS[option.kind],
  );
  return [...new Set(tokens)].join(" | ");
}

/** The first word of a token that is no type name, or else the whole token. */
export function findUnknownWord(token: string): string {
  const words = token
    .replace(/Literal\[[^\]]{0,1000}\]/g, "")
    .split(/[[\],|]/)
    .map((word) => word.trim());
  return words.find((word) => word !== "" && !TYPE_NAMES.includes(word)) ?? token;
}

function literalValue(word: string): Scalar {
  if (/^'.*'$/s.test(word)) return word.slice(1, -1);
  const value = tryParseJson(word);
  if (typeof value === "string") return value;
  // `1.10` stays text, since the number would be written back as `1.1`.
  return typeof value !== "object" && value !== undefined && String(value) === word ? value : word;
}

/**
 * Splits outside brackets and quotes. A quote opens only at a value's start, so `it's` is a word.
 */
function splitTopLevel(text: string, separator: string): string[] {
  const pieces: string[] = [];
  let start = 0;
  let depth = 0;
  let quote = "";
  let previous = ",";
  for (let index = 0; index < text.length; index++) {
    const character = text.charAt(index);
    if (quote) {
      if (character === "\\") index++;
      else if (character === quote) quote = "";
    } else if (`"'`.includes(character) && ",[".includes(previous)) quote = character;
    else if (character === "[") depth++;
    else if (character === "]") depth--;
    else if (character === separator && depth === 0) {
      pieces.push(text.slice(start, index));
      start = index + 1;
    }
    if (character !== " ") previous = character;
  }
  return [...pieces, text.slice(start)];
}
