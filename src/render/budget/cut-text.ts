// Cuts a text short, with a mark that tells the model and the reader so.
import { firstCharacters, wholeCharactersBefore } from "../../core/characters.js";
import { CUT_MARK } from "../../output/instructions/labels.js";

/**
 * The shortest form of a text that has its first `keep` characters. A mark that is no shorter is
 * not worth it.
 */
export function shortestCut(text: string, keep: number): string {
  const cut = firstCharacters(text, keep) + CUT_MARK;
  return cut.length < text.length ? cut : text;
}

/** A search stops within this share of the best length, since each step counts the text again. */
const CLOSE_ENOUGH = 1 / 400;

/** The longest marked start of a text that `fits`. */
export function longestCut(text: string, fits: (cut: string) => boolean): string {
  const cutAt = (offset: number): string => wholeCharactersBefore(text, offset) + CUT_MARK;
  let [fitting, tooLong] = [0, Math.min(256, text.length)];
  while (tooLong < text.length && fits(cutAt(tooLong)))
    [fitting, tooLong] = [tooLong, Math.min(tooLong * 2, text.length)];
  while (tooLong - fitting > Math.max(1, tooLong * CLOSE_ENOUGH)) {
    const middle = (fitting + tooLong) >> 1;
    if (fits(cutAt(middle))) fitting = middle;
    else tooLong = middle;
  }
  return cutAt(fitting);
}
