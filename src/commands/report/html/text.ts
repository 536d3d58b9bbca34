// A user's text on a page: invisible characters shown, differences marked, long stretches folded.
import { INVISIBLE } from "../../../project/printable.js";
import { joined, type Span } from "./differences.js";
import { type Content, html, type Markup } from "./markup.js";

/** A shorter stretch is quicker to read than to unfold. */
const SHORTEST_FOLD = 120;
/** How far a fold's edge moves so that it does not split a word. */
const LONGEST_WORD = 20;

const AROUND_INVISIBLE = new RegExp(`(${INVISIBLE.source})`, "u");

/** The text, with each invisible character as a boxed escape, unlike one that was typed out. */
export function shown(text: string): Content {
  const parts = text.split(AROUND_INVISIBLE);
  if (parts.length === 1) return text;
  return parts.map((part, place) =>
    place % 2 === 0 ? part : html`<bdi class="escape">${part}</bdi>`,
  );
}

const BLANKS: Readonly<Record<string, string>> = { " ": "space", "\t": "tab", "\n": "newline" };

/** Where only white space changed, each character gets a sign. */
function changed(text: string): Content {
  if (!/^[ \t\n]+$/.test(text)) return shown(text);
  return [...text].map((blank) => html`<bdi class="${BLANKS[blank]}">${blank}</bdi>`);
}

export const deleted = (text: string): Markup => html`<del>${changed(text)}</del>`;

export const inserted = (text: string): Markup => html`<ins>${changed(text)}</ins>`;

/** The nearest place before `offset` that splits no word or, failing that, no character. */
function edgeNear(text: string, offset: number): number {
  const word = /\s(\S*)$/.exec(text.slice(Math.max(0, offset - LONGEST_WORD), offset))?.[1];
  if (word !== undefined) return offset - word.length;
  return (text.codePointAt(offset - 1) ?? 0) > 0xffff ? offset - 1 : offset;
}

/** The long stretches between the spans that stay in view. */
function foldsOf(text: string, inView: readonly Span[]): Span[] {
  const folds: Span[] = [];
  let from = 0;
  for (const [start, end] of joined([...inView, [text.length, text.length]])) {
    if (start - from >= SHORTEST_FOLD)
      folds.push([edgeNear(text, from), start === text.length ? start : edgeNear(text, start)]);
    from = end;
  }
  return folds;
}

export const widened = (spans: readonly Span[], margin: number): Span[] =>
  spans.map(([start, end]) => [start - margin, end + margin]);

export interface Emphasis {
  /** The rest is folded, where it is long. */
  readonly inView: readonly Span[];
  readonly marked?: readonly Span[];
  readonly mark?: (text: string) => Content;
}

/** The whole text, of which a reader first sees the parts that matter. */
export function foldedText(text: string, { inView, marked = [], mark = shown }: Emphasis): Content {
  const marks = joined(marked).filter(([start, end]) => end > start);
  let [offset, nextMark] = [0, 0];
  const readTo = (limit: number): Content => {
    const parts: Content[] = [];
    while (offset < limit) {
      const [start, end] = marks[nextMark] ?? [limit, limit];
      const isMarked = offset >= start;
      const stop = Math.min(isMarked ? end : start, limit);
      parts.push((isMarked ? mark : shown)(text.slice(offset, stop)));
      if (isMarked && stop === end) nextMark++;
      offset = stop;
    }
    return parts;
  };
  const pieces = foldsOf(text, inView).map(([start, end]) => {
    const size = [...text.slice(start, end)].length.toLocaleString("en-US");
    return html`${readTo(start)}<details class="gap"><summary dir="ltr"><span>${size} characters</span></summary>${readTo(end)}</details>`;
  });
  return [...pieces, readTo(text.length)];
}

/** A text of which only the opening is in view, if it is long. */
export const opening = (text: string, length: number): Content =>
  foldedText(text, { inView: [[0, length]] });
