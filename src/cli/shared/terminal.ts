// Writes results to standard output and messages to standard error, in colour where that is wanted.
import picocolors from "picocolors";
import { jsonText } from "../../project/printable.js";

export {
  type Colors,
  jsonText,
  pluralize,
  printable,
  printableLine,
} from "../../project/printable.js";

/** By itself, picocolors colours a pipe wherever CI is set, and so a pull request's comment. */
function wantsColors(stream: NodeJS.WriteStream): boolean {
  const { NO_COLOR, FORCE_COLOR, TERM } = process.env;
  if (NO_COLOR) return false;
  if (FORCE_COLOR) return FORCE_COLOR !== "0";
  return stream.isTTY === true && TERM !== "dumb";
}

export const colors = picocolors.createColors(wantsColors(process.stdout));
export const noColors = picocolors.createColors(false);
export const messageColors = picocolors.createColors(wantsColors(process.stderr));

/** Writes a result. Whatever came from a prompt must have been through `printable`. */
export function print(text: string): void {
  process.stdout.write(text.endsWith("\n") ? text : `${text}\n`);
}

export function printJson(value: unknown): void {
  print(jsonText(value));
}

/** Writes a message about the work, beside the result. */
export function say(text: string): void {
  process.stderr.write(`${text}\n`);
}
