// Standard output for results, and standard error for messages.
import picocolors from "picocolors";
import { type Colors, printable } from "../../project/printable.js";

export { type Colors, counted, printable, printableLine } from "../../project/printable.js";

function colorsFor(stream: NodeJS.WriteStream): Colors {
  const { NO_COLOR, FORCE_COLOR, TERM } = process.env;
  // picocolors would also colour a pipe wherever CI is set, and so a pull request's comment.
  return picocolors.createColors(
    !NO_COLOR && (FORCE_COLOR ? FORCE_COLOR !== "0" : stream.isTTY === true && TERM !== "dumb"),
  );
}

export const colors = colorsFor(process.stdout);
export const noColors = picocolors.createColors(false);
export const messageColors = colorsFor(process.stderr);

/** Writes a result. Whatever came from a prompt must have been through `printable`. */
export function print(text: string): void {
  process.stdout.write(text.endsWith("\n") ? text : `${text}\n`);
}

export const jsonText = (value: unknown): string => printable(JSON.stringify(value, undefined, 2));

export function printJson(value: unknown): void {
  print(jsonText(value));
}

/** Writes a message about the work, beside the result. */
export function say(text: string): void {
  process.stderr.write(`${text}\n`);
}
