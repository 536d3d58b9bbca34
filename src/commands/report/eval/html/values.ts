// Renders an expected value and the answers to it, so that their differences stand out.
import type { Json } from "../../../../core/json.js";
import { type TextRange, wordDifferences } from "../../html/differences.js";
import type { HtmlContent } from "../../html/markup.js";
import {
  markDeleted,
  markInserted,
  renderFolded,
  type Show,
  showExactly,
  showReadably,
  widenRanges,
} from "../../html/text.js";
import { differByJoiners } from "../../joiners.js";
import { formatValue } from "../cases.js";

/** A page may compare thousands of values, so the search for each one's differences is short. */
const MOST_EDITS = 60;
/** The characters that stay in view on each side of a difference. */
const MARGIN = 60;
const OPENING: TextRange = [0, 0];
/** How much of a value stays in view where it differs from no other. */
const LONGEST_IN_VIEW = 200;

/** One version's value, and whether it is right. */
export interface ScoredValue {
  readonly got: Json | undefined;
  readonly isRight: boolean;
}

/** Text keeps its own line breaks and quotes, and the outer quotes tell `"1"` from `1`. */
const displayText = (value: Json | undefined): string =>
  typeof value === "string" ? `"${value}"` : formatValue(value);

/** How to show values that are compared: with their joiners escaped, if they differ by these. */
export function showForValues(values: readonly (Json | undefined)[]): Show {
  return differByJoiners(values.map(formatValue)) ? showExactly : showReadably;
}

const spanEdges = (spans: readonly TextRange[]): TextRange[] =>
  spans.flat().map((edge) => [edge, edge]);

/** Highlights help only where at least a quarter of the text is left without them. */
function isMostlyMarked(text: string, spans: readonly TextRange[]): boolean {
  const unmarked = spans.reduce((length, [start, end]) => length - (end - start), text.length);
  return unmarked - '""'.length < text.length / 4;
}

/**
 * The expected value, then each answer. Every pair is compared, since two wrong answers must not
 * look the same either. `canMark` is false for a matcher, whose words an answer need not have.
 */
export function renderComparedValues(
  expected: Json | undefined,
  answers: readonly ScoredValue[],
  canMark: boolean,
  show: Show,
): HtmlContent[] {
  const cells = [{ got: expected, isRight: true }, ...answers].map(({ got, isRight }) => ({
    text: displayText(got),
    isRight,
    edges: [] as TextRange[],
    marked: [] as TextRange[],
  }));
  for (const [place, first] of cells.entries())
    for (const second of cells.slice(place + 1)) {
      if ((first.isRight && second.isRight) || first.text === second.text) continue;
      const { before, after } = wordDifferences(first.text, second.text, MOST_EDITS);
      first.edges.push(...spanEdges(before));
      second.edges.push(...spanEdges(after));
      const areUnalike = isMostlyMarked(first.text, before) && isMostlyMarked(second.text, after);
      if (place > 0 || !canMark || areUnalike) continue;
      first.marked.push(...before);
      second.marked.push(...after);
    }
  return cells.map(({ text, edges, marked }, place) => {
    const inView: TextRange[] =
      edges.length > 0 ? widenRanges([OPENING, ...edges], MARGIN) : [[0, LONGEST_IN_VIEW]];
    return renderFolded(text, {
      inView,
      marked,
      mark: place === 0 ? markDeleted : markInserted,
      show,
    });
  });
}

/**
 * Gives a function that renders any of these items. A long item is folded, except where it first
 * differs from the items that start most like it: its neighbours in sorted order.
 */
export function itemRenderer(items: readonly Json[], show: Show): (item: Json) => HtmlContent {
  const texts = [...new Set(items.map(displayText))]
    .filter(({ length }) => length > LONGEST_IN_VIEW)
    .sort();
  const firstDifferences = new Map(texts.map((text): [string, TextRange[]] => [text, []]));
  for (const [place, text] of texts.slice(1).entries()) {
    const previous = texts[place] as string;
    let at = 0;
    while (at < text.length && text[at] === previous[at]) at++;
    for (const one of [previous, text]) firstDifferences.get(one)?.push([at, at]);
  }
  return (item) => {
    const text = displayText(item);
    return renderFolded(text, {
      inView: [[0, LONGEST_IN_VIEW], ...widenRanges(firstDifferences.get(text) ?? [], MARGIN)],
      show,
    });
  };
}

/** Renders a value that is compared with nothing. */
export const renderValueAlone = (value: Json | undefined, show: Show = showReadably): HtmlContent =>
  renderComparedValues(value, [], false, show);
