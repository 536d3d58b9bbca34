// Opens what `eval` and `tune` work on: a prompt file, its cases, and its model behind the cache.

import { type ErrorHandler, fail, type PromptError, tryOrReport } from "../../core/errors.js";
import type { Model } from "../../core/model.js";
import type { Disk } from "../../loader/disk/disk.js";
import {
  type DraftedPrompt,
  type OpenPromptOptions,
  openPrompt,
} from "../../project/open-prompt.js";
import type { Project } from "../../project/project.js";
import type { Draft } from "../../render/draft.js";
import { connectionFor, type ModelChoice } from "../models/choose.js";
import type { Connection } from "../models/connect.js";
import { envFileOf } from "../models/env-file.js";
import { type Overrides, withOverrides } from "../models/overrides.js";
import { type CacheChoice, openModel } from "./cache/connection.js";
import type { ParsedCase } from "./cases/case.js";
import { throwCaseErrors } from "./cases/check.js";
import { readCases, readPromptCases } from "./cases/index.js";
import type { LayoutOptions } from "./cases/row.js";
import { type SelectionOptions, selectCases } from "./cases/select.js";
import { type JudgeChoice, projectJudge } from "./judge/from-project.js";
import type { JudgeSource } from "./judge/prepare.js";
import type { PromptVersion } from "./run/session.js";

/** The options that `eval` and `tune` share. */
export interface TargetOptions
  extends OpenPromptOptions,
    LayoutOptions,
    SelectionOptions,
    ModelChoice,
    CacheChoice,
    JudgeChoice,
    Overrides {
  /** A file of cases. The default is the prompt's own `.cases` and `.samples`. */
  readonly cases?: string;
  /** A file of cases to read after the prompt's own. */
  readonly moreCases?: string;
  /** How many requests are in flight at once. */
  readonly concurrency: number;
  /** Called with the files that were read, before any request. It may throw to stop the run. */
  onFilesRead?(files: readonly string[]): void;
  /** Called with every problem in the cases, if there are any. It may throw its own error. */
  onCaseErrors?(errors: readonly PromptError[]): void;
}

/** A version of a prompt that comes from a file. */
export interface FileVersion extends PromptVersion {
  readonly model: Model;
  readonly connection: Connection;
  /** `draft` without the overrides. */
  readonly asWritten: Draft;
}

export interface Target extends Pick<DraftedPrompt, "prompt" | "document"> {
  readonly version: FileVersion;
  /** The cases to run. */
  readonly cases: readonly ParsedCase[];
  /** How many cases there are, with those that `limit` leaves out. */
  readonly total: number;
  readonly judgeSource: JudgeSource;
  /** Throws if there are errors: these, or those that were found in reading the cases. */
  refuse(errors: readonly PromptError[]): void;
}

/** The cases of the `cases` option, or else the prompt's own. */
export function* casesOf(
  { draft, prompt, document }: DraftedPrompt,
  options: Pick<TargetOptions, "cases" | "moreCases" | "note" | keyof LayoutOptions>,
  report: ErrorHandler,
  disk: Disk = prompt.project.disk,
): Iterable<ParsedCase> {
  const { cases, moreCases, columns, header, quoting, listKey, note } = options;
  const layout = { columns, header, quoting, listKey, note };
  const reading = { ...layout, draft, disk, root: prompt.project.rootFor(document) };
  if (cases !== undefined) return yield* readCases(cases, reading, report);
  yield* readPromptCases(prompt, reading, report);
  if (moreCases !== undefined) yield* readCases(moreCases, reading, report);
}

export async function openTarget(
  project: Project,
  file: string,
  options: TargetOptions,
): Promise<Target> {
  const { draft, prompt, document } = openPrompt(project, file, options);
  const version = await connectVersion(project, draft, file, options);

  const read = (report: ErrorHandler): Iterable<ParsedCase> =>
    casesOf({ draft, prompt, document }, options, report);
  const { cases, total, errors: readErrors } = selectCases(draft, read, options);
  if (cases.length + readErrors.length === 0)
    fail(
      "invalid-case",
      `${file} has no cases.`,
      "Give `cases` FILE, or add .cases or samples with expect to it.",
    );

  const casesFile = options.cases ?? tryOrReport(() => {}, prompt.casesFile);
  const files = [
    file,
    options.args,
    version.connection.file,
    project.config?.file,
    project.config && envFileOf(project.config),
    ...prompt.files,
    casesFile,
  ];
  options.onFilesRead?.(files.filter((one) => one !== undefined));

  const known = new Set(readErrors.map(({ message }) => message));
  function refuse(checkErrors: readonly PromptError[]): void {
    const isNew = ({ message }: PromptError): boolean => !known.has(message);
    const errors = [...readErrors, ...checkErrors.filter(isNew)];
    if (errors.length > 0) options.onCaseErrors?.(errors);
    throwCaseErrors(errors);
  }
  const tested = { prompt, connection: version.connection, root: project.rootFor(document) };
  const judgeSource = projectJudge(tested, options);
  return { version, prompt, document, cases, total, judgeSource, refuse };
}

/** Gives a loaded prompt its model and the overrides. `name` is what messages call it. */
export async function connectVersion(
  { config }: Project,
  asWritten: Draft,
  name: string,
  options: TargetOptions,
): Promise<FileVersion> {
  const connection = connectionFor(config, asWritten, name, options);
  const { model, cache } = await openModel(config, connection, options);
  const draft = withOverrides(asWritten, model, options, connection);
  return { name, draft, asWritten, model, connection, cache };
}
