// The `eval` command: from a project's prompt file to a report.
import picomatch from "picomatch";
import { fail } from "../../core/errors.js";
import { withoutUndefined } from "../../core/json.js";
import { type Project, withValues } from "../../project/project.js";
import { Pacers } from "../models/pacing.js";
import { type Baseline, locateBaseline, openBaseline, openOnModel } from "./open-baseline.js";
import { type FileVersion, openTarget, type TargetOptions } from "./open-target.js";
import { type EvaluationOptions, type PreparedEvaluation, prepareEvaluation } from "./pipeline.js";
import type { Forecast } from "./run/session.js";
import type { EvalReport } from "./types.js";
import { untestedChanges } from "./verdict/untested.js";

export interface EvaluateProjectOptions
  extends TargetOptions,
    Pick<EvaluationOptions, "repeat" | "signal" | "onRun" | "onJudgeAnswer"> {
  /** What to compare with: a git ref, another file, or `REF:FILE`. */
  readonly against?: string | Baseline;
  /** In place of `against`: the model on which the same version is run, to compare with. */
  readonly againstModel?: string;
  /** Called once the cases are known to be valid, before the first request. */
  onStart?(forecast: Forecast): void;
}

/** The file, if the paths name just one. A file that does not exist is reported when it is read. */
export function namedFile({ disk }: Project, paths: readonly string[]): string | undefined {
  const [path] = paths;
  if (path === undefined || paths.length > 1) return undefined;
  const kind = disk.kindOf(disk.resolve(path));
  const isFile = kind === undefined ? !picomatch.scan(path).isGlob : kind === "file";
  return isFile ? path : undefined;
}

/**
 * Scores a prompt file on its cases, and compares it with another version if one is named.
 *
 * @example
 * const report = await evaluateProject(await openProject(), "prompts/triage.yaml", {
 *   modelFile: "model.mjs", against: "main", repeat: 1, concurrency: 4,
 * });
 */
export async function evaluateProject(
  project: Project,
  file: string,
  options: EvaluateProjectOptions,
): Promise<EvalReport> {
  const prepared = await prepareFile(project, file, { pacers: new Pacers(), ...options });
  options.onStart?.(prepared.forecast);
  return prepared.run();
}

/** Does all that can be done without calling a model, so that many prompts can be checked first. */
export async function prepareFile(
  project: Project,
  file: string,
  options: EvaluateProjectOptions,
): Promise<PreparedEvaluation> {
  const { repeat, seed, concurrency, signal, onRun } = options;
  const { version, cases, total, judgeSource, refuse } = await openTarget(project, file, options);
  const baseline = await openOtherSide(project, file, version, options);
  const [firstCase] = cases;
  const untested =
    baseline &&
    untestedChanges(
      withValues(version.asWritten, firstCase),
      withValues(baseline.asWritten, firstCase),
      options,
      version.connection,
    );

  const prepared = await prepareEvaluation(version, cases, {
    against: baseline,
    repeat,
    concurrency,
    signal,
    judgeSource,
    note: options.note,
    refuse,
    onRun,
    onJudgeAnswer: options.onJudgeAnswer,
  });
  if (options.offline) requireAllCached(prepared.forecast);

  async function run(): Promise<EvalReport> {
    const part = cases.length < total ? { part: withoutUndefined({ of: total, seed }) } : {};
    const report = { ...(await prepared.run()), ...part };
    if (!untested || !report.against) return report;
    return { ...report, against: { ...report.against, untested } };
  }
  return { forecast: prepared.forecast, run };
}

async function openOtherSide(
  project: Project,
  file: string,
  version: FileVersion,
  options: EvaluateProjectOptions,
): Promise<FileVersion | undefined> {
  const { against, againstModel, key } = options;
  if (againstModel !== undefined) return openOnModel(project, version, againstModel, options);
  if (typeof against !== "string") return against && openBaseline(against, options);
  return openBaseline(await locateBaseline(project, against, { file, key }), options);
}

function requireAllCached({ cached, toRequest: toAsk }: Forecast): void {
  if (toAsk === 0) return;
  fail(
    "cache-miss",
    `The cache lacks ${toAsk} of the ${cached + toAsk} replies.`,
    "Run it once without `offline`, with the same model and options.",
  );
}
