// What the rules of `check` share. A rule finds warnings in a prompt as it is written, without rendering it.

import type { Origin } from "../../../core/source.js";
import { nearest } from "../../../core/suggest.js";
import { type Diagnostic, diagnosticAt } from "../../../project/diagnostics.js";
import type { Settings } from "../../../render/draft.js";
import type { Assignment } from "../../../slots/layer.js";
import type { Value } from "../../../value/value.js";

export interface WrittenPrompt {
  /** The prompt's own map, without its parents. */
  readonly root: Value;
  /** Every write to a slot, those of the parents first. */
  readonly assignments: readonly Assignment[];
  readonly settings: Settings;
}

export type Rule = (prompt: WrittenPrompt) => Diagnostic[];

export function warning(code: string, message: string, origin: Origin | undefined): Diagnostic {
  return diagnosticAt("warning", code, message, origin);
}

/** Stricter than an error's suggestion, since a warning about a name that was meant is a nuisance. */
export function near(name: string, candidates: readonly string[]): string | undefined {
  return nearest(name, candidates, name.length > 7 ? 2 : 1);
}
