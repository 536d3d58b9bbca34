// Finds the cases that the file answers and the winner does not. One is enough to keep the file.
import { writeJson } from "../../value/write-json.js";
import type { ReadyCase } from "../eval/prepare.js";
import type { Scored } from "../eval/run-case.js";
import type { Session } from "../eval/session.js";
import type { CaseResult, EvalReport } from "../eval/types.js";
import type { Candidate } from "./candidates.js";

export type Regression = Pick<CaseResult, "id" | "error">;

export const sizeOf = ({ input, args }: ReadyCase): number =>
  [input, args].map((value) => value && writeJson(value)).join().length;

export function longestOf(cases: readonly ReadyCase[]): ReadyCase {
  const sized = cases.map((one) => ({ one, size: sizeOf(one) }));
  return sized.reduce((longest, next) => (next.size > longest.size ? next : longest)).one;
}

/** A failure of the file that a retry might cure does not excuse a permanent one of the winner. */
function isRegression(before: Scored | undefined, after: Scored): boolean {
  if (after.outcome !== "failed") return false;
  return before?.outcome !== "failed" || (before.score === null && after.score !== null);
}

export function regressionsIn({ rows, against }: EvalReport): Regression[] {
  return rows.filter((row, index) => isRegression(against?.rows[index], row));
}

/** Runs one case that the test does not have. The file is asked only if the winner fails. */
export async function regressionsOn(
  one: ReadyCase,
  { current, winner }: Record<"current" | "winner", Candidate>,
  session: Session,
): Promise<Regression[]> {
  const after = (await session.run(winner, [one]))[0]?.[0];
  if (after?.outcome !== "failed") return [];
  const before = (await session.run(current, [one]))[0]?.[0];
  return isRegression(before, after) ? [{ id: one.id, error: after.error }] : [];
}
