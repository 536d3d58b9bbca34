// Makes the tables of each criterion's score, and of each choice's precision, recall and F1.
import { choiceScores } from "../../eval/metrics/choice-scores.js";
import { criterionKey } from "../../eval/metrics/criteria.js";
import type { Confusion, EvalReport } from "../../eval/types.js";
import { choiceNamer } from "./cases.js";
import { checkLabel } from "./findings.js";
import { formatCount, formatPercent, formatPoints } from "./numbers.js";
import { type Cell, NO_FIGURE, type ReportTable, sideNames } from "./tables.js";

const formatShare = (share: number | null | undefined): string =>
  typeof share === "number" ? formatPercent(share) : NO_FIGURE;

/** Criteria that cases share come first; among them the greatest loss, then the lowest score. */
export function criterionTables(report: EvalReport): ReportTable[] {
  const { against, criteria = [] } = report;
  if (criteria.length === 0) return [];
  const otherScores = new Map(against?.criteria?.map((one) => [criterionKey(one), one.score]));
  const rows = criteria
    .map((one) => {
      const other = otherScores.get(criterionKey(one));
      return { ...one, other, change: one.score - (other ?? one.score) };
    })
    .sort(
      (a, b) =>
        Number(b.cases > 1) - Number(a.cases > 1) || a.change - b.change || a.score - b.score,
    )
    .map((one): Cell[] => {
      const opening = [{ quoted: checkLabel(one) }, formatCount(one.cases)];
      if (!against) return [...opening, formatPercent(one.score)];
      const change = one.other === undefined ? NO_FIGURE : formatPoints(one.change);
      return [...opening, formatShare(one.other), formatPercent(one.score), change];
    });
  const scores = against ? [...sideNames(report), "Change"] : ["Score"];
  return [{ title: ["Criteria"], head: ["Criterion", "Cases", ...scores], rows, labelColumns: 1 }];
}

/** The scores come from the counts, which a stored report of any age has. The lowest F1 is first. */
function choiceTable(confusion: Confusion): ReportTable {
  const { field, choices } = confusion;
  const nameOf = choiceNamer(choices);
  const rows = choiceScores(confusion)
    .sort((a, b) => a.f1 - b.f1)
    .map(({ choice, cases, precision, recall, f1 }) => [
      { quoted: nameOf(choice) },
      formatCount(cases),
      ...[precision, recall, f1].map(formatShare),
    ]);
  const title = "Precision and recall";
  return {
    title: field === "" ? [title] : [title, "for", { quoted: field }],
    head: ["Choice", "Cases", "Precision", "Recall", "F1"],
    rows,
    labelColumns: 1,
  };
}

export const choiceTables = ({ confusion }: EvalReport): ReportTable[] =>
  confusion.map(choiceTable).filter(({ rows }) => rows.length > 0);
