// Turns the name that a diagnostic suggests into an edit.
import { type CodeAction, CodeActionKind, type Diagnostic } from "vscode-languageserver";
import type { TextDocument } from "vscode-languageserver-textdocument";
import { nearestName } from "../../core/suggest.js";
import { TYPE_NAMES } from "../../output/shape/type-tokens.js";

/** How `check` suggests a name: `Did you mean "instruct"?`, or `Write .execution.` for an old key. */
const SUGGESTION = /Did you mean "([^"\n]+)"\?[^"]*$|is an old name\. Write (\S+)\.$/;
const WORD = /[\p{L}\p{N}\p{M}_-]+/gu;
/** A word with the sign that starts a key such as `$type` or `.agent`. */
const SIGNED_WORD = /[$.]?[\p{L}\p{N}\p{M}_-]+/gu;
/** A name with dots or spaces, such as the model `gpt-4.1`, inside its quotes if it has any. */
const WHOLE_NAME = /(?<=^["']?)[^"'{}[\]<>|\n]+(?=["']?$)/g;

/** Finds the misspelt name in the marked text, such as `lst` in `lst[str]`. */
function findMistake(marked: string, meant: string, code: unknown): RegExpExecArray | undefined {
  const words = [...marked.matchAll(/^[$.]/.test(meant) ? SIGNED_WORD : WORD)];
  const candidates = [...marked.matchAll(WHOLE_NAME), ...words].filter(([name]) =>
    TYPE_NAMES.includes(meant) && code !== "missing-model"
      ? !TYPE_NAMES.includes(name)
      : name !== meant,
  );
  const names = new Set(candidates.map(([name]) => name));
  // A lone word may be a synonym, as `history` is of `chat_history`. Among several, it is a typo.
  const name =
    names.size === 1 ? [...names][0] : nearestName(meant, names, Math.ceil(meant.length / 2));
  return candidates.find(([candidate]) => candidate === name);
}

export function quickFix(document: TextDocument, diagnostic: Diagnostic): CodeAction | undefined {
  const { message, range, code } = diagnostic;
  const match = SUGGESTION.exec(typeof message === "string" ? message : message.value);
  const meant = match?.[1] ?? match?.[2];
  // A mark over several lines is about a whole map, and does not say which word is wrong.
  if (meant === undefined || range.start.line !== range.end.line) return undefined;
  const mistake = findMistake(document.getText(range), meant, code);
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
