// Decides on a value that could be a copy of the instructions, and could as well be the answer.
import type { Shape } from "../shape/shape.js";
import { isBracketedWords, isTypeWord, wordsOf } from "./echo.js";
import { isNearName } from "./near-names.js";

interface Field {
  readonly shape: Shape;
  readonly name: string;
  /** The request's input and info. */
  readonly sources: (() => readonly string[]) | undefined;
}

/** `USD`, `kg`, `en-US` or `1.0`, but not a word such as `Headline`, nor a pattern such as `YYYY-MM-DD`. */
const isCode = (text: string): boolean => !/\s|^\p{Lu}?\p{Ll}{4,}$|^\p{Lo}+$|YY|MM|XX|^\W/u.test(text);

/** For a field such as `format`, the name of a type may well be the answer. */
export const asksForType = (name: string, { description }: Shape): boolean =>
  /type|format|kind/i.test(`${name} ${description}`);

function occursIn(text: string, sources: Field["sources"]): boolean {
  const words = ` ${wordsOf(text).join(" ")} `;
  const isWholeWords = (source: string): boolean => ` ${wordsOf(source).join(" ")} `.includes(words);
  // Chinese and Japanese have no spaces to show where a word ends.
  return sources?.().some((source) => source.includes(text) && (/\p{Lo}/u.test(text) || isWholeWords(source))) ?? false;
}

/** `text` is one for which `mayBeEcho` holds. A text that the request's data has too is a value. */
export function isLikelyEcho(text: string, { shape, name, sources }: Field): boolean {
  // `[Your Title Here]` for `title`, but not `[redacted]`.
  if (isBracketedWords(text)) return (isNearName(text, name) || /\bhere.$/i.test(text)) && !occursIn(text, sources);
  if (isTypeWord(text)) return !asksForType(name, shape) && !occursIn(text, sources);
  return isNearName(text, name) || !(isCode(text) || occursIn(text, sources));
}
