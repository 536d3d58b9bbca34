// Makes a report's tables as plain data, which the text, Markdown and HTML then lay out.
import type { Confusion, EvalReport, Measurement, Outcome } from "../../eval/types.js";
import { formatKnownCost } from "../cost.js";
import { choiceNamer } from "./cases.js";
import {
  formatCaseCount,
  formatCount,
  formatDuration,
  formatPercent,
  formatPercentRange,
  formatPoints,
} from "./numbers.js";
import { comparableRows, THIS_VERSION } from "./sentences.js";

/** A string is the report's own wording. What came from the user is `{ quoted }`. */
export type Cell = string | { readonly quoted: string };

export interface ReportTable {
  readonly title: readonly Cell[];
  readonly head: readonly Cell[];
  readonly rows: readonly (readonly Cell[])[];
  /** How many columns, from the left, hold names. The rest hold numbers. */
  readonly labelColumns: number;
}

/** A wider matrix fits neither a terminal nor a comment, and is nearly all zeros. */
export const MOST_CHOICES_IN_MATRIX = 8;
export const NO_FIGURE = "-";

const sidesOf = (report: EvalReport): Measurement[] =>
  report.against ? [report.against, report] : [report];

export const sideNames = ({ against }: EvalReport): Cell[] =>
  against ? [{ quoted: against.prompt }, THIS_VERSION] : [THIS_VERSION];

/** Each field's score, with the greatest loss first, and then the lowest score. */
export function fieldTables(report: EvalReport): ReportTable[] {
  const { against } = report;
  const otherScores = new Map(Object.entries(against?.fields ?? {}));
  const fields = Object.entries(report.fields).map(([name, score]) => {
    const other = otherScores.get(name);
    return { name, score, other, change: score - (other ?? score) };
  });
  if (fields.length === 0) return [];
  const rows = fields
    .sort((a, b) => a.change - b.change || a.score - b.score)
    .map(({ name, score, other, change }): Cell[] => {
      if (!against) return [{ quoted: name }, formatPercent(score)];
      if (other === undefined)
        return [{ quoted: name }, NO_FIGURE, formatPercent(score), NO_FIGURE];
      return [{ quoted: name }, formatPercent(other), formatPercent(score), formatPoints(change)];
    });
  const head = against ? ["Field", ...sideNames(report), "Change"] : ["Field", "Score"];
  return [{ title: ["Fields"], head, rows, labelColumns: 1 }];
}

function confusionTable({ field, choices, counts }: Confusion): ReportTable {
  const nameOf = choiceNamer(choices);
  const names = choices.map(
    (choice): Cell => (choice === null ? nameOf(choice) : { quoted: nameOf(choice) }),
  );
  const titled = (words: string): Cell[] =>
    field === "" ? [words] : [words, "for", { quoted: field }];
  if (choices.length <= MOST_CHOICES_IN_MATRIX) {
    const rows = counts.flatMap((row, expected) =>
      row.some((count) => count > 0) ? [[names[expected] ?? "", ...row.map(formatCount)]] : [],
    );
    return {
      title: titled("Choices"),
      head: ["Expected ↓ Got →", ...names],
      rows,
      labelColumns: 1,
    };
  }
  const mixUps = counts.flatMap((row, expected) =>
    row.flatMap((count, got) => (count > 0 && got !== expected ? [{ expected, got, count }] : [])),
  );
  const rows = mixUps
    .sort((a, b) => b.count - a.count)
    .map(({ expected, got, count }) => [
      names[expected] ?? "",
      names[got] ?? "",
      formatCount(count),
    ]);
  return { title: titled("Mix-ups"), head: ["Expected", "Got", "Count"], rows, labelColumns: 2 };
}

export const confusionTables = ({ confusion }: EvalReport): ReportTable[] =>
  confusion.map(confusionTable).filter(({ rows }) => rows.length > 0);

/** Outcomes, tokens and time, with a column for each version. */
export function totalsTable(report: EvalReport): ReportTable {
  const sides = sidesOf(report);
  const scored = comparableRows(report).length;
  // Two columns cover the same cases, or an outage on one side would read as fewer mistakes.
  const isPartial = report.against !== undefined && scored < report.cases;
  const rowsOf = (side: Measurement) => (isPartial ? comparableRows(report, side) : side.rows);
  const count = (outcome: Outcome) => (side: Measurement) =>
    formatCount(rowsOf(side).filter((result) => result.outcome === outcome).length);
  const row = (label: string, figure: (side: Measurement) => string): Cell[] => [
    label,
    ...sides.map(figure),
  ];
  const ifScored = (label: string, figure: (side: Measurement) => string): Cell[] =>
    row(label, (side) => (scored > 0 ? figure(side) : NO_FIGURE));
  const passInterval = (side: Measurement): string =>
    formatPercentRange(side === report.against ? report.against.passInterval : report.interval);
  const hasCost = sides.some(({ costPer1000Cases }) => costPer1000Cases != null);
  const rows = [
    ifScored("Score", ({ score }) => formatPercent(score)),
    ifScored("Pass rate", ({ passRate }) => formatPercent(passRate)),
    ifScored("Its 95% interval", passInterval),
    row("Passed", count("passed")),
    row("Wrong", count("wrong")),
    row("Unreadable", count("unreadable")),
    row("Failed", count("failed")),
    row("Tokens in", ({ usage }) => formatCount(usage.inputTokens)),
    row("Tokens out", ({ usage }) => formatCount(usage.outputTokens)),
    ...(hasCost
      ? [row("Cost of 1,000 cases", ({ costPer1000Cases }) => formatKnownCost(costPer1000Cases))]
      : []),
    row("Median time", ({ time }) => (time ? formatDuration(time.medianMs) : "not timed")),
    row("95th percentile", ({ time }) => (time ? formatDuration(time.p95Ms) : "not timed")),
  ];
  const title = isPartial
    ? `Totals of the ${formatCaseCount(scored)} with a score in both versions`
    : "Totals";
  return { title: [title], head: ["Figure", ...sideNames(report)], rows, labelColumns: 1 };
}
