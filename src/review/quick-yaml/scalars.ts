// The scalars of the quick reader.
import type { Origin } from "../../core/source.js";
import type { Budget } from "../../files/load-limits.js";
import { numberValue, stringValue } from "../../files/nodes.js";
import { data, type Value } from "../../value/value.js";
import { type Cursor, giveUp } from "./cursor.js";

/** It starts with no indicator, and ends before a comment. A colon may be in it only before more text. */
export const PLAIN = /(?:[^\s\-?:,[\]{}#&*!|>'"%@`]|-\d)(?:[^\n :]|:(?=[^ \n])| +(?=[^ \n#:]))*/y;
export const PLAIN_IN_FLOW = /(?:[^\s\-?:,[\]{}#&*!|>'"%@`]|-\d)(?:[^\n :,[\]{}]| +(?=[^ \n#:,[\]{}]))*/y;
/** `"..."` or `'...'` on one line, with only the commonest escapes. */
export const QUOTED = /"(?:[^"\\\n]|\\["\\nt])*"|'(?:[^'\n]|'')*'/y;
export const LITERAL_HEADER = /\|-?\n/y;

const WORDS = new Map<string, boolean | null>([
  ...["true", "True", "TRUE"].map((word) => [word, true] as const),
  ...["false", "False", "FALSE"].map((word) => [word, false] as const),
  ...["null", "Null", "NULL", "~"].map((word) => [word, null] as const),
]);
const DECIMAL = /^-?(?:0|[1-9]\d{0,14})(?:\.\d{1,15})?$/;
/** Such as `0x1F`, `1e3`, `+1` and `.inf`. */
const MAYBE_NUMBER = /^[-+]?(?:\d[\w.+-]*|\.(?:\d[\w+-]*|inf|nan))$/i;

export function plainScalar(text: string, origin: Origin, budget: Budget): Value {
  const word = WORDS.get(text);
  if (word !== undefined) return data(word, origin);
  if (!MAYBE_NUMBER.test(text)) return stringValue(text, origin, budget);
  return DECIMAL.test(text) ? numberValue(Number(text), text, origin) : giveUp();
}

export function unquoted(written: string): string {
  return written.startsWith('"') ? JSON.parse(written) : written.slice(1, -1).replaceAll("''", "'");
}

/** Reads `|` or `|-`, and the lines below it that are indented as far as the first. */
export function literalText(cursor: Cursor, outerIndent: number): string {
  const isStripped = cursor.take(LITERAL_HEADER) === "|-\n";
  const { text } = cursor;
  const margin = " ".repeat(cursor.spacesAhead());
  if (margin.length <= outerIndent) giveUp();
  const lines: string[] = [];
  for (let at = cursor.at; text.startsWith(margin, at) || text[at] === "\n"; ) {
    const end = text.indexOf("\n", at);
    const line = end < 0 ? giveUp() : text.slice(at, end);
    if (/^ +$/.test(line)) giveUp();
    lines.push(line.slice(margin.length));
    at = end + 1;
    if (line !== "") cursor.at = at;
  }
  // A shorter line of spaces alone would still belong to the text.
  if (cursor.sees(/\n* +(?:\n|$)/y)) giveUp();
  while (lines.at(-1) === "") lines.pop();
  return lines.join("\n") + (isStripped ? "" : "\n");
}
