// Renders an eval's report as a pull request's comment. Text from a prompt or a case is always
// written as code, so that it cannot become a link, an image or a mention.

import { printableLine } from "../../../project/printable.js";
import type { EvalReport } from "../../eval/types.js";
import { visibleExceptJoiners } from "../joiners.js";
import { codeSpan } from "../markdown-code.js";
import { caseExcerpts, type TableExcerpt, tableExcerpts, truncateText } from "./excerpts.js";
import { callsSentence, detailSentences, headline, warningSentences } from "./sentences.js";
import type { Cell } from "./tables.js";

/** GitHub refuses a comment of more than 65,536 characters, and two reports should fit in one. */
const LONGEST_COMMENT = 30_000;
/** Room for the comment's last sentence. */
const LONGEST_ENDING = 100;
const LONGEST_QUOTE = 500;
const CUT_SHORT = "The rest does not fit in a comment. It is in the HTML and JSON reports.";

function quote(text: string): string {
  const line = truncateText(visibleExceptJoiners(printableLine(text)), LONGEST_QUOTE);
  if (line.trim() === "") return "(empty)";
  if (!line.includes("|")) return codeSpan(line);
  // A "|" ends a table cell even between backticks, and parsers disagree on what "\|" means.
  return `<code>${line.replace(/[^\p{L}\p{N} ]/gu, (mark) => `&#${mark.codePointAt(0)};`)}</code>`;
}

const cellText = (cell: Cell): string => (typeof cell === "string" ? cell : quote(cell.quoted));

const renderRow = (cells: readonly Cell[]): string => `| ${cells.map(cellText).join(" | ")} |`;

function tableLines({ title, head, rows, labelColumns: labels, omitted }: TableExcerpt): string[] {
  const rule = head.map((_, column) => (column < labels ? "---" : "--:"));
  const heading = `### ${title.map(cellText).join(" ")}`;
  const opening = `\n${heading}\n\n${renderRow(head)}\n${renderRow(rule)}`;
  return [opening, ...rows.map(renderRow), ...(omitted ? [`\n${omitted}`] : [])];
}

export function renderEvalMarkdown(report: EvalReport): string {
  const paragraphs = [
    `## Eval of ${quote(report.prompt)}`,
    `**${headline(report, quote)}**`,
    detailSentences(report).join(" "),
    ...warningSentences(report, quote).map((sentence) => `> ${sentence}`),
  ];
  let comment = paragraphs.filter(Boolean).join("\n\n");
  for (const line of [...caseExcerpts(report), ...tableExcerpts(report)].flatMap(tableLines)) {
    if (comment.length + line.length > LONGEST_COMMENT - LONGEST_ENDING)
      return `${comment}\n\n${CUT_SHORT}`;
    comment += `\n${line}`;
  }
  return `${comment}\n\n${callsSentence(report)}`;
}
