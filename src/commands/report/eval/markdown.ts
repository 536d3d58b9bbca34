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
const LONGEST_COMMENT = 30_000;
/** Room for the comment's last sentence. */
const LONGEST_ENDING = 100;
const LONGEST_QUOTE = 500;
const CUT_SHORT = "The rest does not fit in a comment. It is in the HTML and JSON reports.";

function quoteUpTo(longest: number, text: string): string {
  const line = truncateText(visibleExceptJoiners(printableLine(text)), longest);
  if (line.trim() === "") return "(empty)";
  if (!line.includes("|")) return codeSpan(line);
  // A "|" ends a table cell even between backticks, and parsers disagree on what "\|" means.
  return `<code>${line.replace(/[^\p{L}\p{N} ]/gu, (mark) => `&#${mark.codePointAt(0)};`)}</code>`;
}

const quote = (text: string): string => quoteUpTo(LONGEST_QUOTE, text);

const cellText = (cell: Cell): string => (typeof cell === "string" ? cell : quote(cell.quoted));

const renderRow = (cells: readonly Cell[]): string => `| ${cells.map(cellText).join(" | ")} |`;

function tableLines({ title, head, rows, labelColumns: labels, omitted }: TableExcerpt): string[] {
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
    const line = `${finding.passed ? "✓" : "✗"} ${quote(label)}`;
    return finding.reason === undefined ? line : `${line}<br>${quote(finding.reason)}`;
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
    `#### Case ${quote(one.id)}`,
    ...one.inputs.map(([label, text]) => `${label}: ${quote(text)}`),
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

export function renderEvalMarkdown(report: EvalReport): string {
  const paragraphs = [
    `## Eval of ${quote(report.prompt)}`,
    `**${headline(report, quote)}**`,
    detailSentences(report).join(" "),
    ...warningSentences(report, quote).map((sentence) => `> ${sentence}`),
  ];
  let comment = paragraphs.filter(Boolean).join("\n\n");
  for (const line of [...caseExcerpts(report), ...tableExcerpts(report)].flatMap(excerptLines)) {
    if (comment.length + line.length > LONGEST_COMMENT - LONGEST_ENDING)
      return `${comment}\n\n${CUT_SHORT}`;
    comment += `\n${line}`;
  }
  return `${comment}\n\n${callsSentence(report)}`;
}
