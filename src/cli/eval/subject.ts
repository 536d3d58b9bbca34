// Opens what `eval` and `tune` work on: the prompt, its cases, and the model behind its cache.
import type { Command } from "commander";
import { DEFAULT_CACHE_DIR } from "../../commands/eval/cache/reply-store.js";
import type { ParsedCase } from "../../commands/eval/cases/case.js";
import { ownCases, readCases } from "../../commands/eval/cases/index.js";
import { fail, type PromptError } from "../../core/errors.js";
import type { Model } from "../../core/model.js";
import { localDisk } from "../../loader/disk/local-disk.js";
import type { Project } from "../../project/project.js";
import type { Draft } from "../../render/draft.js";
import { openCached } from "../run/cached-connection.js";
import { connectionFor, withModel, withOverrides } from "../run/connect.js";
import { describeError } from "../shared/problems.js";
import { projectFor } from "../shared/project.js";
import { checkOut } from "../shared/report-output.js";
import { type DraftedPrompt, draftFor } from "../shared/request-options.js";
import { counted, printableLine, say } from "../shared/terminal.js";
import type { CaseOptions } from "./case-options.js";

export interface Subject extends DraftedPrompt {
  readonly project: Project;
  /** `draft` before the model's flags are applied. */
  readonly asWritten: Draft;
  readonly model: Model;
  readonly cases: readonly ParsedCase[];
  /** Prints these problems after those found in reading the cases, and throws if there are any. */
  refuse(problems: readonly PromptError[]): void;
}

const PROBLEMS_SHOWN = 20;

export async function openSubject(
  file: string,
  options: CaseOptions,
  command: Command,
): Promise<Subject> {
  if (options.offline && options.cache === false) command.error("error: --offline needs the cache");
  const project = await projectFor(options, "request");
  const opened = draftFor(project, file, options);
  const model = await modelFor(opened.draft, file, options, command);
  const problems: PromptError[] = [];
  const report = (problem: PromptError): void => void problems.push(problem);
  const reading = {
    disk: localDisk,
    draft: opened.draft,
    columns: options.column,
    note: (message: string) => say(printableLine(message)),
  };
  const cases =
    options.cases === undefined
      ? ownCases(opened.prompt, reading, report)
      : readCases(options.cases, reading, report);
  if (cases.length + problems.length === 0)
    fail(
      "invalid-case",
      `${file} has no cases.`,
      "Give --cases FILE, or add .cases or samples with expect to it.",
    );
  checkOut(options, [
    file,
    options.args,
    options.modelFile,
    ...opened.prompt.files,
    cases.at(-1)?.at?.file,
  ]);
  return {
    ...opened,
    draft: asAsked(opened.draft, model, options),
    asWritten: opened.draft,
    project,
    model,
    cases,
    refuse: (more) => refuse([...problems, ...more]),
  };
}

export const asAsked = (draft: Draft, model: Model, options: CaseOptions): Draft =>
  withModel(withOverrides(draft, options), model);

export async function modelFor(
  draft: Draft,
  file: string,
  options: CaseOptions,
  command: Command,
): Promise<Model> {
  const { cache = DEFAULT_CACHE_DIR, offline = false } = options;
  const connection = connectionFor(draft, file, options, command);
  return cache === false ? connection.open() : openCached(connection, cache, offline);
}

function refuse(problems: readonly PromptError[]): void {
  if (problems.length === 0) return;
  const inOrder = problems.toSorted((a, b) => (a.at?.line ?? 0) - (b.at?.line ?? 0));
  for (const problem of inOrder.slice(0, PROBLEMS_SHOWN)) say(describeError(problem));
  const shown =
    problems.length > PROBLEMS_SHOWN ? `, of which the first ${PROBLEMS_SHOWN} are above` : "";
  fail(
    "invalid-case",
    `The cases have ${counted(problems.length, "problem")}${shown}.`,
    "No model was called.",
  );
}
