// Gets the judge of an evaluation ready, without calling it.
import type { ErrorHandler } from "../../../core/errors.js";
import type { CheckedCase } from "../cases/check.js";
import { judgedCriteria } from "../score/scorer.js";
import type { ParsedLabel } from "./labels.js";
import { type JudgeSetup, type JudgeVersion, ModelJudge } from "./model-judge.js";

/** Where a judge and its labels come from: a command's options, or those of `evaluate()`. */
export interface JudgeSource {
  readLabels(report: ErrorHandler): ParsedLabel[];
  /** Called only if a case needs a judge. It throws if none is named. */
  open(criterion: string): Promise<JudgeVersion>;
}

export interface JudgeOptions extends Pick<JudgeSetup, "concurrency" | "signal" | "onJudgeAnswer"> {
  readonly judgeSource?: JudgeSource;
  /** Receives a warning, such as that the labels are not used. */
  note?(message: string): void;
}

/** The judge for these cases, if any of them has a `$judge`. Invalid labels are reported. */
export async function prepareJudge(
  cases: readonly CheckedCase[],
  { judgeSource, concurrency, signal, note, onJudgeAnswer }: JudgeOptions,
  report: ErrorHandler,
): Promise<ModelJudge | undefined> {
  if (!judgeSource) return undefined;
  const labels = judgeSource.readLabels(report);
  const criteria = judgedCriteria(cases);
  if (criteria[0] === undefined) {
    if (labels.length > 0 && cases.length > 0)
      note?.("The labels are not used, since no case has a $judge.");
    return undefined;
  }
  const version = await judgeSource.open(criteria[0]);
  return new ModelJudge({ version, labels, criteria, concurrency, signal, onJudgeAnswer });
}
