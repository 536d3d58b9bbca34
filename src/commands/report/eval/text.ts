// Renders an eval's report for a terminal.

import { type Colors, printableLine } from "../../../project/printable.js";
import type { EvalReport } from "../../eval/types.js";
import { visibleExceptJoiners } from "../joiners.js";
import { caseExcerpts, clipped, type Excerpt, tableExcerpts } from "./digest.js";
import { callsSentence, details, headline, warnings } from "./sentences.js";
import type { Cell } from "./tables.js";

const LONGEST_LABEL = 24;

const quote = (text: string): string => visibleExceptJoiners(printableLine(text));

const textOf = (cell: Cell): string => (typeof cell === "string" ? cell : quote(cell.quoted));

const labelOf = (cell: Cell): string => clipped(textOf(cell), LONGEST_LABEL);

/** One line for each row, in columns. */
function columns({ head, rows, labels }: Excerpt, colors: Colors): string[] {
  const grid = [head.map(labelOf), ...rows.map((row) => row.map(textOf))];
  const widths = head.map((_, column) => Math.max(...grid.map((row) => row[column]?.length ?? 0)));
  const aligned = (text: string, column: number): string =>
    column < labels ? text.padEnd(widths[column] ?? 0) : text.padStart(widths[column] ?? 0);
  const [first = "", ...rest] = grid.map((row) => row.map(aligned).join("  ").trimEnd());
  return [colors.dim(first), ...rest];
}

/** One line for each cell, since a case's texts are too long for columns. */
function records({ head, rows }: Excerpt, colors: Colors): string[] {
  const labels = head.map(labelOf);
  const width = Math.max(...labels.map(({ length }) => length));
  return rows.flatMap((row, index) => [
    ...(index > 0 ? [""] : []),
    ...row.map(
      (cell, column) => `${colors.dim((labels[column] ?? "").padEnd(width))}  ${textOf(cell)}`,
    ),
  ]);
}

function section({ title, omitted }: Excerpt, lines: readonly string[], colors: Colors): string {
  const body = omitted ? [...lines, "", omitted] : lines;
  return [
    colors.bold(title.map(textOf).join(" ")),
    ...body.map((line) => line && `  ${line}`),
  ].join("\n");
}

export function textReport(report: EvalReport, colors: Colors): string {
  const paints = { better: colors.green, worse: colors.red, unclear: String };
  const paint = paints[report.against?.verdict ?? "unclear"];
  const opening = [
    colors.bold(paint(headline(report, quote))),
    ...details(report),
    ...warnings(report, quote).map((sentence) => colors.yellow(sentence)),
  ];
  return [
    opening.join("\n"),
    ...caseExcerpts(report).map((table) => section(table, records(table, colors), colors)),
    ...tableExcerpts(report).map((table) => section(table, columns(table, colors), colors)),
    callsSentence(report),
  ].join("\n\n");
}
