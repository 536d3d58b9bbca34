// Replaces one entry of a map in a YAML or JSON text, and leaves every other character as it is.
import { diffArrays } from "diff";
import type { Span } from "../../core/source.js";
import type { Dict, Value } from "../../value/value.js";
import { valueToJsonText } from "../../value/write-json.js";

/** Where an entry is, or would be added. */
export interface EntryPosition {
  readonly text: string;
  /** Whether its map is written in braces. */
  readonly isFlow: boolean;
  readonly isOneLine: boolean;
  readonly indent: string;
  /** Absent where the map has no such entry of its own. */
  readonly entry?: { readonly start: number; readonly valueStart: number; readonly end: number };
  /** Where the map's last entry ends. */
  readonly mapEnd: number;
}

const spanOf = ({ origin }: Value): Span => origin?.span as Span;

const lineStart = (text: string, offset: number): number => text.lastIndexOf("\n", offset - 1) + 1;

/** The offset after the line break, unless `offset` is there already. */
const lineEnd = (text: string, offset: number): number =>
  text[offset - 1] === "\n" ? offset : text.indexOf("\n", offset) + 1 || text.length;

export function locateEntry(map: Dict, name: string): EntryPosition {
  const { source, start, end } = spanOf(map);
  const { text } = source;
  const isFlow = text[start] === "{";
  // An entry that a merge key brings in is written elsewhere.
  const own = [...map.entries].filter(
    ([, { key }]) => spanOf(key).start >= start && spanOf(key).start < end,
  );
  const places = own.map(([one, { key, value }]) => ({
    name: one,
    start: spanOf(key).start,
    ...locateValue(key, value),
  }));
  const last = places.toSorted((a, b) => a.start - b.start).at(-1);
  const from = last?.start ?? start;
  const indent = /^[ \t]*/.exec(text.slice(lineStart(text, from), from))?.[0] ?? "";
  const mapEnd = isFlow ? (last?.end ?? start + 1) : lineEnd(text, end);
  const isOneLine = lineStart(text, from) <= start;
  return {
    text,
    isFlow,
    isOneLine,
    indent,
    mapEnd,
    entry: places.find((place) => place.name === name),
  };
}

/**
 * Where an entry's value is written. An alias has the location of its anchor, so the alias itself
 * is looked for after the key.
 */
function locateValue(key: Value, value: Value): { valueStart: number; end: number } {
  const { source, end: keyEnd } = spanOf(key);
  const span = value.origin?.span;
  if (span && span.start >= keyEnd) return { valueStart: span.start, end: span.end };
  const [whole = "", alias = ""] =
    /^\s*:(?:\s*(\*[^\s,}]+))?/.exec(source.text.slice(keyEnd)) ?? [];
  return { valueStart: keyEnd + whole.length - alias.length, end: keyEnd + whole.length };
}

/** Sets the entry to a value that needs no indentation: a scalar, or anything in a flow map. */
export function withInline(position: EntryPosition, name: string, written: string): string {
  const { text, isFlow, entry, mapEnd } = position;
  if (entry) return text.slice(0, entry.valueStart) + written + text.slice(entry.end);
  if (!isFlow) return withLines(position, `${name}: ${written}\n`);
  const added = `${separatorBeforeNewEntry(position)}${JSON.stringify(name)}: ${written}`;
  return text.slice(0, mapEnd) + added + text.slice(mapEnd);
}

function separatorBeforeNewEntry({ text, mapEnd, isOneLine, indent }: EntryPosition): string {
  if (text[mapEnd - 1] === "{") return "";
  return isOneLine ? ", " : `,\n${indent}`;
}

/** The whole lines of an entry in a block map. */
export function entryLines({ text, entry }: EntryPosition): string {
  return entry ? text.slice(lineStart(text, entry.start), lineEnd(text, entry.end)) : "";
}

/** Puts these lines in place of the entry's, or after the block map's last. */
export function withLines({ text, indent, entry, mapEnd }: EntryPosition, lines: string): string {
  const start = entry ? lineStart(text, entry.start) : mapEnd;
  const end = entry ? lineEnd(text, entry.end) : mapEnd;
  const before = text.slice(0, start);
  const indented = lines
    .split("\n")
    .map((line) => line && indent + line)
    .join("\n");
  return `${before}${before === "" || before.endsWith("\n") ? "" : "\n"}${indented}${text.slice(end)}`;
}

/** A value as its entry spells it, or else as JSON. */
export function sourceTextOf({ text, entry }: EntryPosition, value: Value): string {
  const span = value.origin?.span;
  const isInEntry =
    span &&
    entry &&
    span.source.text === text &&
    span.start >= entry.start &&
    span.end <= entry.end;
  return isInEntry ? text.slice(span.start, span.end) : valueToJsonText(value);
}

/** A list in brackets, with an item on each line. */
export function flowList(items: readonly string[], indent: string): string {
  const step = indent.startsWith("\t") ? "\t" : "  ";
  const lines = items.map((item) => indent + step + item);
  return `[\n${lines.join(",\n")}\n${indent}]`;
}

/** An entry's comments, which are what starts with `#` or `/` outside its keys and values. */
export function commentsIn(position: EntryPosition, value: Value): string[] {
  if (!position.entry) return [];
  const { start, end } = position.entry;
  const marks = position.text
    .slice(start, position.isFlow ? end : lineEnd(position.text, end))
    .split("");
  const blank = (one: Value): void => {
    if (one.kind === "list") one.items.forEach(blank);
    else if (one.kind === "dict")
      for (const entry of one.entries.values()) [entry.key, entry.value].forEach(blank);
    else if (one.origin?.span && spanOf(one).start >= start)
      marks.fill("\n", textStart(spanOf(one)) - start, spanOf(one).end - start);
  };
  blank(value);
  return (marks.join("").match(/[#/].*/g) ?? []).map((comment) => comment.trimEnd());
}

/** A block's text starts below its header, which may have a comment. */
function textStart({ source: { text }, start }: Span): number {
  return text[start] === "|" || text[start] === ">" ? lineEnd(text, start + 1) : start;
}

/**
 * The edited text with the original's BOM and line ends. An added line ends like the first line.
 */
export function withLineEndsOf(original: string, edited: string): string {
  const bom = original.startsWith("\uFEFF") ? "\uFEFF" : "";
  const pieces = original.slice(bom.length).split(/(\r\n?|\n)/);
  const lines = pieces.filter((_, index) => index % 2 === 0);
  const ends = pieces.filter((_, index) => index % 2 === 1);
  const [usual = "\n"] = ends;
  const result: string[] = [];
  let place = 0;
  for (const { value, added, removed } of diffArrays(lines, edited.split("\n"))) {
    for (const line of value) {
      const end = added ? usual : (ends[place++] ?? usual);
      if (!removed) result.push(line, end);
    }
  }
  return bom + result.slice(0, -1).join("");
}
