// The one interface behind all scoring: matchers, `$calls`, `$judge` and the user's `score()`.
import type { Json } from "../../../core/json.js";
import type { ParsedCase } from "../cases/case.js";
import type { CaseResult } from "../types.js";
import type { Expectation, Judgement, MadeCall } from "./common.js";

/** Says whether a value meets a criterion. It rejects if it cannot tell, which fails the case. */
export type Judge = (criterion: string, value: Json, testCase: ParsedCase) => Promise<Judgement>;

/** What a run gave. */
export interface Answer {
  /** The result's data. */
  readonly data: unknown;
  /** The same as JSON. */
  readonly got: Json;
  readonly toolCalls: readonly MadeCall[];
  /** Whether the run ended at calls that nothing answers, and so has no data. */
  readonly endedAtCalls: boolean;
}

export interface Score extends Pick<CaseResult, "fields" | "checks" | "reason"> {
  /** From 0 to 1. */
  readonly score: number;
}

/** Scores the runs of one case. */
export interface Scorer {
  /** All that the case expects, as a report shows it. */
  readonly expected: Json;
  /** The same compiled, with any `$all_of` flattened. Empty for `score()`. */
  readonly parts: readonly Expectation[];
  /** The criteria that it asks a judge about. */
  readonly judged: readonly string[];
  /** Whether it checks the tool calls, and so can score a run that ends at them. */
  readonly checksCalls: boolean;
  /** Throws a `ScorerError` where the answer cannot be scored. */
  score(answer: Answer, judge?: Judge): Promise<Score>;
  /** The score of a run that gave no answer: 0 in every respect. */
  zero(): Score;
}

/** Wraps what a judge or the user's `score()` threw, which fails only that case. */
export class ScorerError extends Error {
  readonly code: "score-failed" | "judge-failed";

  constructor(code: ScorerError["code"], message: string, cause: unknown) {
    super(message, { cause });
    this.code = code;
  }
}

/** The criteria that these cases ask a judge about, each once. */
export const judgedCriteria = (cases: readonly { readonly scorer: Scorer }[]): string[] => [
  ...new Set(cases.flatMap(({ scorer }) => scorer.judged)),
];
