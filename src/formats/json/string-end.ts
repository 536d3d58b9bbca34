// Whether a quote ends a string or is part of it. In valid JSON it always ends it.
import { type Context, isBlank, isCloser, isComma, isOpener, WINDOW } from "./input.js";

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

const VALUE_START = /["'“‘{[｛［\d-]|true|false|null/y;
const QUOTE = /["'“‘＂]/;

/** `at` is the index of the quote. */
export function roleOfQuote(context: Context, at: number, string: StringSoFar): QuoteRole {
  const { input } = context;
  const from = at + 1;
  const { isQuoting, couldOpen, hasInnerQuotes } = string;
  const next = input.skipGap(from, !isQuoting && !(couldOpen && !isBlank(input.text.charAt(from))));
  if (next - from >= WINDOW) return isQuoting ? "inner" : "close";
  if (next >= input.text.length) return input.ended ? "close" : "wait";
  if (string.isInBrackets) return "inner";
  const character = input.text.charAt(next);
  if (isComma(character)) return afterComma(context, next, string);
  if (isCloser(character) || (character === ")" && context.isInTuple)) return afterCloser(context, next, string);
  const isPlain = !hasInnerQuotes && !couldOpen;
  if (character === ";" && isPlain) return afterComma(context, next, { ...string, hasInnerQuotes: true });
  const isSpaced = next > from;
  if (context.isInList) {
    const startsItem = isSpaced && QUOTE.test(character);
    if (!isQuoting && !couldOpen && (startsItem || (isPlain && (character === ":" || input.breaksLine(from, next)))))
      return "close";
  } else {
    const key = input.keyAt(next);
    const isKnown = key !== undefined && context.isField(key.name);
    if (
      key?.isQuoted
        ? isKnown || (isSpaced && !isQuoting)
        : isKnown && isSpaced && !isQuoting && (isPlain || input.breaksLine(from, next))
    )
      return "close";
  }
  if (!isQuoting && input.isFenceAt(next) && (isPlain || input.breaksLine(from, next))) return "close";
  if ((isSpaced || /["'/#+`]/.test(character)) && input.mayGrow(from) && !isQuoting) return "wait";
  if (!isQuoting && character === "+" && QUOTE.test(input.text.charAt(input.skipGap(next + 1, false)))) return "broken";
  // The next key starts here, so the string's own closing quote was left out.
  const opened = isQuoting || context.isInList ? undefined : input.keyAt(at);
  return opened && (string.followsBreak || (context.isField(opened.name) && hasInnerQuotes)) ? "broken" : "inner";
}

function afterComma(context: Context, comma: number, string: StringSoFar): QuoteRole {
  const { input } = context;
  const { hasInnerQuotes, isQuoting } = string;
  if (!hasInnerQuotes && !string.couldOpen) return "close";
  const next = input.skipGap(comma + 1, true);
  if (next - comma > WINDOW) return "close";
  if (next >= input.text.length) return input.ended ? "close" : "wait";
  const character = input.text.charAt(next);
  if (isCloser(character)) return afterCloser(context, next, string);
  if (!hasInnerQuotes && character === '"') return "close";
  if (context.isInList) {
    if (isQuoting) return QUOTE.test(character) ? "broken" : "inner";
    VALUE_START.lastIndex = next;
    if (VALUE_START.test(input.text)) return "close";
  } else {
    const key = input.keyAt(next);
    if (key && context.isField(key.name) && (key.isQuoted || !isQuoting)) return "close";
    if (key?.isQuoted) return isQuoting ? "broken" : "close";
  }
  return input.mayGrow(comma) && (QUOTE.test(character) || input.text.length - next < 64) ? "wait" : "inner";
}

function afterCloser(context: Context, first: number, { hasInnerQuotes, isQuoting }: StringSoFar): QuoteRole {
  const { input } = context;
  let [end, closers] = [first, 0];
  let next = first;
  while (
    next - first < WINDOW &&
    (isCloser(input.text.charAt(next)) || (closers === 0 && input.text.charAt(next) === ")"))
  ) {
    closers++;
    end = next + 1;
    next = input.skipGap(end, true);
  }
  if (next >= input.text.length) return input.ended || !hasInnerQuotes ? "close" : "wait";
  const character = input.text.charAt(next);
  if (next - first >= WINDOW || isComma(character) || input.breaksLine(end, next) || input.isFenceAt(next))
    return "close";
  if (QUOTE.test(character))
    return !isQuoting && (input.keyAt(next) || (next > end && closers < context.depth)) ? "close" : "inner";
  return !isQuoting && (closers >= context.depth || isOpener(character)) ? "close" : "inner";
}

/** Whether a curly quote closes a string that a straight one opened: only where valid JSON could not go on so. */
export function closesInPlaceOfStraight(context: Context, at: number): boolean {
  const { input } = context;
  const following = input.text.slice(at + 1, at + WINDOW);
  // A valid string holds no line break, and does not outlast the reply.
  const isLast = input.ended && at + WINDOW >= input.text.length;
  if (/^\s*[}\]](?:[ ,}\]]*|[ }\]]*```[^"\n]*)\n/.test(following)) return true;
  if (isLast && /^\s*[}\]][\s}\]]*(?:```[^"]*)?$/.test(following)) return true;
  const comma = /^ ?[,，]\s*(?=["“][\p{L}_])/u.exec(following)?.[0];
  if (comma === undefined) return false;
  const next = at + 1 + comma.length;
  return context.isInList
    ? input.text.charAt(next) === '"'
    : /^"|^“[^"]*”[:：]\s*"[\p{L}\p{N}]/u.test(following.slice(comma.length)) && input.keyAt(next) !== undefined;
}
