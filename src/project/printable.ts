// Makes a prompt's text safe to show in a terminal or a report.
import type picocolors from "picocolors";
import type { Trimmed } from "../core/model.js";

/** The colours of a report. If colours are off, each function returns its text unchanged. */
export type Colors = ReturnType<typeof picocolors.createColors>;

/** Each character as an escape, such as `\u200b` or `\u{e0100}`. */
export function escapeCharacters(text: string): string {
  return text.replace(/./gsu, (character) => {
    const digits = (character.codePointAt(0) as number).toString(16).padStart(4, "0");
    return digits.length > 4 ? `\\u{${digits}}` : `\\u${digits}`;
  });
}

/** Escapes the characters that could move the cursor or reorder text. JSON stays valid. */
export function printable(text: string): string {
  return text.replace(/[^\n\t\P{Cc}]|[\u2028\u2029\u202A-\u202E\u2066-\u2069]/gu, escapeCharacters);
}

/**
 * A character that shows nothing, or that looks like a plain space: controls, format characters,
 * separators, half of a surrogate pair, all that Unicode lets a font ignore (such as variation
 * selectors and Hangul fillers), and the few symbols that fonts draw as a blank.
 */
export const INVISIBLE: RegExp =
  /(?![ \t\n])[\p{Cc}\p{Cf}\p{Cs}\p{Z}\p{DI}\p{NChar}\u2800\uFFFC\u{16FE4}\u{1D159}]/gu;

/** Shows every invisible character as an escape, so that no edit can hide from a reviewer. */
export const visible = (text: string): string => text.replace(INVISIBLE, escapeCharacters);

/** Like `visible()`, and escapes line breaks too. */
export const visibleLine = (text: string): string => visible(text).replaceAll("\n", "\\n");

/** Like `printable()`, and escapes line breaks too. */
export const printableLine = (text: string): string => printable(text).replaceAll("\n", "\\n");

/** A number with its noun, such as "1 prompt" or "2 prompts". */
export const pluralize = (count: number, noun: string): string =>
  `${count} ${noun}${count === 1 ? "" : "s"}`;

/** Says how tokens were counted. */
export const describeTokenizer = (isEstimated: boolean): string =>
  isEstimated ? "estimated" : "o200k";

/** Indented JSON that is safe to print. */
export const jsonText = (value: unknown): string => printable(JSON.stringify(value, undefined, 2));

/** What the budget left out of one part, such as "info.pages: 3 dropped, cut short". */
export function describeTrimmed({ path, dropped, cut }: Trimmed): string {
  const losses: string[] = [];
  if (dropped > 0) losses.push(`${dropped} dropped`);
  if (cut) losses.push("cut short");
  return `${printableLine(path)}: ${losses.join(", ")}`;
}
