// Reads cases from a file, or from a prompt's own `.cases` and `.samples`.
import { type ErrorHandler, fail, tryOrReport, withErrorOrigin } from "../../../core/errors.js";
import { excerpt } from "../../../core/json.js";
import { locate } from "../../../core/source.js";
import { displayPath } from "../../../loader/disk/read.js";
import type { ProjectPrompt } from "../../../project/project.js";
import { toJson } from "../../../value/value.js";
import { caseError, commonExpectOf, type ParsedCase } from "./case.js";
import { type RowFileOptions, readRows } from "./file.js";

import type { FileRow } from "./row.js";

export type ReadCasesOptions = Omit<RowFileOptions, "kind">;

/** Reads a file of cases. An invalid row is reported and left out; an unreadable file throws. */
export function readCases(
  path: string,
  options: ReadCasesOptions,
  report: ErrorHandler,
): ParsedCase[] {
  const rows = readRows(path, { ...options, kind: "case" });
  if (rows.length === 0)
    fail(
      "invalid-case",
      `${displayPath(options.disk.resolve(path), options.disk)} has no cases.`,
      "Add some, each with an input and what is expected.",
    );
  const commonExpect = commonExpectOf(options.draft);
  return rows.flatMap(
    (row, index) =>
      tryOrReport(report, () => ({ ...parseCase(row, index + 1), commonExpect })) ?? [],
  );
}

function parseCase({ at, read }: FileRow, position: number): ParsedCase {
  const { id: given, keys: _, ...row } = read();
  const id = given ?? position;
  if (typeof id !== "string" && typeof id !== "number")
    throw caseError({ id: position, at }, `Its id is ${excerpt(id)}.`, "Give text or a number.");

  return { ...row, id, at };
}

/** The samples that have `expect`, then the cases of the file that `.cases` names. */
export function readPromptCases(
  prompt: ProjectPrompt,
  options: ReadCasesOptions,
  report: ErrorHandler,
): ParsedCase[] {
  const commonExpect = commonExpectOf(options.draft);
  const samples = prompt.samples.flatMap(({ name, origin, id, reply: _, expect, ...values }) => {
    if (!expect && !commonExpect) return [];
    const at = locate(expect?.origin ?? origin);
    return { ...values, id: name, expect: expect && toJson(expect), commonExpect, at };
  });
  const path = tryOrReport(report, () => prompt.casesFile());
  if (path === undefined) return samples;
  const inFile = tryOrReport(report, () =>
    withErrorOrigin(prompt.cases?.origin, () => readCases(path, options, report)),
  );
  return [...samples, ...(inFile ?? [])];
}
