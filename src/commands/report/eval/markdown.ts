// Renders an eval's report as a pull request's comment. Text from a prompt or a case is always
// written as code, so that it cannot become a link, an image or a mention.

import { printableLine } from "../../../project/printable.js";
import type { EvalReport } from "../../eval/types.js";
import { visibleExceptJoiners } from "../joiners.js";
import { codeSpan } from "../markdown-code.js";
import type { CaseDetails } from "./case-details.js";
import { truncateText } from "./cases.js";
import { caseExcerpts, type DetailsExcerpt, type TableExcerpt, tableExcerpts } from "./excerpts.js";
import type { ComparedCheck } from "./findings.js";
import { callsSentence, detailSentences, headline, warningSentences } from "./sentences.js";
import type { Cell } from "./tables.js";

/** GitHub refuses a comment of more than 65,536 characters, and two reports should fit in one. */
export const LONGEST_COMMENT = 30_000;
const LONGEST_QUOTE = 500;
const CUT_SHORT = "The rest does not fit in a comment. It is in the HTML and JSON reports.";

function quoteUpTo(longest: number, text: string): string {
  const line = truncateText(visibleExceptJoiners(printableLine(text)), longest);
  if (line.trim() === "") return "(empty)";
  if (!line.includes("|")) return codeSpan(line);
  // A "|" ends a table cell even between backticks, and parsers disagree on what "\|" means.
  return `<code>${line.replace(/[^\p{L}\p{N} ]/gu, (mark) => `&#${mark.codePointAt(0)};`)}</code>`;
}

export const quoteMarkdown = (text: string): string => quoteUpTo(LONGEST_QUOTE, text);

const cellText = (cell: Cell): string =>
  typeof cell === "string" ? cell : quoteMarkdown(cell.quoted);

const renderRow = (cells: readonly Cell[]): string => `| ${cells.map(cellText).join(" | ")} |`;

export function tableLines({
  title,
  head,
  rows,
  labelColumns: labels,
  omitted,
}: TableExcerpt): string[] {
  const rule = head.map((_, column) => (column < labels ? "---" : "--:"));
  const heading = `### ${title.map(cellText).join(" ")}`;
  const opening = `\n${heading}\n\n${renderRow(head)}\n${renderRow(rule)}`;
  return [opening, ...rows.map(renderRow), ...(omitted ? [`\n${omitted}`] : [])];
}

/** Prose keeps its line breaks. Code in a table's cell wraps, which a code block would not. */
const proseCell = (lines: readonly string[]): string =>
  lines.map((line) => (line.trim() === "" ? "" : quoteUpTo(Infinity, line))).join("<br>");

function checkRow({ label, findings }: ComparedCheck): string {
  const cells = findings.map((finding) => {
    if (!finding) return "";
    const line = `${finding.passed ? "✓" : "✗"} ${quoteMarkdown(label)}`;
    return finding.reason === undefined ? line : `${line}<br>${quoteMarkdown(finding.reason)}`;
  });
  return renderRow(cells);
}

/** A table with a column for each version. It is one piece, so that a cut never splits it. */
function caseBlock(one: CaseDetails, versions: readonly Cell[]): string {
  const table = [
    renderRow(versions),
    renderRow(versions.map(() => "---")),
    renderRow(one.answers.map(proseCell)),
    ...one.checks.map(checkRow),
  ];
  const paragraphs = [
    `#### Case ${quoteMarkdown(one.id)}`,
    ...one.inputs.map(([label, text]) => `${label}: ${quoteMarkdown(text)}`),
    table.join("\n"),
    one.moreChecks,
  ];
  return `\n${paragraphs.filter(Boolean).join("\n\n")}`;
}

/** Long answers get half of the comment at most, so that the scores below them still fit. */
function detailLines({ title, versions, cases, omitted }: DetailsExcerpt): string[] {
  const lines = [`\n### ${title.map(cellText).join(" ")}`];
  let length = 0;
  for (const one of cases) {
    const block = caseBlock(one, versions);
    length += block.length;
    if (length > LONGEST_COMMENT / 2) return [...lines, `\n${CUT_SHORT}`];
    lines.push(block);
  }
  return omitted ? [...lines, `\n${omitted}`] : lines;
}

const excerptLines = (excerpt: TableExcerpt | DetailsExcerpt): string[] =>
  "cases" in excerpt ? detailLines(excerpt) : tableLines(excerpt);

/** Joins as many of the lines as fit in `room` characters, and says so if that is not all. */
export function joinWithin(room: number, lines: readonly string[]): string {
  const ending = `\n\n${CUT_SHORT}`;
  let length = ending.length;
  const end = lines.findIndex((line) => {
    length += line.length + 1;
    return length > room;
  });
  return end < 0 ? lines.join("\n") : lines.slice(0, end).join("\n") + ending;
}

export function renderEvalMarkdown(report: EvalReport): string {
  return joinWithin(LONGEST_COMMENT, [...evalMarkdownLines(report), `\n${callsSentence(report)}`]);
}

/** The lines of a report, without its count of requests. It can be cut after any of them. */
export function evalMarkdownLines(report: EvalReport): string[] {
  const paragraphs = [
    `## Eval of ${quoteMarkdown(report.prompt)}`,
    `**${headline(report, quoteMarkdown)}**`,
    detailSentences(report).join(" "),
    ...warningSentences(report, quoteMarkdown).map((sentence) => `> ${sentence}`),
  ];
  const excerpts = [...caseExcerpts(report), ...tableExcerpts(report)];
  return [paragraphs.filter(Boolean).join("\n\n"), ...excerpts.flatMap(excerptLines)];
}
