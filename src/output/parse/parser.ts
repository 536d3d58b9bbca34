// From a reply to a result: limits, the finish reason, reading, and then the user's checks.
import { fail, type Issue, PromptError, reasonOf } from "../../core/errors.js";
import { isFailure, meaningOf, unfinishedBy } from "../../core/finish-reasons.js";
import { excerpt, type Json } from "../../core/json.js";
import { exceedsBytes, limitError } from "../../core/limits.js";
import type { FinishReason, Repair } from "../../core/model.js";
import { missingAt } from "../shape/ensure.js";
import type { Finding, Verdict } from "../shape/shape.js";
import { applyRules, type Requirements, type Steps, validate } from "../shape/validate.js";
import { type Fault, LEFT_OPEN } from "./format.js";
import {
  type CoercedAnswer,
  type ReadOptions,
  type ReplyReading,
  readReply,
} from "./read-reply.js";
import { findKeyStrippedByUnion } from "./stripped-keys.js";

/** What `parse` needs to know beside the text. */
export interface ParseOptions {
  /** Why the model stopped, in these words or the provider's. A reply that was cut off or declined is refused. */
  readonly finishReason?: FinishReason | (string & {}) | null;
}

/** The data of a reply with the repairs that it needed, or why it has none. */
export type ParseResult<T> =
  | { readonly ok: true; readonly data: T; readonly repairs: Repair[]; readonly reasoning: string }
  | { readonly ok: false; readonly error: PromptError };

export interface Contract extends ReadOptions, Requirements {
  readonly shape: ReadOptions["shape"];
  readonly sources?: Requirements["sources"];
}

