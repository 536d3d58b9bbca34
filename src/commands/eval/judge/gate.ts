// The gate: a judge that is no better than chance gives no verdict.
import type { EvalReport, JudgeReport } from "../types.js";

export const isJudgeAtChance = ({ judge }: Pick<EvalReport, "judge">): boolean =>
  judge?.status === "at-chance";

/** The report with its judge, and without a verdict that such a judge cannot support. */
export function withJudge(report: EvalReport, judge: JudgeReport | undefined): EvalReport {
  if (!judge) return report;
  const { against } = report;
  if (!against || against.verdict === "unclear" || !isJudgeAtChance({ judge }))
    return { ...report, judge };
  return {
    ...report,
    judge,
    against: { ...against, verdict: "unclear", reason: "judge-at-chance" },
  };
}
