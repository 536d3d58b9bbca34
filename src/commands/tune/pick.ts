// Picks the examples that teach the most, and puts them in the order in which they are sent.
import { valueToJsonText } from "../../value/write-json.js";
import type { CheckedCase } from "../eval/cases/check.js";
import { sum } from "../eval/verdict/statistics.js";
import { addToCounts, type WorkedExample } from "./examples.js";

export interface PickOptions {
  readonly count: number;
  /** Examples that stay, and count towards `count`. */
  readonly kept?: readonly WorkedExample[];
  /** The cases that the prompt got wrong. */
  readonly mistakes: ReadonlySet<CheckedCase>;
  /**
   * Whether a longer input wins a tie. It shows more wording, but leaves room for fewer examples.
   */
  readonly prefersLong?: boolean;
}

const lengthOf = ({ input }: WorkedExample): number => valueToJsonText(input).length;

/**
 * Picks greedily, best first: examples with a feature that is not yet shown, then the prompt's
 * mistakes, then examples that keep the features balanced. Mistakes are often unusual cases, so at
 * most two in three examples are picked for being one.
 */
export function pickExamples(
  offered: readonly WorkedExample[],
  options: PickOptions,
): WorkedExample[] {
  const { count, kept = [], mistakes, prefersLong } = options;
  const ordered = prefersLong ? offered.toSorted((a, b) => lengthOf(b) - lengthOf(a)) : offered;
  const picked: WorkedExample[] = [];
  const timesShown = new Map<string, number>();
  const left = new Map(ordered.map((example) => [example.source, example]));
  const take = (example: WorkedExample): void => {
    picked.push(example);
    left.delete(example.source);
    addToCounts(timesShown, example.features, 1);
  };
  kept.forEach(take);
  while (picked.length < count && left.size > 0) {
    const wantsMistake =
      picked.filter(({ source }) => mistakes.has(source)).length < (2 * count) / 3;
    const ranked = [...left.values()].map((example) => {
      const times = example.features.map((feature) => timesShown.get(feature) ?? 0);
      return {
        example,
        newFeatures: times.filter((one) => one === 0).length,
        isMistake: Number(wantsMistake && mistakes.has(example.source)),
        meanTimesShown: sum(times) / Math.max(1, times.length),
      };
    });
    const [best] = ranked.sort(
      (a, b) =>
        b.newFeatures - a.newFeatures ||
        b.isMistake - a.isMistake ||
        a.meanTimesShown - b.meanTimesShown,
    );
    if (best) take(best.example);
  }
  return picked;
}

/**
 * Orders examples in rounds, each with the labels in the same order: a small model chooses better
 * after that than after a mix. It also favours its last examples, so the full rounds and the best
 * ranked examples come last.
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
