// Compares two versions of a prompt, case by case.
import { passInterval } from "./measure.js";
import { differenceInterval, mean, signFlipTest, verdictOf } from "./statistics.js";
import type { Comparison, Measurement } from "./types.js";

/** Means of the same scores in another order can differ in their last digits. */
const ROUNDING = 1e-12;

export function compare(evaluated: Measurement, other: Measurement): Comparison {
  const pairs = evaluated.rows.flatMap(({ id, score }, index) => {
    const otherScore = other.rows[index]?.score ?? null;
    if (score === null || otherScore === null) return [];
    return [{ id, change: Math.abs(score - otherScore) < ROUNDING ? 0 : score - otherScore }];
  });
  const changes = pairs.map(({ change }) => change);
  const [difference, p] = [mean(changes), signFlipTest(changes)];
  return {
    verdict: verdictOf(difference, p),
    difference,
    interval: differenceInterval(changes),
    p,
    compared: pairs.length,
    better: pairs.filter(({ change }) => change > 0).map(({ id }) => id),
    worse: pairs.filter(({ change }) => change < 0).map(({ id }) => id),
    passInterval: passInterval(other),
    ...other,
  };
}
