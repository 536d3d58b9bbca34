import { type Limits, limitError } from "../core/limits.js";
import type { Origin } from "../core/source.js";

/** What a value counts for beside its text. Without it, millions of empty values would be free. */
export const VALUE_BYTES = 24;

/** Counts one load against `expandedBytes`, as if every alias and include were written out. */
export class Budget {
  spent = 0;
  readonly limits: Limits;

  constructor(limits: Limits) {
    this.limits = limits;
  }

  spend(bytes: number, origin?: Origin): void {
    this.spent += bytes;
    if (this.spent > this.limits.expandedBytes)
      throw limitError("expandedBytes", this.limits, "The prompt, with its aliases and includes written out,", origin);
  }

  checkDepth(depth: number, origin?: Origin): void {
    if (depth > this.limits.nesting) throw limitError("nesting", this.limits, "This value", origin);
  }
}
