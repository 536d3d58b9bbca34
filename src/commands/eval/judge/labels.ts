// Reads the labels that a judge is tested on, from a file or from code.

import {
  type ErrorHandler,
  fail,
  PromptError,
  tryOrReport,
  withErrorOrigin,
} from "../../../core/errors.js";
import { excerpt, isRecord } from "../../../core/json.js";
import { displayPath } from "../../../loader/disk/read.js";
import type { ProjectPrompt } from "../../../project/project.js";
import type { Draft } from "../../../render/draft.js";
import { fromCode } from "../../../value/from-code.js";
import { child, stringOf } from "../../../value/value.js";
import { valueToJsonText } from "../../../value/write-json.js";
import type { ParsedCase } from "../cases/case.js";
import { caseFromCode } from "../cases/from-code.js";
import { type ReadCasesOptions, readCases } from "../cases/index.js";
import type { Label } from "../types.js";
import { readLabel } from "./label.js";

/** Each label is a call to the judge, and far fewer measure it closely enough. */
const MAX_LABELS = 100_000;
const MAX_ERRORS = 1000;

export interface ParsedLabel extends Pick<ParsedCase, "id" | "at"> {
  readonly criterion: string;
  /** The judge's input as JSON text, which takes far less memory than its parsed form. */
  readonly question: string;
  readonly pass: boolean;
}

/** Reads a file of labels. An invalid label is reported and left out; an unreadable file throws. */
export function readLabels(
  path: string,
  options: ReadCasesOptions,
  report: ErrorHandler,
): ParsedLabel[] {
  let errors = 0;
  const reportFirst: ErrorHandler = (error) => {
    if (++errors <= MAX_ERRORS) report(error);
  };
  if (/\.(?:csv|tsv|tab|txt)$/i.test(path))
    fail(
      "invalid-value",
      `${displayPath(options.disk.resolve(path), options.disk)} is a sheet, which cannot hold labels.`,
      "Write them as JSON Lines, in a .jsonl file.",
    );
  const cases = readCases(path, { ...options, onlyLabels: true }, reportFirst);
  return distinctLabels(cases, reportFirst);
}

/** Reads the file that a prompt's `.labels` names, if it names one. Every problem is reported. */
export function readPromptLabels(
  prompt: ProjectPrompt,
  options: ReadCasesOptions,
  report: ErrorHandler,
): ParsedLabel[] {
  const read = (): ParsedLabel[] => {
    const path = prompt.labelsFile();
    return path === undefined ? [] : readLabels(path, options, report);
  };
  return tryOrReport(report, () => withErrorOrigin(prompt.labels?.origin, read)) ?? [];
}

/** Reads the labels that `evaluate()` was given as a list. */
export function labelsFromCode(
  labels: readonly Label[],
  draft: Draft,
  report: ErrorHandler,
): ParsedLabel[] {
  const { limits } = draft.settings;
  const read = (label: Label, position: number): ParsedCase => {
    const { v, criterion, value, pass, expect: _, ...testCase } = Object(label) as Label;
    const { id = position } = testCase;
    const values = () => caseFromCode(testCase, position, { draft, unusedKeys: new Set() });
    try {
      const row = fromCode({ v, criterion, value, pass }, { name: "label", as: "sealed", limits });
      return { id, ...readLabel(row, values, limits) };
    } catch (cause) {
      if (!(cause instanceof PromptError)) throw cause;
      const problem = `Label ${JSON.stringify(id)}:`;
      throw new PromptError({ code: cause.code, problem, fix: cause.message, cause });
    }
  };
  const cases = labels.flatMap(
    (one, index) => tryOrReport(report, () => read(one, index + 1)) ?? [],
  );
  return distinctLabels(cases, report);
}

/** The judge answers a question once, so copies of a label are no further evidence. */
function distinctLabels(cases: Iterable<ParsedCase>, report: ErrorHandler): ParsedLabel[] {
  const byQuestion = new Map<string, ParsedLabel>();
  for (const { id, at, input, expect } of cases) {
    const criterion = stringOf(child(input, "criterion"));
    if (!input || criterion === undefined || !isRecord(expect))
      fail("invalid-case", `The row ${excerpt(id)} is not a label.`, "Write labels as JSON Lines.");
    const label = {
      id,
      at,
      criterion,
      question: valueToJsonText(input),
      pass: expect.pass === true,
    };
    const earlier = byQuestion.get(label.question);
    if (!earlier) byQuestion.set(label.question, label);
    else if (earlier.pass !== label.pass) report(contradiction(label, earlier));
    if (byQuestion.size > MAX_LABELS)
      fail(
        "limit-exceeded",
        `There are more than ${MAX_LABELS.toLocaleString("en")} labels.`,
        "Keep a sample of them; a few hundred are enough.",
      );
  }
  return [...byQuestion.values()];
}

function contradiction({ id, at }: ParsedLabel, earlier: ParsedLabel): PromptError {
  const other = earlier.at
    ? `the label on line ${earlier.at.line}`
    : `label ${excerpt(earlier.id)}`;
  return new PromptError({
    code: "invalid-case",
    problem: `Label ${excerpt(id)} has the same criterion, data and value as ${other}, but the other decision.`,
    fix: "Remove the one that is wrong.",
    at,
  });
}
