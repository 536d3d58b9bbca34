// The entry point `slotwise/eval`. To follow an evaluation, start at pipeline.ts.
export { type CacheOptions, cachedModel } from "./cache/cached-model.js";
export { type EvaluateOptions, evaluate } from "./evaluate-execution.js";
export type {
  CallCounts,
  Case,
  CaseResult,
  CheckResult,
  Comparison,
  Confusion,
  CriterionScore,
  EvalReport,
  Interval,
  Measurement,
  Outcome,
  Verdict,
} from "./types.js";
