// Turns the name that a diagnostic suggests into an edit.
import {
  type CodeAction,
  CodeActionKind,
  type Diagnostic,
  type Position,
} from "vscode-languageserver";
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

/** A misspelt name, with its offset from the start of the mark. */
type Mistake = RegExpExecArray | undefined;

interface Suggestion {
  readonly meant: string;
  /** The message before the suggestion. It names the mistake. */
  readonly problem: string;
  readonly code: unknown;
}

const nearestTo = (meant: string, names: Iterable<string>): string | undefined =>
  nearestName(meant, names, Math.ceil(meant.length / 2));

/** Finds the misspelt name in the marked text, such as `lst` in `lst[str]`. */
function findInMark(marked: string, { meant, problem, code }: Suggestion): Mistake {
  const words = marked.matchAll(/^[$.]/.test(meant) ? SIGNED_WORD : WORD);
  const rightNames = TYPE_CODES.includes(code) ? TYPE_NAMES : [meant];
  const candidates = [...marked.matchAll(WHOLE_NAME), ...words].filter(
    ([name]) => problem.includes(name) && !rightNames.includes(name),
  );
  const names = new Set(candidates.map(([name]) => name));
  if (names.size === 1 && SYNONYM_CODES.includes(code)) return candidates[0];
  const nearest = nearestTo(meant, names);
  return candidates.find(([name]) => name === nearest);
}

/** Finds a name that the message quotes in a whole map or row, provided that it is there once. */
function findInBlock(block: string, { meant, problem }: Suggestion): Mistake {
  const quoted = Array.from(problem.matchAll(/"([^"]+)"/g), ([, name = ""]) => name);
  const wrong = nearestTo(
    meant,
    quoted.filter((name) => name !== meant),
  );
  const words = block.matchAll(/^[$.]/.test(meant) ? SIGNED_WORD : WORD);
  const [only, another] = [...words].filter(([name]) => name === wrong);
  return another ? undefined : only;
}

/** The rest of a position's line, and the lines below that are indented at least as far. */
function blockAt(document: TextDocument, start: Position): string {
  const rest = document.getText().slice(document.offsetAt(start));
  const end = rest.search(new RegExp(`\\n {0,${Math.max(start.character - 1, 0)}}\\S`));
  return end < 0 ? rest : rest.slice(0, end);
}

export function quickFix(document: TextDocument, diagnostic: Diagnostic): CodeAction | undefined {
  const { message, range, code } = diagnostic;
  const text = typeof message === "string" ? message : message.value;
  const match = SUGGESTION.exec(text);
  if (!match) return undefined;
  const meant = match[1] ?? match[2] ?? "";
  const suggestion = { meant, problem: text.slice(0, match.index), code };
  // A case is marked where it starts, and a mark over several lines is about a whole map.
  const isExact = code !== "invalid-case" && range.start.line === range.end.line;
  const mistake = isExact
    ? findInMark(document.getText(range), suggestion)
    : findInBlock(blockAt(document, range.start), suggestion);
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
