// The errors that a user gets when a reply is no answer, or when retrying does not help.

import { describeCause, type FailedAttempt, PromptError } from "../core/errors.js";
import type { OutputFormat } from "../core/format-names.js";
import {
  CALL_WAS_LOST,
  callIsForbidden,
  callIsText,
  callWasRejected,
  REPLY_IS_EMPTY,
  REPLY_IS_ONLY_REASONING,
} from "../output/instructions/corrections.js";
import { formatIssue } from "../output/parse/parser.js";
import type { NoAnswer } from "./no-answer.js";

interface Wording {
  /** What the model is told. */
  readonly issue: string;
  /** What the user is told. */
  readonly problem: string;
  readonly fix: string;
}

function wordingOf(noAnswer: NoAnswer): Wording {
  switch (noAnswer.kind) {
    case "empty":
      return {
        issue: REPLY_IS_EMPTY,
        problem: "The model's reply is empty.",
        fix: "Check that no stop sequence ends it at once and that the server does not drop a tool call, or use another model.",
      };
    case "only-reasoning":
      return {
        issue: REPLY_IS_ONLY_REASONING,
        problem: "The model's reply has only reasoning, and no answer after it.",
        fix: "If the server puts the answer into the reasoning, as some do with native: true, turn off native, the model's thinking or the server's reasoning parser.",
      };
    case "lost-call":
      return {
        issue: CALL_WAS_LOST,
        problem: "The model stopped to call a tool, but the server sent no call.",
        fix: "Check that the server can parse this model's tool calls, or use another model or server.",
      };
    case "rejected-call":
      return {
        issue: callWasRejected(noAnswer.reason),
        problem: `The server rejected the tool call: ${describeCause(noAnswer.reason)}`,
        fix: "Describe the tool's arguments more clearly, or use a stronger model.",
      };
    case "text-call":
      return {
        issue: callIsText(noAnswer.tool),
        problem: `The model wrote a call to "${noAnswer.tool}" as text, which is never run: the server does not parse this model's tool calls.`,
        fix: "Turn on the server's tool call parser or chat template for this model, or use a model whose calls it can parse.",
      };
    case "forbidden-call":
      return {
        issue: callIsForbidden(noAnswer.tool),
        problem: `The model wrote a call to "${noAnswer.tool}" as text, although toolChoice is "none".`,
        fix: "Allow the call, or leave the tools out of this request.",
      };
  }
}

/** The refusal of a reply that is no answer. */
export function noAnswerError(noAnswer: NoAnswer): PromptError {
  const { issue, problem, fix } = wordingOf(noAnswer);
  return new PromptError({
    code: "no_payload",
    problem,
    fix,
    issues: [{ path: "", message: issue }],
  });
}

/**
 * Adds the refusal to a budget error, which would otherwise read as if the prompt itself were too
 * long.
 */
export function noRoomToCorrectError(excess: PromptError, { issues }: FailedAttempt): PromptError {
  const cause = issues.slice(0, 3).map(formatIssue).join("; ");
  return excess.withFix(
    `The reply was refused (${cause}), and its correction was not sent. Give the budget headroomTokens, or raise it.`,
  );
}

interface RetrySummary {
  readonly attempts: number;
  readonly isNative: boolean;
  readonly hasExamples: boolean;
  /** The output format. Plain text has none. */
  readonly format?: OutputFormat;
  /** Why the last reply was no answer at all, which has remedies of its own. */
  readonly noAnswer?: NoAnswer;
}

/** The last refusal, with the remedies that have not been tried yet as its fix. */
export function retriesExhaustedError(
  error: PromptError,
  { attempts, isNative, hasExamples, format, noAnswer }: RetrySummary,
): PromptError {
  const asked = `The model was asked ${attempts === 1 ? "once" : `${attempts} times`}.`;
  if (noAnswer) return error.withFix(`${asked} ${wordingOf(noAnswer).fix}`);
  const remedies = [
    format && !isNative && "native: true, so that the server holds the model to the shape",
    !hasExamples && 'examples, best with { as: "turns" }',
    format && !isNative && (format === "json" ? "another format" : 'the "json" format'),
    "a stronger model",
  ];
  return error.withFix(`${asked} What could help: ${remedies.filter(Boolean).join("; ")}.`);
}

/** The error for tool results that would fit, if only the prompt could be trimmed again. */
export function signedPromptError(excess: PromptError): PromptError {
  return excess.withFix(
    "The prompt cannot be trimmed again, because the model's signed reasoning is bound to it. Give the budget headroomTokens for tool results, or raise it.",
  );
}
