// What a model is told after a reply that was refused, and what the user is told when that does not help.
import type { FailedAttempt, PromptError } from "../core/errors.js";
import type { OutputFormat } from "../core/format-names.js";
import { issueText } from "../reply/parser.js";

/** A long list with one fault in every item would otherwise fill the context. */
const ISSUES_TOLD = 20;

function faultLines({ issues }: PromptError): string[] {
  const lines = issues.slice(0, ISSUES_TOLD).map((issue) => `- ${issueText(issue).replace(/[\n\r]+/g, " ")}`);
  return issues.length > ISSUES_TOLD ? [...lines, `- and ${issues.length - ISSUES_TOLD} more`] : lines;
}

/** The turn that follows a refused reply. `form` is the output's instructions. */
export function correction(error: PromptError, form = ""): string {
  const lines = ["Your reply was not accepted:", ...faultLines(error), "Send the whole reply again, corrected.", form];
  return lines.join("\n").trimEnd();
}

/** Joins the first request where the model repeats itself, since it would copy its own reply once more. */
export function reminder(error: PromptError): string {
  return ["An earlier reply was not accepted. Avoid its faults:", ...faultLines(error)].join("\n");
}

/** Without its cause, this error would read as if the prompt itself were too long. */
export function withoutRoomToCorrect(excess: PromptError, { issues }: FailedAttempt): PromptError {
  const cause = issues.slice(0, 3).map(issueText).join("; ");
  return excess.withFix(
    `The reply was refused (${cause}), and its correction was not sent. Give the budget headroomTokens, or raise it.`,
  );
}

interface Tried {
  readonly attempts: number;
  readonly isNative: boolean;
  readonly hasExamples: boolean;
  /** Plain text has none. */
  readonly format?: OutputFormat;
}

/** The last refusal, with what has not been tried yet. */
export function gaveUp(error: PromptError, { attempts, isNative, hasExamples, format }: Tried): PromptError {
  const remedies = [
    format && !isNative && "native: true, so that the server holds the model to the shape",
    !hasExamples && 'examples, best with { as: "turns" }',
    format && !isNative && (format === "json" ? "another format" : 'the "json" format'),
    "a stronger model",
  ];
  const times = attempts === 1 ? "once" : `${attempts} times`;
  return error.withFix(`The model was asked ${times}. What could help: ${remedies.filter(Boolean).join("; ")}.`);
}
