export { type CacheOptions, cachedModel } from "./cache.js";
export { type EvaluateOptions, evaluate } from "./evaluate.js";
export type {
  CallCounts,
  Case,
  CaseResult,
  Comparison,
  Confusion,
  EvalReport,
  Interval,
  Measurement,
  Outcome,
  Verdict,
} from "./types.js";
