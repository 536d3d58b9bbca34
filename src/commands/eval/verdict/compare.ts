// Reaches the verdict of a comparison. Each case gives the change in its score, and cases with the
// same request count as one. A sign-flip test of those changes (statistics.ts) says `better`,
// `worse` or `unclear`. A clear verdict stands only if the total score moved the same way, and if
// it holds whatever the cases without a score would have scored.

import { withoutUndefined } from "../../../core/json.js";
import { groupBy } from "../../../project/collections.js";
import type { CheckedCase } from "../cases/check.js";
import { requestKeyAt, type VersionRun } from "../metrics/measure.js";
import type { ScoredResult } from "../run/run-case.js";
import type { Comparison, Measurement } from "../types.js";
import { differenceInterval, mean, signFlipTest, sum, verdictOf } from "./statistics.js";

/** Means of the same scores in another order can differ in their last digits. */
const ROUNDING = 1e-12;

/** How far one case's score moved from the old version to the evaluated one. */
interface ScoreChange {
  readonly id: string | number;
  /** Equal for two cases if both versions send the same request for them. */
  readonly requestKey: string;
  readonly isScored: boolean;
  /**
   * The bounds of the change, if a run without a score could have scored anything from 0 to 1. They
   * are equal where every run has a score.
   */
  readonly least: number;
  readonly most: number;
}

type TestResult = Omit<Comparison, keyof Measurement | "passInterval">;

/** Compares the evaluated version with the old one, case by case. */
export function compareVersions(
  cases: readonly CheckedCase[],
  evaluated: VersionRun,
  old: VersionRun,
): TestResult {
  const changes = cases.map(({ id }, index) => ({ id, ...scoreChangeAt(index, evaluated, old) }));
  const scored = changes.filter(({ isScored }) => isScored);
  const groups = groupByRequest(scored, "least");
  const differences = groupMeans(groups);
  const p = signFlipTest(differences);
  const hasRepeatedCases = groups.length < scored.length;
  const differing = differences.filter((one) => one !== 0).length;
  return withoutUndefined({
    ...decideVerdict(groups, p, changes),
    difference: mean(groups.flat()),
    interval: differenceInterval(groups),
    p,
    compared: scored.length,
    distinct: hasRepeatedCases ? { requests: groups.length, differing } : undefined,
    better: scored.filter(({ least }) => least > 0).map(({ id }) => id),
    worse: scored.filter(({ least }) => least < 0).map(({ id }) => id),
  });
}

function scoreChangeAt(
  index: number,
  evaluated: VersionRun,
  old: VersionRun,
): Omit<ScoreChange, "id"> {
  const now = evaluated.runs[index] ?? [];
  const before = old.runs[index] ?? [];
  return {
    requestKey: `${requestKeyAt(index, evaluated)} ${requestKeyAt(index, old)}`,
    isScored: [...now, ...before].every(({ score }) => score !== null),
    least: dropRoundingError(scoreAssuming(0, now) - scoreAssuming(1, before)),
    most: dropRoundingError(scoreAssuming(1, now) - scoreAssuming(0, before)),
  };
}

/** The test's verdict on the scored cases, if the other cases cannot overturn it. */
function decideVerdict(
  scored: number[][],
  p: number,
  all: readonly ScoreChange[],
): Pick<TestResult, "verdict" | "reason" | "worstCaseP"> {
  const verdict = verdictOf(sum(groupMeans(scored)), p);
  if (verdict === "unclear") return { verdict };

  const scoreAgrees = (groups: number[][]): boolean => {
    const total = dropRoundingError(sum(groups.flat()));
    return verdict === "better" ? total > 0 : total < 0;
  };
  if (!scoreAgrees(scored)) return { verdict: "unclear", reason: "repeated-cases" };

  // A one-sided p only falls as a difference grows, so the least favourable end decides for all.
  const leastFavourable = groupByRequest(all, verdict === "better" ? "least" : "most");
  const differences = groupMeans(leastFavourable);
  const worstCaseP = signFlipTest(differences);
  const holds = verdictOf(sum(differences), worstCaseP) === verdict && scoreAgrees(leastFavourable);
  if (!holds) return { verdict: "unclear", reason: "missing-scores" };
  return all.every(({ isScored }) => isScored) ? { verdict } : { verdict, worstCaseP };
}

const dropRoundingError = (change: number): number => (Math.abs(change) < ROUNDING ? 0 : change);

/** The mean score of a case's repeats, where a run without a score counts as `missing`. */
const scoreAssuming = (missing: number, repeats: readonly ScoredResult[]): number =>
  mean(repeats.map(({ score }) => score ?? missing));

const groupMeans = (groups: number[][]): number[] =>
  groups.map((group) => dropRoundingError(mean(group)));

/** Cases with the same request may share one reply, so together they are one piece of evidence. */
function groupByRequest(changes: readonly ScoreChange[], end: "least" | "most"): number[][] {
  const groups = [...groupBy(changes, ({ requestKey }) => requestKey).values()];
  return groups.map((group) => group.map((change) => change[end]));
}
