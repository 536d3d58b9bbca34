// Renders a report of many prompts for a terminal.
import type { Colors } from "../../../project/printable.js";
import type { SuiteReport } from "../../eval/suite/types.js";
import { evalTextBlocks, paintVerdict, quoteText, renderTextTable } from "../eval/text.js";
import {
  correctionSentences,
  errorTable,
  overallVerdict,
  promptsToDetail,
  skippedSentences,
  suiteCallsSentence,
  suiteHeadline,
  suiteWarnings,
  summaryTable,
} from "./summary.js";

const MOST_SKIPPED_NAMES = 8;

export function renderSuiteText(suite: SuiteReport, colors: Colors): string {
  const detailed = promptsToDetail(suite);
  const others = suite.prompts.filter((report) => !detailed.includes(report));
  const headline = paintVerdict(suiteHeadline(suite), overallVerdict(suite), colors);
  const tables = [summaryTable(suite), errorTable(suite)].filter(({ rows }) => rows.length > 0);
  const blocks = [
    [headline, ...correctionSentences(suite)].join("\n"),
    ...tables.map((table) => renderTextTable(table, colors)),
    suiteWarnings(others, quoteText)
      .map((sentence) => colors.yellow(sentence))
      .join("\n"),
    ...detailed.flatMap((report) => [
      colors.bold(`── ${quoteText(report.prompt)} ──`),
      ...evalTextBlocks(report, colors),
    ]),
    [...skippedSentences(suite, quoteText, MOST_SKIPPED_NAMES), suiteCallsSentence(suite)].join(
      "\n",
    ),
  ];
  return blocks.filter(Boolean).join("\n\n");
}
