// Reads JSON that is embedded in something else: a code fence, a section or a string.

import type { ReaderContext } from "../../parse/format.js";
import type { Raw } from "../../parse/raw.js";
import { resolveBackslashes } from "../../parse/reading/escapes.js";
import type { ReadEmbedded } from "../../parse/recognize.js";
import { type Dialect, InputBuffer } from "./input.js";
import { JSON_REPAIRS } from "./repair-notes.js";
import { RepairingParser } from "./repairing-parser.js";

const FENCE_OPENING = /^(`{3,20}|~{3,20})[ \t]*(?:[a-z][\w-]{0,20}(?=[\s{[]))?/i;

/** Reads the object or list that `text` starts with. It ends at `input.at`. */
export function parseLeading(
  text: string,
  { shape, limits, isFinished }: ReaderContext,
  dialect?: Dialect,
): RepairingParser {
  const input = new InputBuffer();
  input.append(text);
  input.ended = true;
  const reader = new RepairingParser(input, { shape, limits, isFinished }, dialect);
  reader.advance();
  return reader;
}

/** The text inside a code fence that surrounds all of it; else the text itself. */
export function stripFence(text: string): string {
  const [opening, fence = ""] = FENCE_OPENING.exec(text) ?? [];
  if (!opening || text.length < opening.length + fence.length || !text.endsWith(fence)) return text;
  return text.slice(opening.length, -fence.length).trim();
}

/** The object or list that is all of `source`, apart from a code fence around it. */
export function readEmbedded(source: string, context: ReaderContext): Raw | undefined {
  if (!/^\s{0,20}[[{`]/.test(source)) return undefined;
  const text = stripFence(source.trim());
  if (!/^[[{]/.test(text) || !/[\]}]$/.test(text)) return undefined;
  const { issue, input, notes, tree } = parseLeading(text, context);
  // With unescaped quotes, each string could hold another nearly as long, without end.
  const isWhole = !issue && input.at === text.length && !notes.has(JSON_REPAIRS.innerQuote);
  return isWhole ? resolveBackslashes(tree.root ?? null) : undefined;
}

/** `readEmbedded`, bound to one context. */
export const bindReadEmbedded =
  (context: ReaderContext): ReadEmbedded =>
  (text) =>
    readEmbedded(text, context);
