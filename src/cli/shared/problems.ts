// An error as the terminal shows it.
import type { PromptError } from "../../core/errors.js";
import { formatDiagnostic, toDiagnostic } from "../../project/diagnostics.js";
import { withFlags } from "./flags.js";
import { messageColors, printableLine, say } from "./terminal.js";

export function describeError(error: PromptError): string {
  const diagnostic = toDiagnostic(error);
  return formatDiagnostic({ ...diagnostic, message: withFlags(diagnostic.message) }, messageColors);
}

/** Writes a note from the library to standard error. */
export const sayNote = (message: string): void => say(printableLine(withFlags(message)));
