// Text outside any field.
import { GrowingText } from "../../../core/growing-text.js";

const EDGE = 8;

/** Its edges are kept apart, since each look into a growing string copies all of it. */
export class LooseText extends GrowingText {
  /** Its first characters after any blank space, and its last. */
  start = "";
  end = "";

  override add(piece: string): void {
    super.add(piece);
    if (this.start.length < EDGE) this.start = (this.start + piece).trimStart().slice(0, EDGE);
    this.end = (this.end + piece.slice(-EDGE)).slice(-EDGE);
  }
}

/** Nothing, a comma, `(from the header)`, a comment, a tag of the model's own, or a sentence on a line of its own. */
const REMARKS = [/^\s*(?:,\s*)?$/, /^\s*\(.*\)\s*$/s, /^\s*<!--.*-->\s*$/s, /^\s*<\w.*[\w/]>\s*$/s];
const SENTENCE = /^[ \t\r]*\n\s*[\p{Lu}\p{Lo}].{3,}[.!?:。]\s*$/su;

/** Whether text between two fields is surely no part of the first. */
export const isRemark = (text: string): boolean =>
  [...REMARKS, SENTENCE].some((pattern) => pattern.test(text));
