// Finds the cases that the file answers and the winner does not. One is enough to keep the file.
import { valueToJsonText } from "../../value/write-json.js";
import type { CheckedCase } from "../eval/cases/check.js";
import type { ScoredResult } from "../eval/run/run-case.js";
import type { EvalSession } from "../eval/run/session.js";
import type { CaseResult, EvalReport } from "../eval/types.js";
import type { PromptCandidate } from "./candidates.js";

export type Regression = Pick<CaseResult, "id" | "error">;

export function caseSize({ input, args, info, chatHistory }: CheckedCase): number {
  return [input, args, info, chatHistory].map((value) => value && valueToJsonText(value)).join()
    .length;
}

export function longestCase(cases: readonly CheckedCase[]): CheckedCase {
  const sized = cases.map((one) => ({ one, size: caseSize(one) }));
  return sized.reduce((longest, next) => (next.size > longest.size ? next : longest)).one;
}

/** A failure of the file that a retry might cure does not excuse a permanent one of the winner. */
function isRegression(before: ScoredResult | undefined, after: ScoredResult): boolean {
  if (after.outcome !== "failed") return false;
  return before?.outcome !== "failed" || (before.score === null && after.score !== null);
}

export function findRegressions({ rows, against }: EvalReport): Regression[] {
  return rows.filter((row, index) => isRegression(against?.rows[index], row));
}

/** Runs one case from outside the test. The unchanged file is run only if the winner fails. */
export async function checkForRegression(
  one: CheckedCase,
  { current, winner }: Record<"current" | "winner", PromptCandidate>,
  session: EvalSession,
): Promise<Regression[]> {
  const after = (await session.run(winner, [one]))[0]?.[0];
  if (after?.outcome !== "failed") return [];
  const before = (await session.run(current, [one]))[0]?.[0];
  return isRegression(before, after) ? [{ id: one.id, error: after.error }] : [];
}
