// Renders a user's text: it escapes invisible characters, marks differences and folds long parts.
import { INVISIBLE, visible } from "../../../project/printable.js";
import { JOINER_OR_INVISIBLE } from "../joiners.js";
import { mergeRanges, type TextRange } from "./differences.js";
import { type HtmlContent, html, type Markup } from "./markup.js";

/** A shorter stretch is quicker to read than to unfold. */
const SHORTEST_FOLD = 120;
/** How far a fold's edge moves so that it does not split a word. */
const LONGEST_WORD = 20;

const ANY_INVISIBLE = new RegExp(`(${INVISIBLE.source})`, "gu");

/** A way to put a user's text on the page. */
export type Show = (text: string) => HtmlContent;

/** Escapes the characters that the pattern captures. A box tells each from a typed escape. */
function boxEscapes(text: string, pattern: RegExp): HtmlContent {
  const parts: HtmlContent[] = [];
  let offset = 0;
  for (const { 1: character, index } of text.matchAll(pattern)) {
    if (character === undefined) continue;
    parts.push(text.slice(offset, index), html`<bdi class="escape">${visible(character)}</bdi>`);
    offset = index + character.length;
  }
  return parts.length === 0 ? text : [...parts, text.slice(offset)];
}

/** For a diff: every invisible character is escaped. */
export const showExactly: Show = (text) => boxEscapes(text, ANY_INVISIBLE);

/** For text that is only read: the joiners of emoji and words stay as they are. */
export const showReadably: Show = (text) => boxEscapes(text, JOINER_OR_INVISIBLE);

const BLANKS: Readonly<Record<string, string>> = { " ": "space", "\t": "tab", "\n": "newline" };

/** Where only white space changed, each character gets a sign. */
function showChange(text: string, show: Show): HtmlContent {
  if (!/^[ \t\n]+$/.test(text)) return show(text);
  return [...text].map((blank) => html`<bdi class="${BLANKS[blank]}">${blank}</bdi>`);
}

/** Highlights a changed piece of text. */
export type Highlight = (text: string, show: Show) => Markup;

export const markDeleted: Highlight = (text, show) => html`<del>${showChange(text, show)}</del>`;

export const markInserted: Highlight = (text, show) => html`<ins>${showChange(text, show)}</ins>`;

/** The nearest place before `offset` that splits no word or, failing that, no character. */
function edgeNear(text: string, offset: number): number {
  const word = /\s(\S*)$/.exec(text.slice(Math.max(0, offset - LONGEST_WORD), offset))?.[1];
  if (word !== undefined) return offset - word.length;
  return (text.codePointAt(offset - 1) ?? 0) > 0xffff ? offset - 1 : offset;
}

/** The long stretches between the spans that stay in view. */
function findFolds(text: string, inView: readonly TextRange[]): TextRange[] {
  const folds: TextRange[] = [];
  let from = 0;
  for (const [start, end] of mergeRanges([...inView, [text.length, text.length]])) {
    if (start - from >= SHORTEST_FOLD)
      folds.push([edgeNear(text, from), start === text.length ? start : edgeNear(text, start)]);
    from = end;
  }
  return folds;
}

export const widenRanges = (spans: readonly TextRange[], margin: number): TextRange[] =>
  spans.map(([start, end]) => [start - margin, end + margin]);

export interface Emphasis {
  /** The rest is folded, where it is long. */
  readonly inView: readonly TextRange[];
  readonly marked?: readonly TextRange[];
  readonly mark?: Highlight;
  readonly show: Show;
}

/** The whole text, of which a reader first sees the parts that matter. */
export function renderFolded(
  text: string,
  { inView, marked = [], mark, show }: Emphasis,
): HtmlContent {
  const marks = mergeRanges(marked).filter(([start, end]) => end > start);
  let offset = 0;
  let nextMark = 0;
  const readTo = (limit: number): HtmlContent => {
    const parts: HtmlContent[] = [];
    while (offset < limit) {
      const [start, end] = marks[nextMark] ?? [limit, limit];
      const isMarked = offset >= start;
      const stop = Math.min(isMarked ? end : start, limit);
      const piece = text.slice(offset, stop);
      parts.push(isMarked && mark ? mark(piece, show) : show(piece));
      if (isMarked && stop === end) nextMark++;
      offset = stop;
    }
    return parts;
  };
  const pieces = findFolds(text, inView).map(([start, end]) => {
    const size = [...text.slice(start, end)].length.toLocaleString("en-US");
    const summary = html`<summary dir="ltr"><span>${size} characters</span></summary>`;
    return html`${readTo(start)}<details class="gap">${summary}${readTo(end)}</details>`;
  });
  return [...pieces, readTo(text.length)];
}

/** A text of which only the opening is in view, if it is long. */
export const foldAfter = (text: string, length: number, show: Show = showReadably): HtmlContent =>
  renderFolded(text, { inView: [[0, length]], show });
