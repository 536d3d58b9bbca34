// Puts a prompt's text into Markdown as code that it cannot close.

import { visible, visibleLine } from "../../project/printable.js";
import { fenceFor } from "../../value/lines.js";

/** A code span. The caller has escaped the line's line breaks and invisible characters. */
export function codeSpan(line: string): string {
  if (!line.includes("`")) return `\`${line}\``;
  const ticks = fenceFor(line);
  return `${ticks} ${line} ${ticks}`;
}

/** Any text as a code span, with its line breaks and invisible characters escaped. */
export const inlineCode = (text: string): string => codeSpan(visibleLine(text));

/** A fenced code block, with its invisible characters escaped. */
export function codeBlock(text: string, language: string): string {
  const shown = visible(text);
  return `${fenceFor(shown)}${language}\n${shown}\n${fenceFor(shown)}`;
}
