// The text between the fields of an XML reply, and whether it is only a remark.
import { GrowingText } from "../../../core/growing-text.js";

const EDGE = 8;

/** Keeps its first and last characters apart, since each look into a growing string copies it. */
export class LooseText extends GrowingText {
  /** The first characters after any whitespace. */
  start = "";
  end = "";

  override add(piece: string): void {
    super.add(piece);
    if (this.start.length < EDGE) this.start = (this.start + piece).trimStart().slice(0, EDGE);
    this.end = (this.end + piece.slice(-EDGE)).slice(-EDGE);
  }
}

const REMARKS = [
  // Nothing, or a comma.
  /^\s*(?:,\s*)?$/,
  // `(from the header)`
  /^\s*\(.*\)\s*$/s,
  // `<!-- a comment -->`
  /^\s*<!--.*-->\s*$/s,
  // `<note>A tag of the model's own.</note>`
  /^\s*<\w.*[\w/]>\s*$/s,
  // A sentence on a line of its own.
  /^[ \t\r]*\n\s*[\p{Lu}\p{Lo}].{3,}[.!?:。]\s*$/su,
];

/** Whether text between two fields is surely no part of the first. */
export const isRemark = (text: string): boolean => REMARKS.some((pattern) => pattern.test(text));
