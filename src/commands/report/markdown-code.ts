// Puts a prompt's text into Markdown as code that it cannot close.

import { visible, visibleLine } from "../../project/printable.js";
import { fenceFor } from "../../value/lines.js";

export function code(text: string): string {
  const line = visibleLine(text);
  const ticks = line.includes("`") ? fenceFor(line) : "`";
  return line.includes("`") ? `${ticks} ${line} ${ticks}` : ticks + line + ticks;
}

export function block(text: string, language: string): string {
  const shown = visible(text);
  return `${fenceFor(shown)}${language}\n${shown}\n${fenceFor(shown)}`;
}
