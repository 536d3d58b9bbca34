// A whole evaluation: check the cases, run each version, and put the report together.
import { fail, type PromptError } from "../core/errors.js";
import { withoutUndefined } from "../core/json.js";
import type { ModelRequest } from "../core/model.js";
import { compare } from "./compare.js";
import { measure, passInterval } from "./measure.js";
import { checkCases, type ReadyCase, refuseCases } from "./prepare.js";
import { type Forecast, Session, type SessionOptions, type Version } from "./session.js";
import type { EvalReport, Measurement } from "./types.js";

export interface EvaluationOptions extends SessionOptions {
  readonly against?: Version;
  /** Only the first cases are run, though all are checked. */
  readonly limit?: number;
  /** Gets all that is wrong with the cases, even if that is nothing, and throws to refuse them. */
  refuse?(problems: readonly PromptError[]): void;
  /** Called once the cases are known to be valid, before the first request. */
  onStart?(forecast: Forecast): void;
}

export async function runEvaluation(
  version: Version,
  written: readonly ReadyCase[],
  options: EvaluationOptions,
): Promise<EvalReport> {
  const { against, repeat, refuse = refuseCases } = options;
  const session = new Session(options);
  const problems: PromptError[] = [];
  const report = (problem: PromptError): void => void problems.push(problem);
  // Both versions are scored by the evaluated one's shape: a choice that the other lacks is a case that it gets wrong.
  const cases = checkCases(version.draft, written, report).slice(0, options.limit);
  const request = await session.rehearse(version, cases, report);
  const otherRequest =
    against && problems.length === 0 ? await session.rehearse(against, cases, report, against.name) : undefined;
  refuse(problems);
  if (cases.length === 0)
    fail("invalid-case", "There are no cases.", "Give at least one, with an input and an expect.");
  options.onStart?.(session.forecast);

  const measured = async (one: Version, first: ModelRequest | undefined): Promise<Measurement> =>
    measure({ version: one, request: first, cases, runs: await session.run(one, cases), repeat });
  const measurement = await measured(version, request);
  const other = against && (await measured(against, otherRequest));
  return reportOf(measurement, other, session, repeat);
}

export function reportOf(
  measurement: Measurement,
  other: Measurement | undefined,
  { calls, stopped }: Session,
  repeat: number,
): EvalReport {
  const { prompt, rows, ...figures } = measurement;
  return withoutUndefined({
    v: 1,
    prompt,
    cases: rows.length,
    repeat,
    ...figures,
    interval: passInterval(measurement),
    calls,
    stopped,
    rows,
    against: other && compare(measurement, other),
  });
}
