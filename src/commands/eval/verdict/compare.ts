// Compares two versions of a prompt, case by case.
import groupBy from "lodash-es/groupBy.js";
import { withoutUndefined } from "../../../core/json.js";
import type { VersionRun } from "../metrics/measure.js";
import type { CheckedCase } from "../prepare.js";
import type { ScoredResult } from "../run/run-case.js";
import { differenceInterval, mean, signFlipTest, sum, verdictOf } from "../statistics.js";
import type { Comparison, Measurement } from "../types.js";

/** Means of the same scores in another order can differ in their last digits. */
const ROUNDING = 1e-12;

/** How far one case's score moved from the old version to the evaluated one. */
interface Change {
  readonly id: string | number;
  /** Equal for cases that neither version tells apart. */
  readonly requestKey: string;
  readonly isScored: boolean;
  /** The least and the most that it can be, given the runs without a score. Else they are equal. */
  readonly least: number;
  readonly most: number;
}

type Test = Omit<Comparison, keyof Measurement | "passInterval">;

export function compareVersions(
  cases: readonly CheckedCase[],
  evaluated: VersionRun,
  old: VersionRun,
): Test {
  const changes = cases.map(({ id }, index): Change => {
    const now = evaluated.runs[index] ?? [];
    const before = old.runs[index] ?? [];
    return {
      id,
      requestKey: `${evaluated.dryRun.cases[index]?.key ?? index} ${old.dryRun.cases[index]?.key ?? index}`,
      isScored: [...now, ...before].every(({ score }) => score !== null),
      least: rounded(scoreAssuming(0, now) - scoreAssuming(1, before)),
      most: rounded(scoreAssuming(1, now) - scoreAssuming(0, before)),
    };
  });
  const scored = changes.filter(({ isScored }) => isScored);
  const groups = byRequest(scored, "least");
  const differences = meansOf(groups);
  const p = signFlipTest(differences);
  const hasRepeatedCases = groups.length < scored.length;
  const differing = differences.filter((one) => one !== 0).length;
  return withoutUndefined({
    ...verdictFor(groups, p, changes),
    difference: mean(groups.flat()),
    interval: differenceInterval(groups),
    p,
    compared: scored.length,
    distinct: hasRepeatedCases ? { requests: groups.length, differing } : undefined,
    better: scored.filter(({ least }) => least > 0).map(({ id }) => id),
    worse: scored.filter(({ least }) => least < 0).map(({ id }) => id),
  });
}

/** The test's verdict on the scored cases, if the other cases cannot overturn it. */
function verdictFor(
  scored: number[][],
  p: number,
  all: readonly Change[],
): Pick<Test, "verdict" | "reason"> {
  const verdict = verdictOf(sum(meansOf(scored)), p);
  if (verdict === "unclear") return { verdict };

  const scoreAgrees = (groups: number[][]): boolean => {
    const total = rounded(sum(groups.flat()));
    return verdict === "better" ? total > 0 : total < 0;
  };
  if (!scoreAgrees(scored)) return { verdict: "unclear", reason: "repeated-cases" };

  // A one-sided p only falls as a difference grows, so the least favourable end decides for all.
  const leastFavourable = byRequest(all, verdict === "better" ? "least" : "most");
  const differences = meansOf(leastFavourable);
  const holds =
    verdictOf(sum(differences), signFlipTest(differences)) === verdict &&
    scoreAgrees(leastFavourable);
  return holds ? { verdict } : { verdict: "unclear", reason: "missing-scores" };
}

const rounded = (change: number): number => (Math.abs(change) < ROUNDING ? 0 : change);

const scoreAssuming = (missing: number, repeats: readonly ScoredResult[]): number =>
  mean(repeats.map(({ score }) => score ?? missing));

const meansOf = (groups: number[][]): number[] => groups.map((group) => rounded(mean(group)));

/** Cases with the same request may share one reply, so together they are one piece of evidence. */
function byRequest(changes: readonly Change[], end: "least" | "most"): number[][] {
  const groups = Object.values(groupBy(changes, ({ requestKey }) => requestKey));
  return groups.map((group) => group.map((change) => change[end]));
}
