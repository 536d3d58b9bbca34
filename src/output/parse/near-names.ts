// Decides whether a key or a heading is a field's name, misspelt or reworded.
import { nearestName } from "../../core/suggest.js";

const LONGEST_NAME = 120;
/** A longer heading is a sentence that mentions the field. */
const MOST_ADDED_WORDS = 4;
/** Shorter words differ by one letter too often, as `date` and `rate` do. */
const SHORTEST_MISSPELT = 5;
/** These scripts put no spaces between words, so each character counts as a word. */
const WORD =
  /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]|\p{Lu}+(?!\p{Ll})|\p{Lu}?[\p{Ll}\p{M}]+|[\p{L}\p{M}]+|\p{N}+/gu;

/**
 * The words of a name, in lower case and without plural endings: `nextSteps` has `next` and `step`.
 */
function stemsOf(name: string): string[] {
  const words = name.slice(0, LONGEST_NAME).match(WORD) ?? [];
  return words.map((word) => word.toLowerCase().replace(/(?<=..)(?:ies|y|e?s|e)$/, ""));
}

const isWithin = (part: readonly string[], whole: readonly string[]): boolean =>
  part.length > 0 &&
  whole.length - part.length <= MOST_ADDED_WORDS &&
  part.every((word) => whole.includes(word));

/**
 * `Summary of the ticket` and `sumary` are near `summary`; `next_step` and `steps` are near
 * `next_steps`.
 */
export function isNearName(written: string, name: string): boolean {
  const own = stemsOf(written);
  const wanted = stemsOf(name);
  if (isWithin(wanted, own) || isWithin(own, wanted)) return true;
  if (own.length > 0 && own.join("") === wanted.join("")) return true;
  // `line_3` is another key than `line_2`, and no misspelling of it.
  const couldBeMisspelt = name.length >= SHORTEST_MISSPELT && !/\d/.test(name);
  return couldBeMisspelt && nearestName(written, [name], 1) !== undefined;
}

/** The first of the fields that a key or a heading may have been meant as. */
export function findNearField(written: string, names: Iterable<string>): string | undefined {
  for (const name of names) if (isNearName(written, name)) return name;
  return undefined;
}
