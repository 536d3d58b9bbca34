// Turns a reply into a result. It checks the limits and the finish reason, reads and coerces the
// reply, and then applies the user's schemas and rules.

import { describeCause, fail, type Issue, PromptError } from "../../core/errors.js";
import {
  asUnfinishedReason,
  isUnknownFinishReason,
  parseFinishReason,
} from "../../core/finish-reasons.js";
import { excerpt, type Json } from "../../core/json.js";
import { exceedsBytes, limitError } from "../../core/limits.js";
import type { FinishReason, Repair } from "../../core/model.js";
import { wholeReplyIssue } from "../instructions/answer-issues.js";
import { findMissingKeys } from "../shape/ensure.js";
import type { ValidationIssue, ValidationResult } from "../shape/shape.js";
import { applyRules, type Requirements, type Steps, validate } from "../shape/validate.js";
import { LEFT_OPEN, type ReadIssue } from "./format.js";
import {
  type CoercedAnswer,
  type ReadReplyOptions,
  type ReplyReading,
  readReply,
} from "./read-reply.js";
import { findKeyStrippedByUnion } from "./stripped-keys.js";

/** What `parse` needs to know beside the text. */
export interface ParseOptions {
  /**
   * Why the model stopped, in these words or the provider's. A reply that was cut off or declined
   * is refused.
   */
  readonly finishReason?: FinishReason | (string & {}) | null;
}

/** The data of a reply with the repairs that it needed, or why it has none. */
export type ParseResult<T> =
  | { readonly ok: true; readonly data: T; readonly repairs: Repair[]; readonly reasoning: string }
  | { readonly ok: false; readonly error: PromptError };

/** Everything that is needed to parse the replies to one request. */
export interface Contract extends ReadReplyOptions, Requirements {
  readonly shape: ReadReplyOptions["shape"];
  readonly sources?: Requirements["sources"];
}

/** A result, with the details that a run or a stream also needs. */
export interface ParseOutcome {
  readonly result: ParseResult<unknown>;
  /** The data before any schema transformed it. */
  readonly coerced?: Json;
  /** The reply without its reasoning. */
  readonly text?: string;
  /** Set where the model ended its reply inside a value. */
  readonly isLeftOpen?: boolean;
}

const FIXES = {
  no_payload: "Read the reply: the model may have declined, or may need clearer instructions.",
  truncated: "Allow more output tokens, or ask for less.",
  missing: "Ask again, or make the field optional.",
  invalid: "Ask again, or widen the shape.",
};
const ISSUES_IN_MESSAGE = 10;

/** An issue as one line, such as `age: is missing`. */
export const formatIssue = ({ path, message }: Issue): string =>
  path === "" ? message : `${path}: ${message}`;

const failure = (error: PromptError): ParseOutcome => ({ result: { ok: false, error } });

function refusal(code: keyof typeof FIXES, found: readonly ValidationIssue[]): ParseOutcome {
  const issues = found.map(({ path, message }) => ({ path, message }));
  const listed = issues.slice(0, ISSUES_IN_MESSAGE).map(formatIssue).join("; ").replace(/\.$/, "");
  const omitted = issues.length - ISSUES_IN_MESSAGE;
  const more = omitted > 0 ? `; and ${omitted} more` : "";
  const problem = `The reply was not accepted: ${listed}${more}.`;
  return failure(new PromptError({ code, problem, fix: FIXES[code], issues }));
}

const refusalFor = (issues: readonly ValidationIssue[]): ParseOutcome =>
  refusal(issues.some(({ missing }) => missing) ? "missing" : "invalid", issues);

/**
 * The whole parse, as a generator that yields what each rule returns. The synchronous and the
 * asynchronous parse both drive it.
 */
function* parseSteps(
  reply: string,
  contract: Contract,
  { finishReason }: ParseOptions,
): Steps<ParseOutcome> {
  const { limits } = contract;
  if (typeof reply !== "string")
    fail("invalid-value", `The reply to parse is ${excerpt(reply)}.`, "Pass the model's text.");
  if (exceedsBytes(reply, limits.replyBytes))
    return failure(limitError("replyBytes", limits, "The reply"));
  const unfinished = asUnfinishedReason(finishReason);
  if (unfinished === "refusal") return declined(reply);
  if (unfinished || isUnknownFinishReason(finishReason)) {
    const message = `the reply was cut off ${unfinished ? "at the token limit" : "by the server"}`;
    return refusal("truncated", [{ path: "", message }]);
  }
  const isFinished = parseFinishReason(finishReason) !== undefined;
  const reading = readReply(reply, { ...contract, isFinished });
  const { readIssue } = reading;
  if (readIssue?.code === "limit-exceeded")
    return failure(limitError("nesting", limits, "The reply"));
  if (readIssue?.code === "truncated" && isFinished)
    return {
      ...refusal("invalid", [withSubject({ ...LEFT_OPEN, path: readIssue.path })]),
      isLeftOpen: true,
    };
  if (readIssue) return refusal(readIssue.code, [withSubject(readIssue)]);
  try {
    return yield* validateReply(reading, contract);
  } catch (cause) {
    return ruleFailure(cause);
  }
}

