// Decides whether an ambiguous value, such as `USD` for a field described as "USD", is an echo of
// the instructions or the answer.
import { memoizeByIdentity } from "../../../core/memo.js";
import type { Shape } from "../../shape/shape.js";
import { isNearName } from "../near-names.js";
import { isBracketedWords, isTypeWord } from "./echoed-value.js";

interface FieldContext {
  readonly shape: Shape;
  readonly name: string;
  /** The request's input and info. */
  readonly sources: (() => readonly string[]) | undefined;
}

/**
 * `USD`, `kg`, `en-US` or `1.0`, but not a word such as `Headline`, nor a pattern such as
 * `YYYY-MM-DD`.
 */
const isCode = (text: string): boolean =>
  !/\s|^\p{Lu}?\p{Ll}{4,}$|^\p{Lo}+$|YY|MM|XX|^\W/u.test(text);

/** For a field such as `format`, the name of a type may well be the answer. */
export const asksForType = (name: string, { description }: Shape): boolean =>
  /type|format|kind/i.test(`${name} ${description}`);

/** Many items of a list may hold the same text, and the request's data is searched once for it. */
const searchCacheFor = memoizeByIdentity(
  (_sources: () => readonly string[]) => new Map<string, boolean>(),
);

function occursIn(text: string, sources: FieldContext["sources"]): boolean {
  if (!sources) return false;
  const searches = searchCacheFor(sources);
  const isFound = searches.get(text) ?? sources().some((source) => hasWholeWords(source, text));
  searches.set(text, isFound);
  return isFound;
}

/** Only scripts with letter case are known to put spaces between their words. */
function hasWholeWords(source: string, text: string): boolean {
  for (let at = source.indexOf(text); at >= 0; at = source.indexOf(text, at + 1))
    if (!/[\p{Ll}\p{Lu}]/u.test(source.charAt(at - 1) + source.charAt(at + text.length)))
      return true;
  return false;
}

/**
 * Decides on a text for which `mayBeEcho` holds. A text that also occurs in the request's data is a
 * value.
 */
export function isLikelyEcho(text: string, { shape, name, sources }: FieldContext): boolean {
  // `[Your Title Here]` for `title`, but not `[redacted]`.
  if (isBracketedWords(text))
    return (isNearName(text, name) || /\bhere.$/i.test(text)) && !occursIn(text, sources);
  if (isTypeWord(text)) return !asksForType(name, shape) && !occursIn(text, sources);
  return isNearName(text, name) || !(isCode(text) || occursIn(text, sources));
}
