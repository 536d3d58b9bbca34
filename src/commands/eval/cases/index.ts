// Reads cases from a file, or from a prompt's own `.cases` and `.samples`.
import { type ErrorHandler, fail, tryOrReport, withErrorOrigin } from "../../../core/errors.js";
import { excerpt, type Json } from "../../../core/json.js";
import { locate, type SourceLocation } from "../../../core/source.js";
import { displayPath } from "../../../loader/disk/read.js";
import type { Sample } from "../../../loader/load-prompt.js";
import type { ProjectPrompt } from "../../../project/project.js";
import { requireAnsweredTools } from "../../../project/tool-results.js";
import { toJson } from "../../../value/value.js";
import { type CommonExpect, caseError, commonExpectOf, type ParsedCase } from "./case.js";
import { readRows } from "./file.js";
import type { FileRow, RowFileOptions } from "./row.js";

export type ReadCasesOptions = Omit<RowFileOptions, "kind">;

/**
 * Reads a file of cases, one at a time. An invalid row is reported and left out; an unreadable file
 * throws.
 */
export function* readCases(
  path: string,
  options: ReadCasesOptions,
  report: ErrorHandler,
): Generator<ParsedCase> {
  const { disk, draft } = options;
  const commonExpect = commonExpectOf(draft);
  let position = 0;
  for (const row of readRows(path, { ...options, kind: "case" })) {
    position++;
    const one = tryOrReport(report, () => parseCase(row, position, commonExpect));
    if (one) yield one;
  }
  if (position === 0)
    fail(
      "invalid-case",
      `${displayPath(disk.resolve(path), disk)} has no cases.`,
      "Add some, each with an input and what is expected.",
    );
}

function parseCase(
  { at, read }: FileRow,
  position: number,
  commonExpect?: CommonExpect,
): ParsedCase {
  const { id, keys: _keys, ...row } = read();
  return { ...row, id: checkId(id, position, at), commonExpect, at };
}

function checkId(
  given: Json | undefined,
  byDefault: string | number,
  at: SourceLocation | undefined,
): string | number {
  const id = given ?? byDefault;
  if (typeof id === "string" || typeof id === "number") return id;
  throw caseError({ id: byDefault, at }, `Its id is ${excerpt(id)}.`, "Give text or a number.");
}

function caseOfSample(sample: Sample, commonExpect?: CommonExpect): ParsedCase {
  const { name, origin, id, reply: _, expect, ...values } = sample;
  const at = locate(expect?.origin ?? origin);
  const caseId = checkId(id && toJson(id), name, at);
  return { ...values, id: caseId, expect: expect && toJson(expect), commonExpect, at };
}

/** The samples of which something is expected, then the cases of the file that `.cases` names. */
export function* readPromptCases(
  prompt: ProjectPrompt,
  options: ReadCasesOptions,
  report: ErrorHandler,
): Generator<ParsedCase> {
  const commonExpect = commonExpectOf(options.draft);
  for (const sample of prompt.samples) {
    if (!sample.expect && !commonExpect) continue;
    const one = tryOrReport(report, () => {
      requireAnsweredTools(options.draft, sample.toolResults);
      return caseOfSample(sample, commonExpect);
    });
    if (one) yield one;
  }

  const path = tryOrReport(report, () => prompt.casesFile());
  if (path === undefined) return;
  const inFile = readCases(path, options, report);
  const next = (): ParsedCase | undefined =>
    tryOrReport(report, () => withErrorOrigin(prompt.cases?.origin, () => inFile.next().value));
  for (let one = next(); one; one = next()) yield one;
}
