// Corrects verdicts for their number. Of twenty harmless changes, one would look clear by chance.
import type { Comparison, EvalReport } from "../types.js";
import { holmAdjusted, SIGNIFICANCE } from "../verdict/statistics.js";

/** The p that a verdict rests on. One that was withdrawn for another reason is no evidence. */
const evidenceOf = ({ reason, worstCaseP, p }: Comparison): number =>
  reason ? 1 : Math.max(p, worstCaseP ?? 0);

/** The reports, with `unclear` in place of each verdict that does not survive Holm's method. */
export function correctVerdicts(reports: readonly EvalReport[]): EvalReport[] {
  const comparisons = reports.flatMap(({ against }) => against ?? []);
  if (comparisons.length < 2) return [...reports];
  const adjusted = holmAdjusted(comparisons.map(evidenceOf));
  const adjustedOf = new Map(comparisons.map((one, index) => [one, adjusted[index] ?? 1]));

  function correct(against: Comparison): Comparison {
    const corrected = { comparisons: comparisons.length, p: adjustedOf.get(against) ?? 1 };
    if (against.verdict === "unclear" || corrected.p < SIGNIFICANCE)
      return { ...against, corrected };
    return { ...against, corrected, verdict: "unclear", reason: "many-comparisons" };
  }
  return reports.map((report) =>
    report.against ? { ...report, against: correct(report.against) } : report,
  );
}
