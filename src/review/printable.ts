// Makes a prompt's text safe to show in a terminal or a report.
import type picocolors from "picocolors";

/** The colours of a report. Where they are off, each gives its text back. */
export type Colors = ReturnType<typeof picocolors.createColors>;

const escaped = (text: string): string =>
  text.replace(/./gs, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`);

/** Shows the characters that could move the cursor or reorder the text as escapes, which are valid in JSON too. */
export function printable(text: string): string {
  return text.replace(/[^\n\t\P{Cc}]|[\u2028\u2029\u202A-\u202E\u2066-\u2069]/gu, escaped);
}

/** Also shows the characters without width, in which an edit could hide from a reviewer. */
export const visible = (text: string): string =>
  printable(text).replace(/[\u00AD\u200B\u2060-\u2064\uFEFF\u{E0000}-\u{E007F}]/gu, escaped);

export const printableLine = (text: string): string => printable(text).replaceAll("\n", "\\n");

export const counted = (count: number, noun: string): string => `${count} ${noun}${count === 1 ? "" : "s"}`;

export const tokenNote = (isEstimated: boolean): string => (isEstimated ? "estimated" : "o200k");
