// Finds where two texts differ, by line or by word.
import { diffArrays } from "diff";

/** A stretch that is the same on both sides, or one that was replaced. */
export type Passage =
  { readonly same: string[] } | { readonly before: string[]; readonly after: string[] };

/** A range of a text. It is empty at a place where only the other text has something. */
export type TextRange = readonly [start: number, end: number];

export interface Differences {
  readonly before: readonly TextRange[];
  readonly after: readonly TextRange[];
}

/** All that lies between the common start and the common end, as one replacement. */
function oneReplacement(before: string[], after: string[]): Passage[] {
  const shorter = Math.min(before.length, after.length);
  let start = 0;
  let end = 0;
  while (start < shorter && before[start] === after[start]) start++;
  while (start + end < shorter && before.at(-1 - end) === after.at(-1 - end)) end++;
  const passages = [
    { same: before.slice(0, start) },
    {
      before: before.slice(start, before.length - end),
      after: after.slice(start, after.length - end),
    },
    { same: before.slice(before.length - end) },
  ];
  return passages.filter(({ same }) => same?.length !== 0);
}

/** The shortest edit takes quadratic time to find, so past `mostEdits` it gives one passage. */
export function diffPassages(before: string[], after: string[], mostEdits: number): Passage[] {
  const changes = diffArrays(before, after, { maxEditLength: mostEdits });
  if (!changes) return oneReplacement(before, after);
  const passages: Passage[] = [];
  for (const { value, added, removed } of changes) {
    const last = passages.at(-1);
    if (removed) passages.push({ before: value, after: [] });
    else if (!added) passages.push({ same: value });
    else if (last && "before" in last)
      passages[passages.length - 1] = { before: last.before, after: value };
    else passages.push({ before: [], after: value });
  }
  return passages;
}

/** Made on first use, since that takes some milliseconds. */
let segmenter: Intl.Segmenter | undefined;

/** Node 20 copies a segmenter's whole input for each word, so it is given short pieces. */
const PIECE = /(?:[^\s\p{P}]|_){1,2000}|./gsu;

/** Splits a text by Unicode's word rules, which also work for scripts that have no spaces. */
function splitWords(text: string): string[] {
  return (text.match(PIECE) ?? []).flatMap((piece) => {
    const isOneWord = /^(?:\w+|.)$/s.test(piece);
    if (isOneWord) return piece;
    segmenter ??= new Intl.Segmenter("en", { granularity: "word" });
    return Array.from(segmenter.segment(piece), ({ segment }) => segment);
  });
}

/** The words that differ. Two changes with only a space between them are one. */
export function wordDifferences(before: string, after: string, mostEdits: number): Differences {
  const passages = diffPassages(splitWords(before), splitWords(after), mostEdits);
  const spansOn = (side: "before" | "after", text: string): TextRange[] => {
    const spans: TextRange[] = [];
    let end = 0;
    for (const passage of passages) {
      const start = end;
      end += ("same" in passage ? passage.same : passage[side]).join("").length;
      if ("same" in passage) continue;
      const last = spans.at(-1);
      if (last && text.slice(last[1], start) === " ") spans[spans.length - 1] = [last[0], end];
      else spans.push([start, end]);
    }
    return spans;
  };
  return { before: spansOn("before", before), after: spansOn("after", after) };
}

/** Sorts the spans, and merges those that overlap or touch. */
export function mergeRanges(spans: readonly TextRange[]): TextRange[] {
  const result: [number, number][] = [];
  for (const [start, end] of spans.toSorted(([a], [b]) => a - b)) {
    const last = result.at(-1);
    if (last && start <= last[1]) last[1] = Math.max(last[1], end);
    else result.push([start, end]);
  }
  return result;
}
