// Finds unquoted text that YAML cuts short, because it reads " #" as the start of a comment.
import { fail } from "../core/errors.js";
import { excerpt } from "../core/json.js";
import { originAt, type Source, type Span } from "../core/source.js";
import { parseToken } from "../output/shape/type-tokens.js";

/** The fix for text that a comment cuts short. */
export const QUOTE_OR_SPACE =
  'To keep it, put the whole text in quotes. For a comment, write two spaces, "#" and a space.';

export interface TrailingComment {
  /** The number of spaces before the "#". */
  readonly gap: number;
  readonly offset: number;
  /** From the "#" to the end of its line. */
  readonly text: string;
}

/** The comment that follows a value on the same line. */
export function commentAfter({ source, end }: Span): TrailingComment | undefined {
  const pattern = /([ \t]*)(#.*)/y;
  pattern.lastIndex = end;
  const [, spaces = "", text] = pattern.exec(source.text) ?? [];
  return text === undefined ? undefined : { gap: spaces.length, offset: end + spaces.length, text };
}

/** "gpt-4o", "./base.yaml" or "list[str]": a name or a type, which no sentence starts with. */
export function isName(value: string): boolean {
  const isIdentifier = /^[a-z.][\w./:-]*$/.test(value) && /[\d./_:-]./.test(value);
  return isIdentifier || parseToken(value) !== undefined;
}

/**
 * "Our #1 rule" and "Join #general" are text. A real comment has a space after its "#", or more
 * than one before it.
 */
function isPartOfText(value: string, { gap, text }: TrailingComment): boolean {
  if (/^#\d/.test(text)) return true;
  return /^#\S/.test(text) && gap <= 1 && !isName(value);
}

const columnOf = (text: string, offset: number): number =>
  offset - text.lastIndexOf("\n", offset - 1) - 1;

/** Text that is wrapped just before "#1" has its next line indented under its key or dash. */
function wrappedLine({ source, end }: Span, collectionStart: number): TrailingComment | undefined {
  const pattern = /([ \t]*\n( +))(#\d.*)/y;
  pattern.lastIndex = end;
  const [, before = "", indent = "", text] = pattern.exec(source.text) ?? [];
  if (text === undefined || indent.length <= columnOf(source.text, collectionStart))
    return undefined;
  return { gap: 1, offset: end + before.length, text };
}

/** Checks unquoted text, which may be empty. `collectionStart` is where its map or list starts. */
export function refuseCutText(value: string, span: Span, collectionStart: number): void {
  const comment = commentAfter(span) ?? wrappedLine(span, collectionStart);
  if (comment && isPartOfText(value, comment)) refuse(comment, span.source);
}

function refuse({ text, offset }: TrailingComment, source: Source): never {
  return fail(
    "syntax-error",
    `YAML reads ${excerpt(text)} as a comment, so it would be left out of the text.`,
    QUOTE_OR_SPACE,
    originAt(source, offset),
  );
}
