// A whole evaluation: check the cases, run each version, and put the report together.
import { fail, type PromptError } from "../../core/errors.js";
import { withoutUndefined } from "../../core/json.js";
import { fillMissingRuns, measure, type VersionRun } from "./metrics/measure.js";
import { type CheckedCase, checkCases, throwCaseErrors } from "./prepare.js";
import {
  type DryRun,
  EvalSession,
  type Forecast,
  type PromptVersion,
  type SessionOptions,
} from "./run/session.js";
import { sum } from "./statistics.js";
import type { EvalReport } from "./types.js";
import { compareVersions } from "./verdict/compare.js";

export interface EvaluationOptions extends SessionOptions {
  readonly against?: PromptVersion;
  /** Only the first cases are run, though all are checked. */
  readonly limit?: number;
  /** Gets all that is wrong with the cases, even if that is nothing, and throws to refuse them. */
  refuse?(problems: readonly PromptError[]): void;
  /** Called once the cases are known to be valid, before the first request. */
  onStart?(forecast: Forecast): void;
}

export async function runEvaluation(
  version: PromptVersion,
  written: readonly CheckedCase[],
  options: EvaluationOptions,
): Promise<EvalReport> {
  const { against, repeat, refuse = throwCaseErrors } = options;
  const session = new EvalSession({ ...options, isComparison: against !== undefined });
  const problems: PromptError[] = [];
  const report = (problem: PromptError): void => void problems.push(problem);
  // Both versions are scored by the evaluated one's shape: a choice that the other lacks is a case that it gets wrong.
  const cases = checkCases(version.draft, written, report).slice(0, options.limit);
  const rehearsal = await session.dryRun(version, cases, report);
  const oldRehearsal =
    against && problems.length === 0
      ? await session.dryRun(against, cases, report, against.name)
      : undefined;
  refuse(problems);
  if (cases.length === 0)
    fail("invalid-case", "There are no cases.", "Give at least one, with an input and an expect.");
  options.onStart?.(session.forecast);

  const run = async (one: PromptVersion, rehearsed: DryRun): Promise<VersionRun> => ({
    version: one,
    dryRun: rehearsed,
    runs: fillMissingRuns(await session.run(one, cases), repeat),
  });
  const evaluated = await run(version, rehearsal);
  const old = against && oldRehearsal && (await run(against, oldRehearsal));
  return buildReport({ cases, evaluated, old, repeat }, session);
}

interface Results {
  readonly cases: readonly CheckedCase[];
  readonly evaluated: VersionRun;
  readonly old: VersionRun | undefined;
  readonly repeat: number;
}

export function buildReport(
  { cases, evaluated, old, repeat }: Results,
  { calls, stopped }: EvalSession,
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
    stopped,
    rows,
    against: old && {
      ...compareVersions(cases, evaluated, old),
      ...measure(cases, old, evaluated),
    },
  });
}
