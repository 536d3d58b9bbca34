// Cuts a text short, and marks the cut.
import { firstCharacters, wholeCharactersBefore } from "../../core/characters.js";
import { CUT_MARK } from "../../output/instructions/labels.js";

/** The first `keep` characters with the mark, or the whole text if that is no longer. */
export function shortestCut(text: string, keep: number): string {
  const cut = firstCharacters(text, keep) + CUT_MARK;
  return cut.length < text.length ? cut : text;
}

/** The search stops within this share of the best length, since each step counts tokens again. */
const CLOSE_ENOUGH = 1 / 400;

/** The longest start of a text, with the mark, that `fits`. */
export function longestCut(text: string, fits: (cut: string) => boolean): string {
  const cutAt = (offset: number): string => wholeCharactersBefore(text, offset) + CUT_MARK;
  // Double the length until it no longer fits, so that a huge text is never counted whole.
  let fitting = 0;
  let tooLong = Math.min(256, text.length);
  while (tooLong < text.length && fits(cutAt(tooLong))) {
    fitting = tooLong;
    tooLong = Math.min(tooLong * 2, text.length);
  }
  // Then bisect.
  while (tooLong - fitting > Math.max(1, tooLong * CLOSE_ENOUGH)) {
    const middle = (fitting + tooLong) >> 1;
    if (fits(cutAt(middle))) fitting = middle;
    else tooLong = middle;
  }
  return cutAt(fitting);
}
