// Reads the start of a YAML line: its dashes and its key.
import { rawText } from "../../parse/raw.js";
import { hasLoneOuterQuote, needsQuotes } from "./plain.js";
import { findClosingQuote, unquote } from "./quoted.js";

const MAX_KEY_LENGTH = 1100;

export interface Key {
  readonly name: string;
  /** Where the value begins. */
  readonly length: number;
}

function quotedKey(start: string): Key | undefined {
  const end = findClosingQuote(start) + 1;
  const colon = end > 0 ? /^ *:(?:[ \t]+|$)/.exec(start.slice(end)) : null;
  if (!colon) return undefined;
  return { name: rawText(unquote(start.slice(0, end))) ?? "", length: end + colon[0].length };
}

/** The key with which a line's content starts. */
export function parseKey(content: string): Key | undefined {
  const start = content.slice(0, MAX_KEY_LENGTH);
  if (/^["']/.test(start)) return quotedKey(start);
  if (/^[[{#|>]/.test(start)) return undefined;
  const colon = /:(?:[ \t]+|$)/.exec(start);
  if (!colon) return undefined;
  const name = start.slice(0, colon.index).trimEnd();
  if (name.includes(" #") || (needsQuotes(name) && hasLoneOuterQuote(name))) return undefined;
  return { name, length: colon.index + colon[0].length };
}

/** The length of the dash and whitespace at `index`, or 0. */
export function dashAt(line: string, index: number): number {
  if (line.charAt(index) !== "-") return 0;
  return /^-(?: +|$)/.exec(line.slice(index, index + 40))?.[0].length ?? 0;
}
