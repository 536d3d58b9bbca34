// Runs one case once, and scores what comes back.
import { throwIfAborted } from "../../../core/abort.js";
import { type ErrorCode, fail, PromptError } from "../../../core/errors.js";
import { type Json, withoutUndefined } from "../../../core/json.js";
import type { Model, Usage } from "../../../core/model.js";
import type { Price } from "../../../project/config/config.js";
import type { Draft } from "../../../render/draft.js";
import { costOf } from "../../models/cost.js";
import type { PacedStreamOptions } from "../../models/pacing.js";
import { modelProperties } from "../cache/cached-model.js";
import type { CacheStreamOptions } from "../cache/recorder.js";
import type { CheckedCase } from "../cases/check.js";
import { describeCall } from "../score/calls.js";
import { type Judge, ScorerError } from "../score/scorer.js";
import type { CaseResult } from "../types.js";
import { isPermanent } from "./permanent-failure.js";
import { withRateLimitRetry } from "./rate-limit.js";
import { type FinishedRun, runWithToolCalls } from "./tool-calls.js";

/** One request of a run. */
export interface ModelCallRecord {
  isCached: boolean;
  usage?: Usage;
  /** Absent where it failed, and `null` where the price or the tokens are not known. */
  cost?: number | null;
  /** Absent where it failed. */
  durationMs?: number;
}

/** The outcome and scores of one run of a case. */
export type ScoredResult = Pick<
  CaseResult,
  "outcome" | "score" | "got" | "fields" | "checks" | "reason" | "toolCalls" | "error"
>;

export interface CaseRun extends ScoredResult {
  readonly calls: readonly ModelCallRecord[];
}

export interface CaseRunOptions {
  /** Counts from 0. */
  readonly repeat: number;
  readonly signal?: AbortSignal;
  /** Answers the case's `$judge` checks. */
  readonly judge?: Judge;
  readonly price?: Price;
  /** Called before each request. It may throw to stop the request. */
  beforeCall?(): void;
}

/** The model answered, but with nothing that could be accepted. */
const REFUSED_REPLY_CODES: readonly ErrorCode[] = [
  "no_payload",
  "truncated",
  "missing",
  "invalid",
  "refused",
  "rule-failed",
  "limit-exceeded",
  "tool-not-called",
];

/** These are not about one case, and end the whole evaluation. */
const FATAL_CODES: readonly ErrorCode[] = [
  "aborted",
  "cache-miss",
  "file-unwritable",
  "missing-model",
];

export function requireModel({ settings }: Draft): Model {
  return (
    settings.model ??
    fail(
      "missing-model",
      "This agent has no model to send the cases to.",
      "Pass createAgent({ model }).",
    )
  );
}

/** Runs a case once and scores the result. `draft` already has the case's input and args. */
export async function runCase(
  draft: Draft,
  testCase: CheckedCase,
  context: CaseRunOptions,
): Promise<CaseRun> {
  const calls: ModelCallRecord[] = [];
  const settings = {
    ...draft.settings,
    model: withCallRecords(withRateLimitRetry(requireModel(draft)), calls, context),
  };
  let run: FinishedRun;
  try {
    run = await runWithToolCalls({ ...draft, settings }, context.signal);
  } catch (error) {
    if (!(error instanceof PromptError) || FATAL_CODES.includes(error.code)) throw error;
    return { ...runFailure(error, testCase), calls };
  }
  const toolCalls = run.toolCalls.length > 0 ? { toolCalls: run.toolCalls } : {};
  return { ...(await scoreRun(run, testCase, context)), ...toolCalls, calls };
}

/** Wraps a model so that each request's usage, time and cache hit are appended to `calls`. */
function withCallRecords(
  model: Model,
  calls: ModelCallRecord[],
  { repeat, price, beforeCall }: CaseRunOptions,
): Model {
  return {
    ...modelProperties(model),
    async *stream(request, options) {
      beforeCall?.();
      const call: ModelCallRecord = { isCached: false };
      calls.push(call);
      let start = performance.now();
      const cacheOptions: CacheStreamOptions & PacedStreamOptions = {
        ...options,
        repeat,
        onTurn: () => {
          start = performance.now();
        },
        onReplay: () => {
          call.isCached = true;
        },
        // An unreadable case is a result, and its replies are stored. Asking only such cases again
        // would raise the score with each rerun.
        onRunEnd: (listener) =>
          options.onRunEnd?.((error) => listener(isUnreadable(error) ? undefined : error)),
      };
      for await (const event of model.stream(request, cacheOptions)) {
        if (event.type === "finish") {
          call.usage = event.usage;
          call.cost = costOf(event.usage, price);
          call.durationMs = performance.now() - start;
        }
        yield event;
      }
    },
  };
}

/**
 * Converts a result to JSON. A schema's transform may give anything, such as a Date or a BigInt.
 */
export function asJson(value: unknown): Json {
  const text = JSON.stringify(value, (_, item) => (typeof item === "bigint" ? String(item) : item));
  return text === undefined ? null : (JSON.parse(text) as Json);
}

async function scoreRun(
  { result, toolCalls }: FinishedRun,
  { scorer }: CheckedCase,
  { judge, signal }: CaseRunOptions,
): Promise<ScoredResult> {
  const endedAtCalls = result.status === "tool-calls";
  if (endedAtCalls && !scorer.checksCalls) {
    const called = result.toolCalls.map(describeCall).join(", ");
    const message = `The model called ${called}, and nothing answers that. To score the call, expect it with $calls; to score the reply, give the case tool_results.`;
    const error = { code: "tool-calls-pending", message };
    return { outcome: "unreadable", ...scorer.zero(), got: null, error };
  }
  const got = asJson(result.data);
  try {
    const score = await scorer.score({ data: result.data, got, toolCalls, endedAtCalls }, judge);
    return { outcome: score.score === 1 ? "passed" : "wrong", ...score, got };
  } catch (error) {
    if (!(error instanceof ScorerError)) throw error;
    throwIfAborted(signal);
    return scorerFailure(got, error);
  }
}

/** A judge or `score()` threw. Its cache can fail like any other, which ends the evaluation. */
function scorerFailure(got: Json, { code, message, cause }: ScorerError): ScoredResult {
  if (cause instanceof PromptError && cause.code !== "aborted" && FATAL_CODES.includes(cause.code))
    throw cause;
  return { outcome: "failed", score: null, got, fields: {}, error: { code, message } };
}

function isUnreadable(error: unknown): boolean {
  if (!(error instanceof PromptError)) return false;
  const hadNoRoomToCorrect = error.code === "over-budget" && error.attempts?.at(-1) !== undefined;
  return REFUSED_REPLY_CODES.includes(error.code) || hadNoRoomToCorrect;
}

/** The result of a run that threw. It scores 0, unless a retry might succeed. */
function runFailure(failure: PromptError, { scorer }: CheckedCase): ScoredResult {
  const { code, message, attempts } = failure;
  const { text: reply, issues: found = [] } = attempts?.at(-1) ?? {};
  const issues =
    found.length > 0
      ? found.map((issue) => ({ path: issue.path, message: issue.message }))
      : undefined;
  const error = withoutUndefined({ code, message, reply, issues });
  const outcome = isUnreadable(failure) ? "unreadable" : "failed";
  if (outcome === "failed" && !isPermanent(failure))
    return { outcome, score: null, got: null, fields: {}, error };
  return { outcome, ...scorer.zero(), got: null, error };
}
