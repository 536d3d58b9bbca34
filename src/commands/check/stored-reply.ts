// Whether a sample's stored reply still fits the output.
import type { Sample } from "../../loader/load.js";
import { DROPPED_KEY } from "../../output/parse/coercion/coerce.js";
import { issueText, parseNow } from "../../output/parse/parser.js";
import { type Diagnostic, diagnosticAt } from "../../project/diagnostics.js";
import { replyText } from "../../project/project.js";
import type { Draft } from "../../render/draft.js";
import { contractOf } from "../../render/output.js";
import { Resolver } from "../../render/resolver.js";

export function staleReply(draft: Draft, { name, reply }: Sample): Diagnostic[] {
  const result = reply && parseNow(replyText(reply), contractOf(new Resolver(draft))).result;
  if (!result) return [];
  if (result.ok) {
    return result.repairs
      .filter(({ message }) => message === DROPPED_KEY)
      .map(({ path }) =>
        diagnosticAt(
          "warning",
          "unused-reply-key",
          `The reply of the sample "${name}" has "${path}", which the output does not. Update the reply, or the shape.`,
          reply?.origin,
        ),
      );
  }
  const reason = result.error.issues.slice(0, 10).map(issueText).join("; ") || result.error.summary;
  return [
    diagnosticAt(
      "error",
      "stale-reply",
      `The reply of the sample "${name}" does not fit the output (${result.error.code}): ${reason}. Update the reply, or the shape.`,
      reply?.origin,
    ),
  ];
}
