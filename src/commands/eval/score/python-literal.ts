// Reads a list or a map as pandas writes it into a cell, such as `['a', "b's"]` or `{'n': None}`.
import { type Json, tryParseJson } from "../../../core/json.js";

/** A text in quotes, with the spaces up to a next text, or a constant. */
const TOKEN =
  /('[^'\\]*(?:\\.[^'\\]*)*'?|"[^"\\]*(?:\\.[^"\\]*)*"?)(\s+(?=['"]))?|\b(?:True|False|None|nan)\b/gs;

const CONSTANTS = new Map([
  ["True", "true"],
  ["False", "false"],
  ["None", "null"],
  ["nan", "null"],
]);

const ESCAPES = new Map([
  ["\\'", "'"],
  ['"', '\\"'],
]);

function toJsonString(quoted: string): string {
  const inside = quoted
    .slice(1, -1)
    .replace(/\\x([\da-f]{2})|\\.|"/gis, (mark, hex?: string) =>
      hex ? `\\u00${hex}` : (ESCAPES.get(mark) ?? mark),
    );
  return `"${inside}"`;
}

/** Returns `undefined` for any other text. */
export function parsePythonLiteral(text: string): Json | undefined {
  if (!/^[[{]/.test(text)) return undefined;
  const json = text.replace(TOKEN, (token, quoted?: string, gap?: string) => {
    if (quoted === undefined) return CONSTANTS.get(token) ?? token;
    // NumPy writes an array without commas, as in `['a' 'b']`.
    return gap ? `${toJsonString(quoted)},` : toJsonString(quoted);
  });
  return tryParseJson(json);
}
