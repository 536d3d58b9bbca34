// Lines up the checks of a case in each version, with their reasons.
import { criterionKey } from "../../eval/metrics/criteria.js";
import type { CaseResult, CheckResult } from "../../eval/types.js";

/** How one version did on one check. */
export interface Finding {
  readonly passed: boolean;
  readonly reason?: string;
}

/** One check in all versions. */
export interface ComparedCheck extends Pick<CheckResult, "field" | "criterion"> {
  readonly label: string;
  /** One for each version; `undefined` where the check was not made. */
  readonly findings: readonly (Finding | undefined)[];
}

/** `summary: has at most 80 words` */
export function checkLabel({ field, criterion }: Pick<CheckResult, "field" | "criterion">): string {
  if (criterion === undefined) return field || "result";
  return field === "" ? criterion : `${field}: ${criterion}`;
}

/** Whether an expected value and an answer, side by side, would not show why a case failed. */
export function needsReasons({ checks = [], reason, expected, got }: CaseResult): boolean {
  const isFreeText = expected === null && typeof got === "string";
  const hasCriteria = checks.some(({ criterion }) => criterion !== undefined);
  return hasCriteria || reason !== undefined || isFreeText;
}

function findingOf(result: CaseResult, check: CheckResult): Finding | undefined {
  if (result.error) return undefined;
  const key = criterionKey(check);
  const same = (result.checks ?? []).filter((one) => criterionKey(one) === key);
  const found = same.find(({ score }) => score < 1) ?? same[0];
  if (found) return { passed: found.score === 1, reason: found.reason };
  // A report lists a plain value only where it was not met.
  return check.criterion === undefined ? { passed: true } : undefined;
}

/** The checks of a case, and last the reason that `score()` gave. */
export function comparedChecks(results: readonly CaseResult[]): ComparedCheck[] {
  const all = results.flatMap(({ checks = [] }) => checks);
  const distinct = new Map(all.map((check) => [criterionKey(check), check]));
  const compared = [...distinct.values()].map(
    (check): ComparedCheck => ({
      field: check.field,
      criterion: check.criterion,
      label: checkLabel(check),
      findings: results.map((result) => findingOf(result, check)),
    }),
  );
  if (results.every(({ reason }) => reason === undefined)) return compared;
  const findings = results.map(({ error, outcome, reason }) =>
    error ? undefined : { passed: outcome === "passed", reason },
  );
  return [...compared, { field: "", criterion: "score()", label: "score()", findings }];
}
