// The steps of every evaluation: check the cases (cases/), run each version on them (run/), score
// the results (score/), sum them up (metrics/) and, if there are two versions, reach a verdict
// (verdict/compare.ts). A judge (judge/) is tested on its labels before it scores any case.

import { fail, type PromptError } from "../../core/errors.js";
import { withoutUndefined } from "../../core/json.js";
import {
  type CheckedCase,
  checkCases,
  throwCaseErrors,
  type UncheckedCase,
} from "./cases/check.js";
import { withJudge } from "./judge/gate.js";
import { type JudgeOptions, prepareJudge } from "./judge/prepare.js";
import { fillMissingRuns, measure, type VersionRun } from "./metrics/measure.js";
import {
  type DryRun,
  EvalSession,
  type Forecast,
  type PromptVersion,
  type SessionOptions,
} from "./run/session.js";
import type { EvalReport } from "./types.js";
import { compareVersions } from "./verdict/compare.js";
import { sum } from "./verdict/statistics.js";

export interface EvaluationOptions extends Omit<SessionOptions, "judge">, JudgeOptions {
  readonly against?: PromptVersion;
  /** Called with every problem in the cases, even if there are none. It throws to stop the run. */
  refuse?(problems: readonly PromptError[]): void;
}

/** An evaluation whose cases are valid, and which has called no model yet. */
export interface PreparedEvaluation {
  readonly forecast: Forecast;
  run(): Promise<EvalReport>;
}

/** Evaluates one version, or compares two. Nothing is sent until every case is valid. */
export async function runEvaluation(
  version: PromptVersion,
  parsedCases: readonly UncheckedCase[],
  options: EvaluationOptions,
): Promise<EvalReport> {
  const prepared = await prepareEvaluation(version, parsedCases, options);
  return prepared.run();
}

/** Checks the cases, and renders their requests. */
export async function prepareEvaluation(
  version: PromptVersion,
  parsedCases: readonly UncheckedCase[],
  options: EvaluationOptions,
): Promise<PreparedEvaluation> {
  const { against, repeat, refuse = throwCaseErrors } = options;
  const problems: PromptError[] = [];
  const report = (problem: PromptError): void => void problems.push(problem);
  // Both versions are scored against the evaluated version's output. If the other version lacks a
  // choice that a case expects, it gets that case wrong.
  const cases = checkCases(version.draft, parsedCases, report);
  const judge = await prepareJudge(cases, options, report);
  const isComparison = against !== undefined;
  const session = new EvalSession({ ...options, isComparison, judge: judge?.decide });
  const dryRun = await session.dryRun(version, cases, report);
  const oldDryRun =
    against && problems.length === 0
      ? await session.dryRun(against, cases, report, against.name)
      : undefined;
  refuse(problems);
  if (cases.length === 0)
    fail("invalid-case", "There are no cases.", "Give at least one, with an input and an expect.");

  const runVersion = async (version: PromptVersion, dryRun: DryRun): Promise<VersionRun> => ({
    version,
    dryRun,
    runs: fillMissingRuns(await session.run(version, cases), repeat),
  });
  async function run(): Promise<EvalReport> {
    await judge?.testOnLabels();
    const evaluated = await runVersion(version, dryRun);
    const old = against && oldDryRun && (await runVersion(against, oldDryRun));
    return withJudge(buildReport({ cases, evaluated, old, repeat }, session), judge?.report());
  }
  const judgeQuestions = judge?.countQuestions(cases, isComparison ? 2 * repeat : repeat);
  return { forecast: { ...session.forecast, judgeQuestions }, run };
}

interface Results {
  readonly cases: readonly CheckedCase[];
  readonly evaluated: VersionRun;
  readonly old: VersionRun | undefined;
  readonly repeat: number;
}

/** The report of the evaluated version, with its comparison to `old` if there is one. */
export function buildReport(
  { cases, evaluated, old, repeat }: Results,
  { calls, spent, stopped }: EvalSession,
): EvalReport {
  const { prompt, rows, passInterval, ...figures } = measure(cases, evaluated, old);
  return withoutUndefined({
    v: 1,
    prompt,
    cases: rows.length,
    repeat,
    emptyCells: sum(cases.map(({ emptyCells = 0 }) => emptyCells)) || undefined,
    ...figures,
    interval: passInterval,
    calls,
    spent,
    stopped,
    rows,
    against: old && {
      ...compareVersions(cases, evaluated, old),
      ...measure(cases, old, evaluated),
    },
  });
}
