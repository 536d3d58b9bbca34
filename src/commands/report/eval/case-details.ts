// Describes a case for a terminal or a comment: each version's answer as prose, and its reasons.
import { isRecord, type Json } from "../../../core/json.js";
import { describeCall } from "../../eval/score/calls.js";
import type { CaseResult } from "../../eval/types.js";
import { CASE_PARTS, casePartExcerpt } from "./case-data.js";
import {
  formatAnswer,
  formatValue,
  getField,
  missedFields,
  omittedNote,
  truncateText,
} from "./cases.js";
import { type ComparedCheck, comparedChecks } from "./findings.js";

const LONGEST_ANSWER = 1200;
const MOST_LINES = 20;
const MOST_CHECKS = 10;

export interface CaseDetails {
  readonly id: string;
  /** What the case gave to the prompt, each part with its label. */
  readonly inputs: readonly (readonly [label: string, text: string])[];
  /** The lines of each version's answer. */
  readonly answers: readonly (readonly string[])[];
  /** The checks that some version failed. */
  readonly checks: readonly ComparedCheck[];
  /** A sentence about the failed checks that were left out. */
  readonly moreChecks: string | undefined;
}

const asProse = (value: Json | undefined): string =>
  typeof value === "string" && value.trim() !== "" ? value.trim() : formatValue(value);

function answerText(result: CaseResult, fields: readonly string[]): string {
  const { got, error, toolCalls = [] } = result;
  if (error) return formatAnswer(result, fields);
  const lines = toolCalls.map((call) => `Called ${describeCall(call)}`);
  if (isRecord(got) && fields.length > 0)
    lines.push(...fields.map((name) => `${name}: ${asProse(getField(got, name))}`));
  else if (got !== null || lines.length === 0) lines.push(asProse(got));
  return lines.join("\n");
}

function firstLines(text: string): string[] {
  const lines = truncateText(text, LONGEST_ANSWER).split(/\r?\n/);
  return lines.length > MOST_LINES ? [...lines.slice(0, MOST_LINES), "…"] : lines;
}

/** `results` has the case in each version that is shown, with this version last. */
export function caseDetails(results: readonly CaseResult[]): CaseDetails {
  const now = results.at(-1) as CaseResult;
  const failed = comparedChecks(results).filter(({ findings }) =>
    findings.some((finding) => finding?.passed === false),
  );
  const isAboutWhole = failed.some(({ field }) => field === "");
  const fields = isAboutWhole ? [] : [...new Set(results.flatMap(missedFields))];
  const inputs = CASE_PARTS.flatMap(({ key, label }) => {
    const text = casePartExcerpt(now, key);
    return text === undefined ? [] : [[label, text] as const];
  });
  return {
    id: truncateText(String(now.id)),
    inputs,
    answers: results.map((result) => firstLines(answerText(result, fields))),
    checks: failed.slice(0, MOST_CHECKS),
    moreChecks: omittedNote(MOST_CHECKS, failed.length),
  };
}
