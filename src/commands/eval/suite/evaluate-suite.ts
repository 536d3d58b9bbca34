// The `eval` command over many prompts: select them, prepare them all, run each, and correct the
// verdicts for their number. A prompt that fails is reported, and the others go on.
import uniqBy from "lodash-es/uniqBy.js";
import { fail, PromptError } from "../../../core/errors.js";
import { withoutUndefined } from "../../../core/json.js";
import { compareText } from "../../../project/collections.js";
import { configuredModel } from "../../../project/config/config.js";
import type { Skipped } from "../../../project/find-files.js";
import type { Project } from "../../../project/project.js";
import { NoModelError } from "../../models/choose.js";
import { addEstimates } from "../../models/cost.js";
import { Pacers } from "../../models/pacing.js";
import { type EvaluateProjectOptions, prepareFile } from "../evaluate-project.js";
import { isFileBaseline, SameModelError } from "../open-baseline.js";
import type { PreparedEvaluation } from "../pipeline.js";
import type { Forecast } from "../run/session.js";
import type { EvalReport } from "../types.js";
import { correctVerdicts } from "./correct.js";
import { type PromptSelection, selectAll, selectChanged } from "./select.js";
import type { SuiteReport } from "./types.js";

export interface SuiteOptions
  extends Omit<EvaluateProjectOptions, "against" | "key" | "onCaseErrors"> {
  /** The git ref to compare with. Prompts that have not changed since then are skipped. */
  readonly against?: string;
  /** Called as soon as a prompt is known to fail. */
  onError?(error: PromptError): void;
  /** Called before each prompt's first request. */
  onPrompt?(prompt: string): void;
  /** Called with the files that were not read as prompts. */
  onSkippedFiles?(files: readonly Skipped[]): void;
}

/**
 * Evaluates the prompts in files, folders and globs, or with no `paths` in the whole project.
 *
 * @example
 * const report = await evaluateSuite(await openProject(), [], {
 *   against: "main", repeat: 1, concurrency: 4,
 * });
 */
export async function evaluateSuite(
  project: Project,
  paths: readonly string[],
  options: SuiteOptions,
): Promise<SuiteReport> {
  checkModelNames(project, options);
  const selection = await select(project, paths, options);
  options.onSkippedFiles?.(selection.skippedFiles);
  const prepared = await prepareAll(project, selection, options);
  const { broken, skipped } = selection;
  // Prompts that share a broken parent or lack the same key have the same error.
  for (const error of uniqBy([...broken.values()], "message")) options.onError?.(error);
  if (prepared.size > 0)
    options.onStart?.([...prepared.values()].map(({ forecast }) => forecast).reduce(addForecasts));

  const reports: EvalReport[] = [];
  for (const [prompt, evaluation] of prepared) {
    options.onPrompt?.(prompt);
    try {
      reports.push({ ...(await evaluation.run()), prompt });
    } catch (error) {
      if (!isFaultOfOnePrompt(error)) throw error;
      broken.set(prompt, error);
      options.onError?.(error);
    }
  }
  const errors = [...broken].map(([prompt, { message }]) => ({ prompt, message }));
  return withoutUndefined({
    v: 1,
    prompts: byPrompt(correctVerdicts(reports)),
    skipped: byPrompt(skipped),
    errors: errors.length > 0 ? byPrompt(errors) : undefined,
  });
}

/** A misspelled name is the command's fault, so it is said once and not for each prompt. */
function checkModelNames(
  { config }: Project,
  { baseUrl, model, againstModel }: SuiteOptions,
): void {
  if (!config || baseUrl) return;
  for (const name of [model, againstModel]) if (name !== undefined) configuredModel(config, name);
}

const byPrompt = <T extends { prompt: string }>(items: readonly T[]): T[] =>
  items.toSorted((a, b) => compareText(a.prompt, b.prompt));

const isFaultOfOnePrompt = (error: unknown): error is PromptError =>
  error instanceof PromptError && error.code !== "aborted";

async function select(
  project: Project,
  paths: readonly string[],
  options: SuiteOptions,
): Promise<PromptSelection> {
  const { against } = options;
  if (against !== undefined) {
    if (isFileBaseline(project, against))
      fail(
        "invalid-value",
        `Many prompts cannot be compared with the one file ${against}.`,
        "Give `against` a git ref, or name one prompt file.",
      );
    return selectChanged(project, paths, against, options);
  }
  const selection = await selectAll(project, paths, options);
  // A gate would pass although nothing was tested.
  if (selection.selected.length + selection.broken.size === 0)
    fail(
      "invalid-case",
      "None of the prompts has cases.",
      "Add .cases or samples with expect to them, or give `cases` FILE.",
    );
  return selection;
}

/** Prepares each selected prompt. One that cannot be run is added to `broken` or `skipped`. */
async function prepareAll(
  project: Project,
  { selected, skipped, broken, filesRead }: PromptSelection,
  options: SuiteOptions,
): Promise<Map<string, PreparedEvaluation>> {
  const files = new Set(filesRead);
  const notes = new Set<string>();
  const shared = {
    ...options,
    pacers: new Pacers({ stopsInOutage: true }),
    onCaseErrors: undefined,
    onFilesRead(read: readonly string[]): void {
      for (const file of read) files.add(file);
    },
    note(message: string): void {
      if (!notes.has(message)) options.note?.(message);
      notes.add(message);
    },
  };

  const prepared = new Map<string, PreparedEvaluation>();
  for (const { name, file, key, baseline } of selected) {
    try {
      prepared.set(name, await prepareFile(project, file, { ...shared, key, against: baseline }));
    } catch (error) {
      if (!isFaultOfOnePrompt(error)) throw error;
      if (error instanceof SameModelError)
        skipped.push({ prompt: name, reason: `already runs on ${options.againstModel}` });
      else broken.set(name, error);
    }
  }
  // If no prompt has a model, the fault is the command's, and is said once.
  const noModel = [...broken.values()].filter((error) => error instanceof NoModelError);
  if (noModel.length > 0 && noModel.length === selected.length) throw noModel[0];
  options.onFilesRead?.([...files]);
  return prepared;
}

function addForecasts(a: Forecast, b: Forecast): Forecast {
  return {
    cached: a.cached + b.cached,
    toRequest: a.toRequest + b.toRequest,
    repeated: a.repeated + b.repeated,
    cost: addEstimates(a.cost, b.cost),
    judgeQuestions: (a.judgeQuestions ?? 0) + (b.judgeQuestions ?? 0),
  };
}
