// What an evaluation of many prompts gives. The report is plain data, and is also its stored JSON.
import type { EvalReport } from "../types.js";

/** A prompt that was not evaluated, and why. */
export interface SkippedPrompt {
  readonly prompt: string;
  readonly reason: string;
}

/** A prompt that should have been evaluated, and could not be. */
export interface FailedPrompt {
  readonly prompt: string;
  readonly message: string;
}

/** What `slotwise eval --format json` prints for anything but one named file. */
export interface SuiteReport {
  readonly v: 1;
  readonly prompts: readonly EvalReport[];
  readonly skipped: readonly SkippedPrompt[];
  /** Absent where there are none. */
  readonly errors?: readonly FailedPrompt[];
}
