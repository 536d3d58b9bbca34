// Holds one load to its limits on size and depth.
import { type Limits, limitError } from "../core/limits.js";
import { type Origin, originAt, type Source } from "../core/source.js";

/** What a value counts for beside its text. Without it, millions of empty values would be free. */
export const VALUE_BYTES = 24;

/** The marks that start a value, in YAML or JSON. */
const VALUE_MARKS: ReadonlySet<string> = new Set("[{,:-?");

// A syntax tree takes hundreds of bytes for each value. These weights keep the largest one within a 512 MB heap.
const MARK_BYTES = 32;
const TOKEN_BYTES = 4;

/** A compiled placeholder takes far more memory than its text, and an alias or include is compiled at each use. */
const PLACEHOLDER_BYTES = 15;

/** Counts one load against `expandedBytes`, as if every alias and include were written out. */
export class Budget {
  spent = 0;
  readonly limits: Limits;

  constructor(limits: Limits) {
    this.limits = limits;
  }

  spend(
    bytes: number,
    origin?: Origin,
    subject = "The prompt, with its aliases and includes written out,",
  ): void {
    this.spent += bytes;
    if (this.spent > this.limits.expandedBytes)
      throw limitError("expandedBytes", this.limits, subject, origin);
  }

  /** Makes a counter for one file's tokens, which refuses the file before its syntax tree fills the heap. */
  tokenCounter(source: Source): (token: string, offset: number) => void {
    let bytes = 0;
    return (token, offset) => {
      const isAlias = token.startsWith("*");
      bytes += isAlias || VALUE_MARKS.has(token) ? MARK_BYTES : TOKEN_BYTES;
      if (bytes > this.limits.expandedBytes)
        throw limitError(
          "expandedBytes",
          this.limits,
          "The number of values in this file",
          originAt(source, offset),
        );
    };
  }

  readonly countPlaceholder = (origin?: Origin): void =>
    this.spend(PLACEHOLDER_BYTES, origin, "The number of placeholders in this prompt");

  checkDepth(depth: number, origin?: Origin): void {
    if (depth > this.limits.nesting) throw limitError("nesting", this.limits, "This value", origin);
  }
}
