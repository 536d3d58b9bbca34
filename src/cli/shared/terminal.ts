import picocolors from "picocolors";

export type Colors = ReturnType<typeof picocolors.createColors>;

function colorsFor(stream: NodeJS.WriteStream): Colors {
  const { NO_COLOR, FORCE_COLOR, TERM } = process.env;
  // picocolors would also colour a pipe wherever CI is set, and so a pull request's comment.
  return picocolors.createColors(
    !NO_COLOR && (FORCE_COLOR ? FORCE_COLOR !== "0" : stream.isTTY === true && TERM !== "dumb"),
  );
}

export const colors = colorsFor(process.stdout);
export const messageColors = colorsFor(process.stderr);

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

/** Writes a result. Whatever came from a prompt must have been through `printable`. */
export function print(text: string): void {
  process.stdout.write(text.endsWith("\n") ? text : `${text}\n`);
}

export function printJson(value: unknown): void {
  print(printable(JSON.stringify(value, undefined, 2)));
}

/** Writes a message about the work, beside the result. */
export function say(text: string): void {
  process.stderr.write(`${text}\n`);
}

export const counted = (count: number, noun: string): string => `${count} ${noun}${count === 1 ? "" : "s"}`;
