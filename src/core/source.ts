// Where a value came from. Offsets are stored; lines and columns are computed only when needed.

/** A place in a prompt file. Lines and columns count from 1. A prompt given as text has no `file`. */
export interface SourceLocation {
  readonly file?: string;
  readonly line: number;
  readonly column: number;
}

export interface Source {
  readonly file?: string;
  readonly text: string;
}

export interface Span {
  readonly source: Source;
  readonly start: number;
  readonly end: number;
  /** The string that the span stands for, once its quotes, escapes and indentation are resolved. */
  readonly decoded?: string;
}

/** Whose slot a value is in. */
export type Scope = "agent" | "execution";

/** Where a value came from. `index` is an offset into the span's decoded string. */
export interface Origin {
  readonly scope?: Scope;
  readonly span?: Span;
  readonly index?: number;
}

const lineStarts = new WeakMap<Source, number[]>();
const alignments = new WeakMap<Span, Int32Array>();

export function originAt(source: Source, offset: number): Origin {
  return { span: { source, start: offset, end: offset } };
}

/** The origin of the text that starts `characters` further into the same string. */
export function advanceOrigin(origin: Origin | undefined, characters: number): Origin | undefined {
  // Each placeholder holds one of these, and V8 would make a spread copy several times as large.
  return origin?.span
    ? { scope: origin.scope, span: origin.span, index: (origin.index ?? 0) + characters }
    : origin;
}

export function locate({ span, index }: Origin = {}): SourceLocation | undefined {
  if (!span) return undefined;
  const offset = index === undefined ? span.start : (sourceOffsetsOf(span)[index] ?? span.start);
  const starts = lineStartsOf(span.source);
  // A binary search for the last line that starts at or before the offset.
  let low = 0;
  let high = starts.length - 1;
  while (low < high) {
    const middle = (low + high + 1) >> 1;
    if ((starts[middle] ?? 0) <= offset) low = middle;
    else high = middle - 1;
  }
  const position = { line: low + 1, column: offset - (starts[low] ?? 0) + 1 };
  return span.source.file === undefined ? position : { file: span.source.file, ...position };
}

export function lineText(source: Source, line: number): string {
  const starts = lineStartsOf(source);
  return source.text.slice(starts[line - 1], starts[line]).replace(/\n$/, "");
}

export function formatLocation({ file = "<text>", line, column }: SourceLocation): string {
  return `${file}:${line}:${column}`;
}

function lineStartsOf(source: Source): number[] {
  let starts = lineStarts.get(source);
  if (!starts) {
    starts = [0];
    for (let at = source.text.indexOf("\n"); at >= 0; at = source.text.indexOf("\n", at + 1))
      starts.push(at + 1);
    lineStarts.set(source, starts);
  }
  return starts;
}

const LONGEST_ESCAPE = 10;

/** The source offset of each decoded character, found by walking both texts in step. */
function sourceOffsetsOf(span: Span): Int32Array {
  const known = alignments.get(span);
  if (known) return known;
  const { decoded = "", source } = span;
  const offsets = new Int32Array(decoded.length);
  const isBlock =
    /^[|>]/.test(source.text.charAt(span.start)) && span.end - span.start !== decoded.length;
  let cursor = isBlock ? source.text.indexOf("\n", span.start) + 1 : span.start;
  for (let index = 0; index < decoded.length; index++) {
    const character = decoded.charAt(index);
    if (/\s/.test(character)) {
      offsets[index] = cursor;
      continue;
    }
    while (cursor < span.end && /\s/.test(source.text.charAt(cursor))) cursor++;
    const distance = source.text
      .slice(cursor, Math.min(span.end, cursor + LONGEST_ESCAPE))
      .indexOf(character);
    offsets[index] = cursor + Math.max(distance, 0);
    cursor += distance + 1;
  }
  for (let index = decoded.length - 2; index >= 0; index--) {
    if (/[ \t]/.test(decoded.charAt(index))) offsets[index] = offsets[index + 1] ?? cursor;
  }
  alignments.set(span, offsets);
  return offsets;
}
