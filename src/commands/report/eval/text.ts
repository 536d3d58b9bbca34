// Renders an eval's report for a terminal.

import { type Colors, printableLine } from "../../../project/printable.js";
import type { EvalReport } from "../../eval/types.js";
import { visibleExceptJoiners } from "../joiners.js";
import { caseExcerpts, type TableExcerpt, tableExcerpts, truncateText } from "./excerpts.js";
import { callsSentence, detailSentences, headline, warningSentences } from "./sentences.js";
import type { Cell } from "./tables.js";

const LONGEST_LABEL = 24;

const quote = (text: string): string => visibleExceptJoiners(printableLine(text));

const cellText = (cell: Cell): string => (typeof cell === "string" ? cell : quote(cell.quoted));

const columnLabel = (cell: Cell): string => truncateText(cellText(cell), LONGEST_LABEL);

/** One line for each row, in columns. */
function renderColumns(
  { head, rows, labelColumns: labels }: TableExcerpt,
  colors: Colors,
): string[] {
  const grid = [head.map(columnLabel), ...rows.map((row) => row.map(cellText))];
  const widths = head.map((_, column) => Math.max(...grid.map((row) => row[column]?.length ?? 0)));
  const aligned = (text: string, column: number): string =>
    column < labels ? text.padEnd(widths[column] ?? 0) : text.padStart(widths[column] ?? 0);
  const [first = "", ...rest] = grid.map((row) => row.map(aligned).join("  ").trimEnd());
  return [colors.dim(first), ...rest];
}

/** One line for each cell, since a case's texts are too long for columns. */
function renderRecords({ head, rows }: TableExcerpt, colors: Colors): string[] {
  const labels = head.map(columnLabel);
  const width = Math.max(...labels.map(({ length }) => length));
  return rows.flatMap((row, index) => [
    ...(index > 0 ? [""] : []),
    ...row.map(
      (cell, column) => `${colors.dim((labels[column] ?? "").padEnd(width))}  ${cellText(cell)}`,
    ),
  ]);
}

function renderSection(
  { title, omitted }: TableExcerpt,
  lines: readonly string[],
  colors: Colors,
): string {
  const body = omitted ? [...lines, "", omitted] : lines;
  return [
    colors.bold(title.map(cellText).join(" ")),
    ...body.map((line) => line && `  ${line}`),
  ].join("\n");
}

export function renderEvalText(report: EvalReport, colors: Colors): string {
  const paints = { better: colors.green, worse: colors.red, unclear: String };
  const paint = paints[report.against?.verdict ?? "unclear"];
  const opening = [
    colors.bold(paint(headline(report, quote))),
    ...detailSentences(report),
    ...warningSentences(report, quote).map((sentence) => colors.yellow(sentence)),
  ];
  return [
    opening.join("\n"),
    ...caseExcerpts(report).map((table) =>
      renderSection(table, renderRecords(table, colors), colors),
    ),
    ...tableExcerpts(report).map((table) =>
      renderSection(table, renderColumns(table, colors), colors),
    ),
    callsSentence(report),
  ].join("\n\n");
}
