// Renders a report of many prompts as one comment on a pull request.
import type { SuiteReport } from "../../eval/suite/types.js";
import { omittedNote } from "../eval/cases.js";
import {
  evalMarkdownLines,
  joinWithin,
  LONGEST_COMMENT,
  quoteMarkdown,
  tableLines,
} from "../eval/markdown.js";
import type { ReportTable } from "../eval/tables.js";
import {
  correctionSentences,
  errorTable,
  promptsToDetail,
  skippedSentences,
  suiteCallsSentence,
  suiteHeadline,
  suiteWarnings,
  summaryTable,
} from "./summary.js";

// These leave room in the comment for the prompts that got worse.
const MOST_SUMMARY_ROWS = 60;
const MOST_ERRORS = 10;
const MOST_WARNINGS = 10;
const MOST_SKIPPED_NAMES = 8;

/** A prompt's verdict and its first case. */
const SHORTEST_SECTION = 1500;
const ROOM_FOR_BREAKS = 200;

function firstRows(table: ReportTable, most: number): string[] {
  const { rows } = table;
  if (rows.length === 0) return [];
  return tableLines({
    ...table,
    rows: rows.slice(0, most),
    omitted: omittedNote(most, rows.length),
  });
}

const paragraph = (text: string | undefined): string[] => (text ? [`\n${text}`] : []);

export function renderSuiteMarkdown(suite: SuiteReport): string {
  const detailed = promptsToDetail(suite);
  const others = suite.prompts.filter((report) => !detailed.includes(report));
  const warnings = suiteWarnings(others, quoteMarkdown);
  const lines = [
    "## Eval",
    ...paragraph(`**${suiteHeadline(suite)}**`),
    ...paragraph(correctionSentences(suite).join(" ")),
    ...firstRows(summaryTable(suite), MOST_SUMMARY_ROWS),
    ...firstRows(errorTable(suite), MOST_ERRORS),
    ...warnings.slice(0, MOST_WARNINGS).flatMap((sentence) => paragraph(`> ${sentence}`)),
    ...paragraph(omittedNote(MOST_WARNINGS, warnings.length)),
    ...skippedSentences(suite, quoteMarkdown, MOST_SKIPPED_NAMES).flatMap(paragraph),
    ...paragraph(suiteCallsSentence(suite)),
  ];
  const summary = joinWithin(LONGEST_COMMENT / 2, lines);
  // The prompts share the room that is left, so that a long one cannot push out the rest.
  const room = LONGEST_COMMENT - summary.length - ROOM_FOR_BREAKS;
  const share = Math.max(room / detailed.length, SHORTEST_SECTION);
  const sections = detailed.map((report) => `\n${joinWithin(share, evalMarkdownLines(report))}`);
  return joinWithin(LONGEST_COMMENT, [summary, ...sections]);
}
