// Turns the name that a diagnostic suggests into an edit.
import { type CodeAction, CodeActionKind, type Diagnostic } from "vscode-languageserver";
import type { TextDocument } from "vscode-languageserver-textdocument";
import { nearestName } from "../../core/suggest.js";
import { TYPE_NAMES } from "../../output/shape/type-tokens.js";

/** How `check` suggests a name: `Did you mean "instruct"?`, or for an old key `Write .x.` */
const SUGGESTION = /Did you mean "([^"\n]+)"\?[^"]*$|is an old name\. Write (\S+)\.$/;
const WORD = /[\p{L}\p{N}\p{M}_-]+/gu;
/** A word with the sign that starts a key such as `$type` or `.agent`. */
const SIGNED_WORD = /[$.]?[\p{L}\p{N}\p{M}_-]+/gu;
/** A name with dots or spaces, such as the model `gpt-4.1`, inside its quotes if it has any. */
const WHOLE_NAME = /(?<=^["']?)[^"'{}[\]<>|\n]+(?=["']?$)/g;

/** These may suggest a name that is spelt quite differently, as `chat_history` for `history`. */
const SYNONYM_CODES: readonly unknown[] = ["near-slot", "near-type", "near-option", "old-key"];
const TYPE_CODES: readonly unknown[] = ["near-type", "unknown-type"];

/**
 * Finds the misspelt name in the marked text, such as `lst` in `lst[str]`. The message must name
 * it too, since a mark may be only near the mistake, as at the start of a row of cases.
 */
function findMistake(
  marked: string,
  meant: string,
  { problem, code }: { problem: string; code: unknown },
): RegExpExecArray | undefined {
  const words = marked.matchAll(/^[$.]/.test(meant) ? SIGNED_WORD : WORD);
  const rightNames = TYPE_CODES.includes(code) ? TYPE_NAMES : [meant];
  const candidates = [...marked.matchAll(WHOLE_NAME), ...words].filter(
    ([name]) => problem.includes(name) && !rightNames.includes(name),
  );
  const names = new Set(candidates.map(([name]) => name));
  if (names.size === 1 && SYNONYM_CODES.includes(code)) return candidates[0];
  const nearest = nearestName(meant, names, Math.ceil(meant.length / 2));
  return candidates.find(([name]) => name === nearest);
}

export function quickFix(document: TextDocument, diagnostic: Diagnostic): CodeAction | undefined {
  const { message, range, code } = diagnostic;
  const text = typeof message === "string" ? message : message.value;
  const match = SUGGESTION.exec(text);
  const meant = match?.[1] ?? match?.[2];
  // A mark over several lines is about a whole map, and does not say which word is wrong.
  if (meant === undefined || range.start.line !== range.end.line) return undefined;
  const problem = text.slice(0, match?.index);
  const mistake = findMistake(document.getText(range), meant, { problem, code });
  if (!mistake) return undefined;
  const offset = document.offsetAt(range.start) + mistake.index;
  const start = document.positionAt(offset);
  const end = document.positionAt(offset + mistake[0].length);
  return {
    title: `Change "${mistake[0]}" to "${meant}"`,
    kind: CodeActionKind.QuickFix,
    diagnostics: [diagnostic],
    isPreferred: true,
    edit: { changes: { [document.uri]: [{ range: { start, end }, newText: meant }] } },
  };
}
