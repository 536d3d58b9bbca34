// Renders an eval's report for a terminal.

import { type Colors, printableLine } from "../../../project/printable.js";
import type { EvalReport, Verdict } from "../../eval/types.js";
import { visibleExceptJoiners } from "../joiners.js";
import type { CaseDetails } from "./case-details.js";
import { truncateText } from "./cases.js";
import { caseExcerpts, type DetailsExcerpt, type TableExcerpt, tableExcerpts } from "./excerpts.js";
import { callsSentence, detailSentences, headline, warningSentences } from "./sentences.js";
import type { Cell } from "./tables.js";

const LONGEST_LABEL = 24;
const NAME_WIDTH = 60;
const LONGEST_REASON = 500;
/** With its label, a line of prose fits 100 columns. */
const PROSE_WIDTH = 72;

export const quoteText = (text: string): string => visibleExceptJoiners(printableLine(text));

const cellText = (cell: Cell): string => (typeof cell === "string" ? cell : quoteText(cell.quoted));

const columnLabel = (cell: Cell): string => truncateText(cellText(cell), LONGEST_LABEL);

/** Breaks a line at its spaces. A longer word, such as an address, stays whole. */
function wrapLine(line: string, width: number): string[] {
  if (line.length <= width) return [line];
  const pieces = line.match(new RegExp(`.{1,${width}}(?: +|$)|[^ ]+ *`, "gu")) ?? [];
  return pieces.map((piece) => piece.trimEnd());
}

/** One line for each row, in columns. */
function renderColumns(
  { head, rows, labelColumns: labels }: TableExcerpt,
  colors: Colors,
): string[] {
  // A long name, such as a judge's criterion, goes on below its row.
  const wrapRow = ([name = "", ...figures]: readonly Cell[]): string[][] =>
    wrapLine(cellText(name), NAME_WIDTH).map((line, index) =>
      index === 0 ? [line, ...figures.map(cellText)] : [`  ${line}`],
    );
  const grid = [head.map(columnLabel), ...rows.flatMap(wrapRow)];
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

/** The lines of one version's answer, and under them the checks that it failed. */
function answerLines({ answers, checks }: CaseDetails, version: number, colors: Colors): string[] {
  const prose = (answers[version] ?? []).flatMap((line) => wrapLine(quoteText(line), PROSE_WIDTH));
  const reasons = checks.flatMap(({ label, findings }) => {
    const { passed, reason } = findings[version] ?? { passed: true };
    if (passed && reason === undefined) return [];
    const wrapped = (text: string): string[] =>
      wrapLine(quoteText(truncateText(text, LONGEST_REASON)), PROSE_WIDTH - 4);
    const [first, ...rest] = wrapped(label);
    return [
      `${passed ? colors.green("✓") : colors.red("✗")} ${first}`,
      ...rest.map((line) => `  ${line}`),
      ...(reason === undefined ? [] : wrapped(reason).map((line) => `    ${line}`)),
    ];
  });
  return [...prose, ...reasons];
}

function renderDetails({ versions, cases }: DetailsExcerpt, colors: Colors): string[] {
  const names = versions.map(columnLabel);
  const labels = [
    "Input",
    ...names,
    ...cases.flatMap(({ inputs }) => inputs.map(([label]) => label)),
  ];
  const width = Math.max(...labels.map(({ length }) => length));
  const labelled = (label: string, lines: readonly string[]): string[] =>
    lines.map((line, index) => {
      const margin = index === 0 ? colors.dim(label.padEnd(width)) : " ".repeat(width);
      return `${margin}  ${line}`.trimEnd();
    });
  return cases.flatMap((one, index) => [
    ...(index > 0 ? [""] : []),
    ...labelled("Case", [quoteText(one.id)]),
    ...one.inputs.flatMap(([label, text]) =>
      labelled(label, wrapLine(quoteText(text), PROSE_WIDTH)),
    ),
    ...names.flatMap((name, version) => labelled(name, answerLines(one, version, colors))),
    ...(one.moreChecks ? labelled("", [one.moreChecks]) : []),
  ]);
}

function renderSection(
  { title, omitted }: TableExcerpt | DetailsExcerpt,
  lines: readonly string[],
  colors: Colors,
): string {
  const body = omitted ? [...lines, "", omitted] : lines;
  return [
    colors.bold(title.map(cellText).join(" ")),
    ...body.map((line) => line && `  ${line}`),
  ].join("\n");
}

export function renderTextTable(table: TableExcerpt, colors: Colors): string {
  return renderSection(table, renderColumns(table, colors), colors);
}

export function paintVerdict(text: string, verdict: Verdict, colors: Colors): string {
  const paints = { better: colors.green, worse: colors.red, unclear: String };
  return colors.bold(paints[verdict](text));
}

export function renderEvalText(report: EvalReport, colors: Colors): string {
  return [...evalTextBlocks(report, colors), callsSentence(report)].join("\n\n");
}

/** The paragraphs and tables of a report, without its count of requests. */
export function evalTextBlocks(report: EvalReport, colors: Colors): string[] {
  const opening = [
    paintVerdict(headline(report, quoteText), report.against?.verdict ?? "unclear", colors),
    ...detailSentences(report),
    ...warningSentences(report, quoteText).map((sentence) => colors.yellow(sentence)),
  ];
  return [
    opening.join("\n"),
    ...caseExcerpts(report).map((excerpt) => {
      const lines =
        "cases" in excerpt ? renderDetails(excerpt, colors) : renderRecords(excerpt, colors);
      return renderSection(excerpt, lines, colors);
    }),
    ...tableExcerpts(report).map((table) => renderTextTable(table, colors)),
  ];
}
