// The score of each criterion, over a case's repeats and over all cases.
import { withoutUndefined } from "../../../core/json.js";
import { groupBy } from "../../../project/collections.js";
import type { CaseResult, CheckResult, CriterionScore } from "../types.js";
import { mean } from "../verdict/statistics.js";

type Checked = Pick<CaseResult, "checks">;

/** Equal for the same criterion on the same field. */
export const criterionKey = ({ field, criterion }: Omit<CheckResult, "score">): string =>
  JSON.stringify([field, criterion]);

/** A criterion that both a case and `.expect` name is counted once for that case. */
function groupByCriterion(results: readonly Checked[]): Map<string, CheckResult[]> {
  const criteria = results.flatMap(({ checks = [] }) => {
    const named = checks.filter(({ criterion }) => criterion !== undefined);
    return [...groupBy(named, criterionKey).values()].map((same) => ({
      ...(same[0] as CheckResult),
      score: meanScore(same),
    }));
  });
  return groupBy(criteria, criterionKey);
}

const meanScore = (checks: readonly CheckResult[]): number =>
  mean(checks.map(({ score }) => score));

/** The worst repeat's checks, in which each criterion has its mean score over all repeats. */
export function checksOfRepeats(worst: Checked, repeats: readonly Checked[]): Checked["checks"] {
  if (repeats.length === 1) return worst.checks;
  const groups = groupByCriterion(repeats);
  return worst.checks?.map((check) => {
    const group = groups.get(criterionKey(check));
    if (!group) return check;
    const { reason } = [check, ...group].find(({ score }) => score < 1) ?? check;
    return withoutUndefined({ ...check, score: meanScore(group), reason });
  });
}

/** In the order in which the cases first name them. */
export function criterionScores(rows: readonly Checked[]): CriterionScore[] | undefined {
  const scores = [...groupByCriterion(rows).values()].map((checks) => {
    const { field, criterion = "" } = checks[0] as CheckResult;
    return { field, criterion, score: meanScore(checks), cases: checks.length };
  });
  return scores.length > 0 ? scores : undefined;
}
