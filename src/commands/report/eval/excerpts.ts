// Picks the part of a report that fits a terminal or a comment: a few cases, and each table's top.

import { groupBy } from "../../../project/collections.js";
import type { EvalReport } from "../../eval/types.js";
import { distinguishable } from "../joiners.js";
import { CASE_PARTS, casePartExcerpt } from "./case-data.js";
import { type CaseDetails, caseDetails } from "./case-details.js";
import {
  type CasePair,
  casesByUrgency,
  formatAnswer,
  formatFields,
  missedFields,
  omittedNote,
  truncateText,
} from "./cases.js";
import { disagreementTables } from "./disagreements.js";
import { needsReasons } from "./findings.js";
import { formatCount } from "./numbers.js";
import { choiceTables, criterionTables } from "./score-tables.js";
import { THIS_VERSION } from "./sentences.js";
import {
  type Cell,
  confusionTables,
  fieldTables,
  type ReportTable,
  totalsTable,
} from "./tables.js";

const MOST_CASES = 10;
const MOST_DISAGREEMENTS = 5;
const MOST_ROWS = 15;
const MOST_CONFUSION_TABLES = 5;

/** A table, and a sentence about the rows that were left out of it. */
export interface TableExcerpt extends ReportTable {
  readonly omitted?: string;
}

/** Cases whose answers and reasons need more room than a table's row. */
export interface DetailsExcerpt extends Pick<TableExcerpt, "title" | "omitted"> {
  /** The names of the versions, with this one last. */
  readonly versions: readonly Cell[];
  readonly cases: readonly CaseDetails[];
}

const firstRows = (table: ReportTable): TableExcerpt => ({
  ...table,
  rows: table.rows.slice(0, MOST_ROWS),
  omitted: omittedNote(MOST_ROWS, table.rows.length),
});

/** A table of cases. With `otherName`, it shows the other version's answers too. */
function caseTable(title: string, pairs: readonly CasePair[], otherName?: string): TableExcerpt {
  const shown = pairs.slice(0, MOST_CASES);
  const parts = CASE_PARTS.filter(({ key }) => shown.some(({ now }) => now[key] !== undefined));
  const rows = shown.map(({ now, other }): Cell[] => {
    const fields = missedFields(now);
    const results = otherName !== undefined && other ? [other, now] : [now];
    const answers = results.map((result) => formatAnswer(result, fields));
    const inputs = parts.map(({ key }) => casePartExcerpt(now, key) ?? "");
    const compared = distinguishable([formatFields(now.expected, fields), ...answers]);
    return [String(now.id), ...inputs, ...compared].map((text) => ({ quoted: truncateText(text) }));
  });
  const head: Cell[] = [
    "Case",
    ...parts.map(({ label }) => label),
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

function caseExcerpt(
  title: string,
  pairs: readonly CasePair[],
  otherName?: string,
): TableExcerpt | DetailsExcerpt {
  const shown = pairs
    .slice(0, MOST_CASES)
    .map(({ now, other }) => (otherName !== undefined && other ? [other, now] : [now]));
  if (!shown.flat().some(needsReasons)) return caseTable(title, pairs, otherName);
  return {
    title: [`${title} (${formatCount(pairs.length)})`],
    versions: otherName === undefined ? ["Got"] : [{ quoted: otherName }, THIS_VERSION],
    cases: shown.map(caseDetails),
    omitted: omittedNote(MOST_CASES, pairs.length),
  };
}

/** The cases that got worse or, where none did, those that did not pass. */
function missedCaseExcerpts(report: EvalReport): (TableExcerpt | DetailsExcerpt)[] {
  const all = casesByUrgency(report);
  const worse = all.filter(({ change }) => change === "worse");
  if (worse.length > 0) return [caseExcerpt("Cases that got worse", worse, report.against?.prompt)];
  const missed = all.filter(({ now }) => now.outcome === "wrong" || now.outcome === "unreadable");
  return missed.length > 0 ? [caseExcerpt("Cases that did not pass", missed)] : [];
}

/** The first cases that went wrong, and the first labels that the judge disagrees with. */
export function caseExcerpts(report: EvalReport): (TableExcerpt | DetailsExcerpt)[] {
  const disagreements = disagreementTables(report, truncateText).map((table) => ({
    ...table,
    rows: table.rows.slice(0, MOST_DISAGREEMENTS),
    omitted: omittedNote(MOST_DISAGREEMENTS, table.rows.length),
  }));
  return [...missedCaseExcerpts(report), ...disagreements];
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
  const title = failed.every(({ got }) => got === null) ? "No reply" : "Failed cases";
  return [
    { title: [title], head: ["Count", "First case", "Reason"], rows: lines, labelColumns: 3 },
  ];
}

/** The first rows of each table: failures, criteria, fields, choices and totals. */
export function tableExcerpts(report: EvalReport): TableExcerpt[] {
  const confusion = confusionTables(report).slice(0, MOST_CONFUSION_TABLES);
  const choices = choiceTables(report).slice(0, MOST_CONFUSION_TABLES);
  return [
    ...failureTables(report),
    ...criterionTables(report),
    ...fieldTables(report),
    ...confusion,
    ...choices,
    totalsTable(report),
  ].map(firstRows);
}