/** An issue without a path is about the whole reply, and its message says so. */
function withSubject({
  path = "",
  message,
  missing,
}: Pick<ReadIssue, "path" | "message"> & { missing?: boolean }): ValidationIssue {
  return { path, message: path === "" ? wholeReplyIssue(message) : message, missing };
}

function* validateReply(reading: ReplyReading, contract: Contract): Steps<ParseOutcome> {
  const asWritten = yield* findAcceptedAsWritten(reading, contract);
  const { value, repairs, issues } = asWritten?.answer ?? reading;
  if (issues.length > 0) return refusalFor(issues.map(withSubject));
  const verdict = asWritten?.verdict ?? (yield* validate(value, contract));
  if (verdict.issues) return refusalFor(verdict.issues);
  const broken = yield* applyRules(verdict.value, contract.rules);
  if (broken.length > 0) return refusalFor(broken);
  const lost = findKeyStrippedByUnion(contract.shape, value, verdict.value);
  if (lost !== undefined) return unionFailure(lost);
  const { text, reasoning } = reading;
  return { result: { ok: true, data: verdict.value, repairs, reasoning }, coerced: value, text };
}

/** The first of the uncoerced readings that the user's schemas accept without a loss. */
function* findAcceptedAsWritten(
  { asWritten = [], issues }: ReplyReading,
  contract: Contract,
): Steps<{ answer: CoercedAnswer; verdict: ValidationResult } | undefined> {
  for (const answer of asWritten) {
    const verdict = yield* validate(answer.value, contract);
    if (verdict.issues) continue;
    if (findKeyStrippedByUnion(contract.shape, answer.value, verdict.value) !== undefined) continue;
    // `ensureKeys` can require a field that the schema does not.
    const isMissing = ({ path, missing }: ValidationIssue) =>
      missing && findMissingKeys(verdict.value as Json, path).length > 0;
    if (!issues.some(isMissing)) return { answer, verdict };
  }
  return undefined;
}

function declined(reply: string): ParseOutcome {
  const problem = `The model declined to answer${reply && `: ${excerpt(reply)}`}.`;
  const fix = "Change the request; asking again would not help.";
  return failure(new PromptError({ code: "refused", problem, fix }));
}

function unionFailure(path: string): ParseOutcome {
  const problem = `The reply has "${path}", and the schema dropped it: an earlier member of its union fits too.`;
  const fix = "Put the member with more fields first, or make the members strict.";
  return failure(new PromptError({ code: "invalid-shape", problem, fix }));
}

function ruleFailure(cause: unknown): ParseOutcome {
  const problem = `A rule or a schema's transform threw on this reply: ${describeCause(cause)}`;
  const fix = "To have the model correct its reply, return the reason instead of throwing.";
  return failure(new PromptError({ code: "rule-failed", problem, fix, cause }));
}

function asyncRuleFailure(): ParseOutcome {
  const problem =
    "A rule answered with a promise, as Zod also does where a transform throws, and parse() cannot wait.";
  const fix = "Use start(), run() or stream(), or await render().parser.parseAsync(reply).";
  return failure(new PromptError({ code: "async-rule", problem, fix }));
}

/** Parses a reply synchronously. A rule that returns a promise makes it fail. */
export function parseReply(
  reply: string,
  contract: Contract,
  options: ParseOptions = {},
): ParseOutcome {
  const steps = parseSteps(reply, contract, options);
  for (let step = steps.next(); ; step = steps.next(step.value)) {
    if (step.done) return step.value;
    if (step.value instanceof Promise) {
      step.value.catch(() => {});
      return asyncRuleFailure();
    }
  }
}

/** Parses a reply, and waits for asynchronous rules. */
export async function parseReplyAsync(
  reply: string,
  contract: Contract,
  options: ParseOptions = {},
): Promise<ParseOutcome> {
  const steps = parseSteps(reply, contract, options);
  let step = steps.next();
  while (!step.done)
    step = await Promise.resolve(step.value).then(
      (value) => steps.next(value),
      (cause) => steps.throw(cause),
    );
  return step.value;
}
