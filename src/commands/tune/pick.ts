// Picks the examples that teach the most.
import { writeJson } from "../../value/write-json.js";
import type { ReadyCase } from "../eval/prepare.js";
import { sum } from "../eval/statistics.js";
import { addTo, type Example } from "./examples.js";

export interface Picking {
  readonly count: number;
  /** Examples that stay, and count towards `count`. */
  readonly kept?: readonly Example[];
  /** The cases that the prompt got wrong. */
  readonly mistakes: ReadonlySet<ReadyCase>;
  /** Whether, of equals, the longer input goes first. It shows more wording, and leaves room for fewer examples. */
  readonly prefersLong?: boolean;
}

const lengthOf = ({ input }: Example): number => writeJson(input).length;

/**
 * In the order of their worth: first what shows a new label, then mistakes, then what keeps the labels in balance.
 * Mistakes are often the odd cases, so no more than two in three are picked for being one.
 */
export function pickExamples(offered: readonly Example[], picking: Picking): Example[] {
  const { count, kept = [], mistakes, prefersLong } = picking;
  const ordered = prefersLong ? offered.toSorted((a, b) => lengthOf(b) - lengthOf(a)) : offered;
  const picked: Example[] = [];
  const timesShown = new Map<string, number>();
  const left = new Map(ordered.map((example) => [example.from, example]));
  const take = (example: Example): void => {
    picked.push(example);
    left.delete(example.from);
    addTo(timesShown, example.lessons, 1);
  };
  kept.forEach(take);
  while (picked.length < count && left.size > 0) {
    const wantsMistake = picked.filter(({ from }) => mistakes.has(from)).length < (2 * count) / 3;
    const ranked = [...left.values()].map((example) => {
      const times = example.lessons.map((lesson) => timesShown.get(lesson) ?? 0);
      return {
        example,
        news: times.filter((one) => one === 0).length,
        isMistake: Number(wantsMistake && mistakes.has(example.from)),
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
