// Reads one YAML value. How it starts decides between a block, quotes, brackets and plain text.
import { YAML_CORRECTIONS } from "../../instructions/syntax-corrections.js";
import { invalidReply, type ReaderContext, TOO_DEEP } from "../../parse/format.js";
import { Escaped, hasBareBackslash } from "../../parse/reading/escapes.js";
import { listedItems, wantsItems } from "../../parse/reading/listed-items.js";
import { BARE_BACKSLASH, LISTED_ITEMS, NO_CLOSING_MARK } from "../../parse/repairs.js";
import { isTextual } from "../../shape/shape.js";
import { parseLeading } from "../json/embedded.js";
import { isFieldOf } from "../json/field-names.js";
import { JSON_REPAIRS } from "../json/repair-notes.js";
import { BLOCK_HEADER, readBlock, readLooseBlock } from "./block.js";
import { hasLoneOuterQuote, readPlain } from "./plain.js";
import { findClosingQuote, unquote } from "./quoted.js";
import type { ValueReading, ValueText } from "./value-text.js";

/** `| Hello`. A table's row has more bars than this one. */
const BLOCK_ON_ONE_LINE = /^\|-? (?:[^|\n]+$|[^|\n]*\n| )/;
/** `|-    a` or `12  - |-`, with more lines below: a line lost the break before its indentation. */
const JOINED_TO_BLOCK = /^(?:\|-? {2}[^\n]*|[^\n]* {2}- \|[\d+-]{0,2})\n/;
/** `||`, or the `-` of `|-`. */
const DAMAGED_HEADER = /^(?!\d+$)[-+|>\d]{1,4}$/;
/** `- b`, `|` or `"b"`. */
const ITEM_LINE = /^-(?: |$)|^[|>][\d+-]{0,2}$|^".*"$|^'.*'$/;
const ANCHOR_OR_TAG = /^[&*][\w-]+(?:$|\n)|^&[\w-]+ |^!!\w/;

const isComment = (text: string): boolean =>
  text.split("\n").every((line) => /^\s*(?:#|$)/.test(line));

export function readValue(value: ValueText, context: ReaderContext): ValueReading {
  const [first = ""] = value.lines;
  const header = BLOCK_HEADER.exec(first.trimEnd())?.[1];
  if (header) return readBlock(header, value);
  const source = value.lines.join("\n").trim();
  if (JOINED_TO_BLOCK.test(source))
    return { issue: invalidReply(YAML_CORRECTIONS.joinedLines(first)) };
  const tripled = /^"""(.*)"""$/s.exec(source)?.[1];
  if (tripled !== undefined) return readLooseBlock(tripled, value);
  if (BLOCK_ON_ONE_LINE.test(source) && !hasLoneOuterQuote(source))
    return readLooseBlock(source.replace(/^\|-?/, ""), value);
  if (/^["']/.test(first)) return readQuoted(source) ?? readPlain(value);
  const bracketed = /^[[{]/.test(first) ? readBracketed(source, value, context) : undefined;
  if (bracketed) return bracketed;
  if (ANCHOR_OR_TAG.test(source))
    return { issue: invalidReply(YAML_CORRECTIONS.anchorOrTag(first)) };
  return value.lines.length > 1 || wantsItems(value.shape)
    ? readLines(value, source, context)
    : readPlain(value);
}

/** Returns `undefined` for text that only starts with a bracket, such as `[URGENT] Call me`. */
function readBracketed(
  source: string,
  { shape }: ValueText,
  { limits }: ReaderContext,
): ValueReading | undefined {
  const { issue, notes, input, tree, comments } = parseLeading(source, { shape, limits }, "yaml");
  const rest = source.slice(input.at);
  // A trailing comma is YAML's own syntax.
  notes.delete(JSON_REPAIRS.trailingComma);
  if (!issue && isComment(rest) && !notes.has(NO_CLOSING_MARK))
    return { raw: tree.root, notes, comment: (comments ?? "") + rest, isClosed: true };
  if (issue !== TOO_DEEP && isTextual(shape)) return undefined;
  return { issue: issue ?? invalidReply(YAML_CORRECTIONS.unclosedBracket) };
}

/** YAML would fold these lines into one string, which is wrong where they are items or fields. */
function readLines(value: ValueText, source: string, { shape }: ReaderContext): ValueReading {
  const lines = source
    .split("\n")
    .map((line) => line.trim())
    .filter((line) => !isComment(line));
  if (wantsItems(value.shape)) {
    const raw = lines.length > 0 ? listedItems(lines.join("\n"), "yaml") : undefined;
    if (raw) return { raw, notes: [LISTED_ITEMS] };
    if (lines.length > 1) return { issue: invalidReply(YAML_CORRECTIONS.itemsWithoutDashes) };
  }
  const [first = ""] = lines;
  if (source.includes("\n") && DAMAGED_HEADER.test(first))
    return { issue: invalidReply(YAML_CORRECTIONS.damagedBlockHeader(first)) };
  const stray = lines.slice(1).find((line) => {
    const name = /^([^\s:]{1,120}):(?: |$)/.exec(line)?.[1];
    return ITEM_LINE.test(line) || (name !== undefined && isFieldOf(shape, name));
  });
  if (stray === undefined) return readPlain(value);
  return { issue: invalidReply(YAML_CORRECTIONS.indentedIntoText(stray)) };
}

/** Returns `undefined` for text that only starts with a quotation, such as `"Dune" is a book`. */
function readQuoted(source: string): ValueReading | undefined {
  const end = findClosingQuote(source);
  if (end < 0) return { issue: invalidReply(YAML_CORRECTIONS.unclosedQuote) };
  const rest = source.slice(end + 1);
  const hasComma = rest === ",";
  if (hasComma || (isComment(rest) && !rest.startsWith("#"))) {
    const raw = unquote(source.slice(0, end + 1));
    const isBare = raw instanceof Escaped && hasBareBackslash(raw.source);
    const notes: string[] = [];
    if (hasComma) notes.push(JSON_REPAIRS.trailingComma);
    if (isBare) notes.push(BARE_BACKSLASH);
    return { raw, notes, comment: hasComma ? "" : rest, isClosed: source.startsWith('"') };
  }
  // `"a"- "b"`, `"a":` and `"a \" b" c"` are a quoted string with a typo, not plain text.
  if (/^[^\s\p{L}\p{N},.;!?|]|^\s*\n|^ {2}/u.test(rest) || source.includes("\\"))
    return { issue: invalidReply(YAML_CORRECTIONS.textAfterQuote(rest)) };
  if (!source.endsWith(source.charAt(0))) return undefined;
  // In `"He said "no""` the outer quotes are YAML's. In `"Dune" and "Emma"` they are text.
  const isWrapped = /^[\p{L}\p{N}]/u.test(rest) && end > 1 && !/:\s|\n/.test(rest);
  if (!isWrapped) return undefined;
  return { raw: source.slice(1, -1), notes: [JSON_REPAIRS.innerQuote], isLenient: true };
}
