// Checks that a sample's stored reply still fits the output.
import type { Sample } from "../../loader/load-prompt.js";
import { formatIssue, parseReply } from "../../output/parse/parser.js";
import { DROPPED_KEY } from "../../output/parse/repairs.js";
import { type Diagnostic, diagnosticAt } from "../../project/diagnostics.js";
import { replyText } from "../../project/project.js";
import type { Draft } from "../../render/draft.js";
import { contractOf } from "../../render/output.js";
import { Resolver } from "../../render/resolver.js";

const MOST_ISSUES = 10;
const FIX = "Update the reply, or the shape.";

export function checkStoredReply(draft: Draft, { name, reply }: Sample): Diagnostic[] {
  if (!reply) return [];
  const { result } = parseReply(replyText(reply), contractOf(new Resolver(draft)));
  if (!result) return [];
  const subject = `The reply of the sample "${name}"`;
  if (result.ok) {
    const droppedKeys = result.repairs.filter(({ message }) => message === DROPPED_KEY);
    return droppedKeys.map(({ path }) => {
      const message = `${subject} has "${path}", which the output does not. ${FIX}`;
      return diagnosticAt("warning", "unused-reply-key", message, reply.origin);
    });
  }
  const { code, issues, summary } = result.error;
  const reason = issues.slice(0, MOST_ISSUES).map(formatIssue).join("; ") || summary;
  const message = `${subject} does not fit the output (${code}): ${reason}. ${FIX}`;
  return [diagnosticAt("error", "stale-reply", message, reply.origin)];
}
