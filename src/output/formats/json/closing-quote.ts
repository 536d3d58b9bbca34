// Decides whether a quote ends a string, or is an unescaped quote inside it. In valid JSON it
// always ends the string. The rules are tried in order, and the first that returns a role decides.
// In each example, the quote in question is the last one before the text that the rule is about.
import { isCloser, isComma, isOpener, isWhitespace, type TokenContext, WINDOW } from "./input.js";

/** `inner` is part of the text, `wait` needs the next chunk, and `broken` could be either. */
export type QuoteRole = "close" | "inner" | "wait" | "broken";

export interface StringSoFar {
  /** Whether an earlier quote was taken for part of the text. */
  readonly hasInnerQuotes: boolean;
  /** Whether such a quote opened a quotation that has not ended. */
  readonly isQuoting: boolean;
  /** Whether this quote stands where a quotation could begin. */
  readonly couldOpen: boolean;
  /** Whether the text has quotes inside an unclosed bracket, as JSON or code in a string does. */
  readonly isInBrackets: boolean;
  /** Whether a comma or a line break comes just before this quote. */
  readonly followsBreak: boolean;
}

/** A quote, and the first thing after it that is not blank. */
interface Lookahead {
  readonly context: TokenContext;
  readonly string: StringSoFar;
  /** The index of the quote. */
  readonly at: number;
  /** The index of `character`, the first one after the quote and any whitespace or comments. */
  readonly next: number;
  readonly character: string;
}

type QuoteRule = (lookahead: Lookahead) => QuoteRole | undefined;

