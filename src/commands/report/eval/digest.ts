// The part of a report that fits a terminal or a comment: a few cases, and the top of each table.
import groupBy from "lodash-es/groupBy.js";
import type { EvalReport } from "../../eval/types.js";
import { distinguishable } from "../joiners.js";
import { answerOf, casesByUrgency, excerpt, missedFields, plainText } from "./cases.js";
import { whole } from "./figures.js";
import { type Cell, confusionTables, fieldTables, type Table, totalsTable } from "./tables.js";

const MOST_CASES = 10;
const MOST_ROWS = 15;
const MOST_CONFUSION_TABLES = 5;
const LONGEST_VALUE = 200;

/** A table, and a sentence about the rows that were left out of it. */
export interface Excerpt extends Table {
  readonly omitted?: string;
}

export function clipped(text: string, longest: number = LONGEST_VALUE): string {
  if (text.length <= longest) return text;
  const splitsCharacter = (text.codePointAt(longest - 1) ?? 0) > 0xffff;
  return `${text.slice(0, splitsCharacter ? longest - 1 : longest)}…`;
}

const moreThan = (shown: number, all: number): string | undefined =>
  all > shown ? `${whole(all - shown)} more are in the HTML and JSON reports.` : undefined;

const topOf = (table: Table): Excerpt => ({
  ...table,
  rows: table.rows.slice(0, MOST_ROWS),
  omitted: moreThan(MOST_ROWS, table.rows.length),
});

/** The cases that got worse or, where none did, those that did not pass. */
export function caseExcerpts(report: EvalReport): Excerpt[] {
  const all = casesByUrgency(report);
  const worse = all.filter(({ change }) => change === "worse");
  const missed = all.filter(({ now }) => now.outcome === "wrong" || now.outcome === "unreadable");
  const other = worse.length > 0 ? report.against : undefined;
  const pairs = other ? worse : missed;
  if (pairs.length === 0) return [];

  const shown = pairs.slice(0, MOST_CASES);
  const given = (["input", "args"] as const).filter((key) =>
    shown.some(({ now }) => now[key] !== undefined),
  );
  const rows = shown.map(({ now, other: before }): Cell[] => {
    const fields = missedFields(now);
    const answers = (other && before ? [before, now] : [now]).map((result) =>
      answerOf(result, fields),
    );
    const sent = given.map((key) => plainText(now[key] ?? ""));
    const compared = distinguishable([excerpt(now.expected, fields), ...answers]);
    const texts = [String(now.id), ...sent, ...compared];
    return texts.map((text) => ({ quoted: clipped(text) }));
  });
  const head: Cell[] = [
    "Case",
    ...given.map((key) => (key === "input" ? "Input" : "Args")),
    "Expected",
  ];
  if (other) head.push({ quoted: other.prompt }, "This version");
  else head.push("Got");
  const title = `Cases that ${other ? "got worse" : "did not pass"} (${whole(pairs.length)})`;
  return [
    {
      title: [title],
      head,
      rows,
      labels: head.length,
      omitted: moreThan(MOST_CASES, pairs.length),
    },
  ];
}

/** Why cases got no reply, each reason once. */
function failureTables({ rows, against }: EvalReport): Table[] {
  const failed = [...(against?.rows ?? []), ...rows].filter(({ outcome }) => outcome === "failed");
  if (failed.length === 0) return [];
  const reasons = Object.entries(groupBy(failed, ({ error }) => error?.message ?? ""));
  const lines = reasons
    .sort(([, a], [, b]) => b.length - a.length)
    .map(([message, cases]) => [
      whole(cases.length),
      { quoted: String(cases[0]?.id) },
      { quoted: clipped(message) },
    ]);
  return [{ title: ["No reply"], head: ["Count", "First case", "Reason"], rows: lines, labels: 3 }];
}

export function tableExcerpts(report: EvalReport): Excerpt[] {
  const confusion = confusionTables(report).slice(0, MOST_CONFUSION_TABLES);
  return [...failureTables(report), ...fieldTables(report), ...confusion, totalsTable(report)].map(
    topOf,
  );
}
