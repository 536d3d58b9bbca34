// Picks the examples that teach the most.
import { writeJson } from "../../value/write-json.js";
import type { CheckedCase } from "../eval/prepare.js";
import { sum } from "../eval/statistics.js";
import { addToCounts, type WorkedExample } from "./examples.js";

export interface PickOptions {
  readonly count: number;
  /** Examples that stay, and count towards `count`. */
  readonly kept?: readonly WorkedExample[];
  /** The cases that the prompt got wrong. */
  readonly mistakes: ReadonlySet<CheckedCase>;
  /** Whether, of equals, the longer input goes first. It shows more wording, and leaves room for fewer examples. */
  readonly prefersLong?: boolean;
}

const lengthOf = ({ input }: WorkedExample): number => writeJson(input).length;

/**
 * In the order of their worth: first what shows a new label, then mistakes, then what keeps the labels in balance.
 * Mistakes are often the odd cases, so no more than two in three are picked for being one.
 */
export function pickExamples(
  offered: readonly WorkedExample[],
  picking: PickOptions,
): WorkedExample[] {
  const { count, kept = [], mistakes, prefersLong } = picking;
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
      picked.filter(({ source: from }) => mistakes.has(from)).length < (2 * count) / 3;
    const ranked = [...left.values()].map((example) => {
      const times = example.features.map((lesson) => timesShown.get(lesson) ?? 0);
      return {
        example,
        news: times.filter((one) => one === 0).length,
        isMistake: Number(wantsMistake && mistakes.has(example.source)),
        staleness: sum(times) / Math.max(1, times.length),
      };
    });
    const [best] = ranked.sort(
      (a, b) => b.news - a.news || b.isMistake - a.isMistake || a.staleness - b.staleness,
    );
    if (best) take(best.example);
  }
  return picked;
}