const VALUE_START = /["'“‘{[｛［\d-]|true|false|null/y;
const QUOTE = /["'“‘＂]/;

/** Whether nothing in the string so far suggests that this quote is an inner one. */
const isPlain = ({ string }: Lookahead): boolean => !string.hasInnerQuotes && !string.couldOpen;
const isSpaced = ({ at, next }: Lookahead): boolean => next > at + 1;
const endsLine = ({ context, at, next }: Lookahead): boolean =>
  context.input.breaksLine(at + 1, next);
const closesIf = (condition: boolean): QuoteRole | undefined => (condition ? "close" : undefined);

/** Nothing follows, or nothing within the window. */
const nothingFollows: QuoteRule = ({ context: { input }, string, at, next }) => {
  if (next - at > WINDOW) return string.isQuoting ? "inner" : "close";
  if (next < input.text.length) return undefined;
  return input.ended ? "close" : "wait";
};

/** A quote between brackets inside the string is text, as in `"use {"a": "b", "c": "d"} here"`. */
const insideBrackets: QuoteRule = ({ string }) => (string.isInBrackets ? "inner" : undefined);

/** Decides on a quote that a comma follows, as in `"a", ...`. */
const commaFollows: QuoteRule = (lookahead) => {
  if (!isComma(lookahead.character)) return undefined;
  return isPlain(lookahead) ? "close" : afterComma(lookahead, lookahead.string.hasInnerQuotes);
};

/** `"a"; "b": 1`, but not `"say "a"; then go"`. */
const semicolonFollows: QuoteRule = (lookahead) =>
  lookahead.character === ";" && isPlain(lookahead) ? afterComma(lookahead, true) : undefined;

/** `"a"]` */
const closerFollows: QuoteRule = ({ context, string, next, character }) =>
  isCloser(character) || (character === ")" && context.isInTuple)
    ? afterClosers(context, next, string)
    : undefined;

/**
 * Decides on a quote that a list item follows without a comma: `["a" "b"]`, or an item on each
 * line.
 */
const itemFollows: QuoteRule = (lookahead) => {
  const { context, string, character } = lookahead;
  if (!context.isInList || string.isQuoting || string.couldOpen) return undefined;
  const startsItem = isSpaced(lookahead) && QUOTE.test(character);
  return closesIf(startsItem || (isPlain(lookahead) && (character === ":" || endsLine(lookahead))));
};

/** `["a""b"]` is two items, or one whose quote is doubled as in CSV. */
const quoteTouches: QuoteRule = (lookahead) => {
  const { context, at, character } = lookahead;
  if (!context.isInList || !isPlain(lookahead) || character !== context.input.text.charAt(at))
    return undefined;
  return /[\p{L}\p{N}]/u.test(context.input.text.charAt(at + 2)) ? "broken" : undefined;
};

/**
 * Decides on a quote that a key follows without a comma: `"a" "n": 1`, or `"a" n: 1` where `n` is
 * a field.
 */
const keyFollows: QuoteRule = (lookahead) => {
  const { context, string, next } = lookahead;
  const key = context.isInList ? undefined : context.input.keyAt(next);
  if (!key) return undefined;
  const isApart = isSpaced(lookahead) && !string.isQuoting;
  if (key.isQuoted) return closesIf(isApart || context.isField(key.name));
  return closesIf(
    isApart && context.isField(key.name) && (isPlain(lookahead) || endsLine(lookahead)),
  );
};

/** The fence closes, and the brace before it was left out. */
const fenceFollows: QuoteRule = (lookahead) => {
  const { context, string, next } = lookahead;
  return closesIf(
    !string.isQuoting &&
      context.input.isFenceAt(next) &&
      (isPlain(lookahead) || endsLine(lookahead)),
  );
};

/** The next chunk may still complete a key, a comment or a fence. */
const moreMayFollow: QuoteRule = (lookahead) => {
  const mayStartOne = isSpaced(lookahead) || /["'/#+`]/.test(lookahead.character);
  return mayStartOne &&
    !lookahead.string.isQuoting &&
    lookahead.context.input.mayGrow(lookahead.at + 1)
    ? "wait"
    : undefined;
};

/** Detects strings that are joined as in code: `"a" + "b"`. */
const isConcatenated: QuoteRule = ({ context: { input }, string, next, character }) => {
  if (character !== "+" || string.isQuoting) return undefined;
  return QUOTE.test(input.text.charAt(input.skipGap(next + 1, false))) ? "broken" : undefined;
};

/** `"Rex, "age": 3`: the next key starts here, so the string's own closing quote was left out. */
const opensNextKey: QuoteRule = ({ context, string, at }) => {
  const key = string.isQuoting || context.isInList ? undefined : context.input.keyAt(at);
  return key && (string.followsBreak || (string.hasInnerQuotes && context.isField(key.name)))
    ? "broken"
    : undefined;
};

const RULES: readonly QuoteRule[] = [
  nothingFollows,
  insideBrackets,
  commaFollows,
  semicolonFollows,
  closerFollows,
  itemFollows,
  quoteTouches,
  keyFollows,
  fenceFollows,
  moreMayFollow,
  isConcatenated,
  opensNextKey,
];

/** Decides whether the quote at index `at` closes the string or is part of its text. */
export function roleOfQuote(context: TokenContext, at: number, string: StringSoFar): QuoteRole {
  const { input } = context;
  // In `href="#top"` and `src="//cdn"`, no comment follows the quote.
  const startsQuotation = string.couldOpen && !isWhitespace(input.text.charAt(at + 1));
  const next = input.skipGap(at + 1, !string.isQuoting && !startsQuotation);
  const lookahead = { context, string, at, next, character: input.text.charAt(next) };
  for (const rule of RULES) {
    const role = rule(lookahead);
    if (role) return role;
  }
  return "inner";
}

/**
 * Decides by what follows the comma. In `"He said "yes", then left"` the sentence continues, and in
 * `"a "b"", "n": 1` the JSON does.
 */
function afterComma({ context, string, next: comma }: Lookahead, mayBeInner: boolean): QuoteRole {
  const { input } = context;
  const next = input.skipGap(comma + 1, true);
  if (next - comma > WINDOW) return "close";
  if (next >= input.text.length) return input.ended ? "close" : "wait";
  const character = input.text.charAt(next);
  if (isCloser(character))
    return afterClosers(context, next, { ...string, hasInnerQuotes: mayBeInner });
  if (!mayBeInner && character === '"') return "close";
  const role = context.isInList
    ? beforeItem(context, next, string)
    : beforeKey(context, next, string);
  if (role) return role;
  const mayBecomeKey = QUOTE.test(character) || input.text.length - next < 64;
  return mayBecomeKey && input.mayGrow(comma) ? "wait" : "inner";
}

/** `["the "big", "red" dog"]` is one item or two. */
function beforeItem(
  { input }: TokenContext,
  at: number,
  { isQuoting }: StringSoFar,
): QuoteRole | undefined {
  if (isQuoting) return QUOTE.test(input.text.charAt(at)) ? "broken" : "inner";
  VALUE_START.lastIndex = at;
  return closesIf(VALUE_START.test(input.text));
}

/** A field's name ends the string. Another quoted key does so only outside a quotation. */
function beforeKey(
  context: TokenContext,
  at: number,
  { isQuoting }: StringSoFar,
): QuoteRole | undefined {
  const key = context.input.keyAt(at);
  if (key && context.isField(key.name) && (key.isQuoted || !isQuoting)) return "close";
  if (!key?.isQuoted) return undefined;
  return isQuoting ? "broken" : "close";
}

/** In `"use "}" to close"` the text continues after the bracket; in `"a"}, ...` the JSON does. */
function afterClosers(
  context: TokenContext,
  first: number,
  { hasInnerQuotes, isQuoting }: StringSoFar,
): QuoteRole {
  const { input } = context;
  let end = first;
  let next = first;
  let closers = 0;
  while (next - first < WINDOW && (closers === 0 || isCloser(input.text.charAt(next)))) {
    closers++;
    end = next + 1;
    next = input.skipGap(end, true);
  }
  if (next >= input.text.length) return input.ended || !hasInnerQuotes ? "close" : "wait";
  const character = input.text.charAt(next);
  const endsHere = isComma(character) || input.breaksLine(end, next) || input.isFenceAt(next);
  if (endsHere || next - first >= WINDOW) return "close";
  if (isQuoting) return "inner";
  const isStillOpen = closers < context.depth;
  if (QUOTE.test(character))
    return input.keyAt(next) || (next > end && isStillOpen) ? "close" : "inner";
  return !isStillOpen || isOpener(character) ? "close" : "inner";
}
