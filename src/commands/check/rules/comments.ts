// Warns of a YAML comment that looks like the rest of a sentence. The loader itself refuses the
// cases that are certain, such as "Our #1".
import { excerpt } from "../../../core/json.js";
import { originAt } from "../../../core/source.js";
import { commentAfter, isName, QUOTE_OR_SPACE } from "../../../loader/yaml-comments.js";
import type { Diagnostic } from "../../../project/diagnostics.js";
import { childValues, stringOf, type Value } from "../../../value/value.js";
import { type LintRule, warning } from "./rule.js";

export const cutSentences: LintRule = ({ root }) => warningsIn(root);

/** In "Start headings with # and a space.", the text stops early and the comment completes it. */
function endsSentence(text: string, comment: string): boolean {
  const isProse = /^\p{Lu}|\s/u.test(text) && !isName(text);
  const isUnfinished = isProse && /[\p{L}\p{N},]$/u.test(text);
  return isUnfinished && /^# [\p{Ll}\p{N}].*[.!?]\s*$/u.test(comment);
}

function warningsIn(node: Value): Diagnostic[] {
  const text = stringOf(node);
  const span = node.origin?.span;
  if (text === undefined || !span) return childValues(node).flatMap(warningsIn);
  const isQuoted = /["'|>]/.test(span.source.text.charAt(span.start));
  const comment = isQuoted ? undefined : commentAfter(span);
  if (comment?.gap !== 1 || !endsSentence(text, comment.text)) return [];
  const problem = `YAML reads ${excerpt(comment.text)} as a comment, so it is not sent.`;
  const origin = originAt(span.source, comment.offset);
  return [warning("cut-by-comment", `${problem} ${QUOTE_OR_SPACE}`, origin)];
}
