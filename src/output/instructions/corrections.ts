// What a model is told after a reply that was refused. Measure a change with `npm run bench:model`.
import type { Issue } from "../../core/errors.js";
import { formatIssue } from "../parse/parser.js";

/** A long list with an issue in every item would otherwise fill the context. */
export const MAX_ISSUES_SENT = 20;

/**
 * The assistant's turn in place of an empty reply. Providers refuse a blank message, and some
 * refuse a user's message straight after a tool's.
 */
export const EMPTY_REPLY_TEXT = "(no reply)";

function issueLines(issues: readonly Issue[]): string[] {
  const lines = issues
    .slice(0, MAX_ISSUES_SENT)
    .map((issue) => `- ${formatIssue(issue).replace(/[\n\r]+/g, " ")}`);
  const omitted = issues.length - lines.length;
  return omitted > 0 ? [...lines, `- and ${omitted} more`] : lines;
}

/**
 * The user's turn that follows a refused reply. It ends with the output's instructions.
 * docs/figures.md says how many replies a correction rescues.
 */
export function correctionMessage(issues: readonly Issue[], instructions: string): string {
  const lines = [
    "Your reply was not accepted:",
    ...issueLines(issues),
    "Send the whole reply again, corrected.",
    instructions,
  ];
  return lines.join("\n").trimEnd();
}

/**
 * Added to the first request, in place of a correction, when the model has repeated a refused
 * reply. Such a model would copy its own reply once more if it were shown it.
 */
export function reminderMessage(issues: readonly Issue[]): string {
  const heading = "An earlier reply was not accepted. Avoid its faults:";
  return [heading, ...issueLines(issues)].join("\n");
}

// The issues of a reply that is no answer at all.

export const REPLY_IS_EMPTY = "the reply is empty";
export const REPLY_IS_ONLY_REASONING =
  "the reply has only reasoning; end the reasoning, and write the answer after it";
export const CALL_WAS_LOST =
  "the reply ended in a tool call that did not arrive; make the call again, or answer without it";

export const callWasRejected = (reason: string): string =>
  `the server rejected the tool call; make the call again, corrected. Its reason: ${reason}`;

export const callIsText = (tool: string): string =>
  `the reply has a call to "${tool}" written as text, so the tool did not run; make it a real tool call`;

export const callIsForbidden = (tool: string): string =>
  `the reply has a call to "${tool}", but no tool may be called; answer without it`;
