// Separates the values that a template printed from its author's text, by marking each value.
import type { RenderedPart } from "../../value/markers.js";

/** Unicode keeps this noncharacter for a program's internal use. */
export const DATA_MARK = "\uFDD0";

export const markAsData = (text: string): string =>
  DATA_MARK + text.replaceAll(DATA_MARK, "") + DATA_MARK;

/** `undefined` if the marks changed the text, as they do when a filter truncates a block. */
export function splitAtDataMarks(marked: string, text: string): RenderedPart[] | undefined {
  const pieces = marked.split(DATA_MARK);
  if (pieces.join("") !== text) return undefined;
  return pieces.map((piece, index) => ({
    kind: index % 2 === 0 ? "literal" : "data",
    text: piece,
  }));
}
