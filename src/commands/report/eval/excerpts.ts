// Picks the part of a report that fits a terminal or a comment: a few cases, and each table's top.
import { groupBy } from "../../../project/collections.js";
import type { EvalReport } from "../../eval/types.js";
import { distinguishable } from "../joiners.js";
import {
  type CasePair,
  casesByUrgency,
  formatAnswer,
  formatFields,
  missedFields,
  plainText,
} from "./cases.js";
import { formatCount } from "./numbers.js";
import { THIS_VERSION } from "./sentences.js";
import {
  type Cell,
  confusionTables,
  fieldTables,
  type ReportTable,
  totalsTable,
} from "./tables.js";

const MOST_CASES = 10;
const MOST_ROWS = 15;
const MOST_CONFUSION_TABLES = 5;
const LONGEST_VALUE = 200;

/** A table, and a sentence about the rows that were left out of it. */
export interface TableExcerpt extends ReportTable {
  readonly omitted?: string;
}

/** Truncates a text with an ellipsis, without splitting a surrogate pair. */
export function truncateText(text: string, longest: number = LONGEST_VALUE): string {
  if (text.length <= longest) return text;
  const splitsCharacter = (text.codePointAt(longest - 1) ?? 0) > 0xffff;
  return `${text.slice(0, splitsCharacter ? longest - 1 : longest)}…`;
}

const omittedNote = (shown: number, all: number): string | undefined =>
  all > shown ? `${formatCount(all - shown)} more are in the HTML and JSON reports.` : undefined;

const firstRows = (table: ReportTable): TableExcerpt => ({
  ...table,
  rows: table.rows.slice(0, MOST_ROWS),
  omitted: omittedNote(MOST_ROWS, table.rows.length),
});

/** A table of cases. With `otherName`, it shows the other version's answers too. */
function caseTable(title: string, pairs: readonly CasePair[], otherName?: string): TableExcerpt {
  const shown = pairs.slice(0, MOST_CASES);
  const inputKeys = (["input", "args"] as const).filter((key) =>
    shown.some(({ now }) => now[key] !== undefined),
  );
  const rows = shown.map(({ now, other }): Cell[] => {
    const fields = missedFields(now);
    const results = otherName !== undefined && other ? [other, now] : [now];
    const answers = results.map((result) => formatAnswer(result, fields));
    const inputs = inputKeys.map((key) => plainText(now[key] ?? ""));
    const compared = distinguishable([formatFields(now.expected, fields), ...answers]);
    return [String(now.id), ...inputs, ...compared].map((text) => ({ quoted: truncateText(text) }));
  });
  const head: Cell[] = [
    "Case",
    ...inputKeys.map((key) => (key === "input" ? "Input" : "Args")),
    "Expected",
    ...(otherName === undefined ? ["Got"] : [{ quoted: otherName }, THIS_VERSION]),
  ];
  return {
    title: [`${title} (${formatCount(pairs.length)})`],
    head,
    rows,
    labelColumns: head.length,
    omitted: omittedNote(MOST_CASES, pairs.length),
  };
}

/** The cases that got worse or, where none did, those that did not pass. */
export function caseExcerpts(report: EvalReport): TableExcerpt[] {
  const all = casesByUrgency(report);
  const worse = all.filter(({ change }) => change === "worse");
  if (worse.length > 0) return [caseTable("Cases that got worse", worse, report.against?.prompt)];
  const missed = all.filter(({ now }) => now.outcome === "wrong" || now.outcome === "unreadable");
  return missed.length > 0 ? [caseTable("Cases that did not pass", missed)] : [];
}

/** Why cases got no reply, each reason once. */
function failureTables({ rows, against }: EvalReport): ReportTable[] {
  const failed = [...(against?.rows ?? []), ...rows].filter(({ outcome }) => outcome === "failed");
  if (failed.length === 0) return [];
  const reasons = [...groupBy(failed, ({ error }) => error?.message ?? "")];
  const lines = reasons
    .sort(([, a], [, b]) => b.length - a.length)
    .map(([message, cases]) => [
      formatCount(cases.length),
      { quoted: String(cases[0]?.id) },
      { quoted: truncateText(message) },
    ]);
  return [
    { title: ["No reply"], head: ["Count", "First case", "Reason"], rows: lines, labelColumns: 3 },
  ];
}

/** The first rows of each table: failures, fields, confusion and totals. */
export function tableExcerpts(report: EvalReport): TableExcerpt[] {
  const confusion = confusionTables(report).slice(0, MOST_CONFUSION_TABLES);
  return [...failureTables(report), ...fieldTables(report), ...confusion, totalsTable(report)].map(
    firstRows,
  );
}