/** A result, with what a run or a stream needs of how it came about. */
export interface ParseOutcome {
  readonly result: ParseResult<unknown>;
  /** The data before any schema transformed it. */
  readonly coerced?: Json;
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

export const issueText = ({ path, message }: Issue): string =>
  path === "" ? message : `${path}: ${message}`;

function refusal(code: keyof typeof FIXES, findings: readonly Finding[]): ParseOutcome {
  const issues = findings.map(({ path, message }) => ({ path, message }));
  const more =
    issues.length > ISSUES_IN_MESSAGE ? `; and ${issues.length - ISSUES_IN_MESSAGE} more` : "";
  const problem = `The reply was not accepted: ${issues.slice(0, ISSUES_IN_MESSAGE).map(issueText).join("; ").replace(/\.$/, "")}${more}.`;
  return {
    result: { ok: false, error: new PromptError({ code, problem, fix: FIXES[code], issues }) },
  };
}

const refusalFor = (findings: readonly Finding[]): ParseOutcome =>
  refusal(findings.some(({ missing }) => missing) ? "missing" : "invalid", findings);

function* parseSteps(
  reply: string,
  contract: Contract,
  { finishReason }: ParseOptions,
): Steps<ParseOutcome> {
  const { limits } = contract;
  if (typeof reply !== "string")
    fail("invalid-value", `The reply to parse is ${excerpt(reply)}.`, "Pass the model's text.");
  if (exceedsBytes(reply, limits.replyBytes))
    return { result: { ok: false, error: limitError("replyBytes", limits, "The reply") } };
  const unfinished = unfinishedBy(finishReason);
  if (unfinished === "refusal") return declined(reply);
  if (unfinished || isFailure(finishReason)) {
    const message = `the reply was cut off ${unfinished ? "at the token limit" : "by the server"}`;
    return refusal("truncated", [{ path: "", message }]);
  }
  const isWhole = meaningOf(finishReason) !== undefined;
  const reading = readReply(reply, { ...contract, isWhole });
  const { readIssue: fault } = reading;
  if (fault?.code === "limit-exceeded")
    return { result: { ok: false, error: limitError("nesting", limits, "The reply") } };
  if (fault?.code === "truncated" && isWhole)
    return {
      ...refusal("invalid", [withSubject({ ...LEFT_OPEN, path: fault.path })]),
      isLeftOpen: true,
    };
  if (fault) return refusal(fault.code, [withSubject(fault)]);
  try {
    return yield* validateReply(reading, contract);
  } catch (cause) {
    return ruleFailure(cause);
  }
}

/** A fault without a path is about the reply as a whole. */
function withSubject({
  path = "",
  message,
  missing,
}: Pick<Fault, "path" | "message"> & { missing?: boolean }): Finding {
  return { path, message: path === "" ? `the reply ${message}` : message, missing };
}

function* validateReply(reading: ReplyReading, contract: Contract): Steps<ParseOutcome> {
  const asWritten = yield* findAcceptedAsWritten(reading, contract);
  const { value, repairs, issues: findings } = asWritten?.answer ?? reading;
  if (findings.length > 0) return refusalFor(findings.map(withSubject));
  const verdict = asWritten?.verdict ?? (yield* validate(value, contract));
  if (verdict.findings) return refusalFor(verdict.findings);
  const broken = yield* applyRules(verdict.value, contract.rules);
  if (broken.length > 0) return refusalFor(broken);
  const lost = findKeyStrippedByUnion(contract.shape, value, verdict.value);
  if (lost !== undefined) return unionFailure(lost);
  const { text, reasoning } = reading;
  return { result: { ok: true, data: verdict.value, repairs, reasoning }, coerced: value, text };
}

/** The first of the uncoerced readings that the user's schemas accept without a loss. */
function* findAcceptedAsWritten(
  { asWritten = [], issues: findings }: ReplyReading,
  contract: Contract,
): Steps<{ answer: CoercedAnswer; verdict: Verdict } | undefined> {
  for (const answer of asWritten) {
    const verdict = yield* validate(answer.value, contract);
    if (
      verdict.findings ||
      findKeyStrippedByUnion(contract.shape, answer.value, verdict.value) !== undefined
    )
      continue;
    // `ensureKeys` can require a field that the schema does not.
    const isMissing = ({ path, missing }: Finding) =>
      missing && missingAt(verdict.value as Json, path).length > 0;
    if (!findings.some(isMissing)) return { answer, verdict };
  }
  return undefined;
}

function declined(reply: string): ParseOutcome {
  const problem = `The model declined to answer${reply && `: ${excerpt(reply)}`}.`;
  const fix = "Change the request; asking again would not help.";
  return { result: { ok: false, error: new PromptError({ code: "refused", problem, fix }) } };
}

function unionFailure(path: string): ParseOutcome {
  const problem = `The reply has "${path}", and the schema dropped it: an earlier member of its union fits too.`;
  const fix = "Put the member with more fields first, or make the members strict.";
  return { result: { ok: false, error: new PromptError({ code: "invalid-shape", problem, fix }) } };
}

function ruleFailure(cause: unknown): ParseOutcome {
  const problem = `A rule or a schema's transform threw on this reply: ${reasonOf(cause)}`;
  const fix = "To have the model correct its reply, return the reason instead of throwing.";
  return {
    result: { ok: false, error: new PromptError({ code: "rule-failed", problem, fix, cause }) },
  };
}

export function parseNow(
  reply: string,
  contract: Contract,
  options: ParseOptions = {},
): ParseOutcome {
  const steps = parseSteps(reply, contract, options);
  for (let step = steps.next(); ; step = steps.next(step.value)) {
    if (step.done) return step.value;
    if (step.value instanceof Promise) {
      step.value.catch(() => {});
      const problem =
        "A rule answered with a promise, as Zod also does where a transform throws, and parse() cannot wait.";
      return {
        result: {
          ok: false,
          error: new PromptError({
            code: "async-rule",
            problem,
            fix: "Use start(), run() or stream(), or await render().parser.parseAsync(reply).",
          }),
        },
      };
    }
  }
}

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
