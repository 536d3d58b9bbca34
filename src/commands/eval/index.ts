// The entry point `slotwise/eval`. To follow an evaluation, start at pipeline.ts.
export { renderReport } from "../report/eval/index.js";
export { type CacheOptions, cachedModel } from "./cache/cached-model.js";
export { type EvaluateOptions, evaluate } from "./evaluate-execution.js";
export type { SuiteReport } from "./suite/types.js";
export type {
  CallCounts,
  Case,
  CaseResult,
  CheckResult,
  ChoiceScore,
  Comparison,
  Confusion,
  CriterionScore,
  Disagreement,
  EvalReport,
  Interval,
  JudgeAgreement,
  JudgeReport,
  JudgeStatus,
  Label,
  Measurement,
  Outcome,
  Verdict,
} from "./types.js";
