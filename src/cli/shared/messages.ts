// Shows what the library has to say: errors, notes, skipped files and the budget's cuts.
import type { CostEstimate } from "../../commands/models/cost.js";
import { estimateSentence } from "../../commands/report/cost.js";
import type { PromptError } from "../../core/errors.js";
import type { Trimmed } from "../../core/model.js";
import { type Diagnostic, formatDiagnostic, toDiagnostic } from "../../project/diagnostics.js";
import type { Skipped } from "../../project/find-files.js";
import { describeTrimmed } from "../../project/printable.js";
import { describeSkipped } from "../../project/skipped.js";
import { withFlags } from "./flags.js";
import { messageColors, printableLine, say } from "./terminal.js";

export function withFlagsInMessage(diagnostic: Diagnostic): Diagnostic {
  return { ...diagnostic, message: withFlags(diagnostic.message) };
}

/** Writes a diagnostic to standard error, with its line and with flags in place of options. */
export function sayDiagnostic(diagnostic: Diagnostic): void {
  say(formatDiagnostic(withFlagsInMessage(diagnostic), messageColors));
}

export function sayError(error: PromptError): void {
  sayDiagnostic(toDiagnostic(error));
}

/** Writes a note from the library to standard error, with flags in place of options. */
export function sayNote(message: string): void {
  say(printableLine(withFlags(message)));
}

export function saySkipped(skipped: readonly Skipped[]): void {
  if (skipped.length === 0) return;
  for (const sentence of describeSkipped(skipped)) say(sentence);
  say("A file or folder that you name is read all the same.");
}

/** Says what a command expects to spend, where a price is known. */
export function sayEstimate(estimate: CostEstimate, bound?: string): void {
  const sentence = estimateSentence(estimate, bound);
  if (sentence) say(sentence);
}

export function sayTrimmed(trimmed: readonly Trimmed[]): void {
  if (trimmed.length > 0) say(`Trimmed to the budget: ${trimmed.map(describeTrimmed).join("; ")}.`);
}
