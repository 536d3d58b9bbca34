// Puts examples in the order in which they are sent.
import { addToCounts, type WorkedExample } from "./examples.js";

/**
 * In rounds, each with the labels in the same order: a small model chooses better after that than after a mix.
 * It leans to its last examples, so the full rounds and the best ranked come last, and the odd ones first.
 */
export function inSendingOrder(ranked: readonly WorkedExample[]): WorkedExample[] {
  const timesShown = new Map<string, number>();
  const placed = ranked.map((example) => {
    const { label = "" } = example;
    addToCounts(timesShown, [label], 1);
    return { example, label, round: timesShown.get(label) ?? 0 };
  });
  return placed
    .sort((a, b) => b.round - a.round || (a.label < b.label ? -1 : 1))
    .map(({ example }) => example);
}
