import { type Scalar, tryJson } from "../../core/json.js";
import { ANY, type Shape } from "./shape.js";

const SIMPLE = new Map<string, Shape>([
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

const GENERIC = ["list", "dict", "Literal", "Optional"];
const DEEPEST = 32;

export const TYPE_NAMES: readonly string[] = [...new Set([...SIMPLE.keys(), ...GENERIC])];

/** The shape of a token such as `list[int | str]`, or `undefined` for any other text. */
export function parseToken(source: string, depth = 0): Shape | undefined {
  const token = source.trim();
  const simple = SIMPLE.get(token);
  if (simple || depth > DEEPEST) return simple;
  const parse = (inner: string): Shape | undefined => parseToken(inner, depth + 1);
  const choices = splitOutside(token, "|");
  if (choices.length > 1) {
    const options = choices.map(parse);
    return options.every((option) => option !== undefined) ? { kind: "union", options } : undefined;
  }
  const [, name, inner = ""] = /^(list|dict|Literal|Optional)\[(.*)\]$/s.exec(token) ?? [];
  if (name === undefined) return undefined;
  const parts = splitOutside(inner, ",").map((part) => part.trim());
  if (name === "Literal")
    return parts.includes("") ? undefined : { kind: "enum", values: parts.map(literalValue) };
  if (name === "dict") {
    const value =
      parts.length === 2 && parse(parts[0] ?? "")?.kind === "string"
        ? parse(parts[1] ?? "")
        : undefined;
    return value && { kind: "map", value };
  }
  const item = parse(inner);
  return (
    item &&
    (name === "list"
      ? { kind: "list", item }
      : { kind: "union", options: [item, { kind: "null" }] })
  );
}

/** The word that keeps a token from being read. */
export function findUnknownWord(token: string): string {
  const words = token
    .replace(/Literal\[[^\]]{0,1000}\]/g, "")
    .split(/[[\],|]/)
    .map((word) => word.trim());
  return words.find((word) => word !== "" && !TYPE_NAMES.includes(word)) ?? token;
}

function literalValue(word: string): Scalar {
  if (/^'.*'$/s.test(word)) return word.slice(1, -1);
  const value = tryJson(word);
  if (typeof value === "string") return value;
  // `1.10` stays text, since the number would be written back as `1.1`.
  return typeof value !== "object" && value !== undefined && String(value) === word ? value : word;
}

function splitOutside(text: string, separator: string): string[] {
  const pieces: string[] = [];
  let [start, depth, quote, previous] = [0, 0, "", ","];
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
