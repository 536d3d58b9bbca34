// Holds one load to its limits on size and depth.
import { type Limits, limitError } from "../core/limits.js";
import { type Origin, originAt, type Source } from "../core/source.js";

/** The size that each value adds beside its text. Without it, empty values would be unlimited. */
export const VALUE_BYTES = 24;

/** The marks that start a value, in YAML or JSON. */
const VALUE_MARKS: ReadonlySet<string> = new Set("[{,:-?");

// A syntax tree takes hundreds of bytes for each value. These weights keep the largest tree that
// the default limits allow within a heap of 512 MB.
const MARK_BYTES = 32;
const TOKEN_BYTES = 4;

/**
 * A compiled placeholder takes far more memory than its text, and the placeholders of an alias or
 * an include are compiled again at each use.
 */
const PLACEHOLDER_BYTES = 15;

/** Counts one load against `expandedBytes`, as if every alias and include were written out. */
export class LoadLimits {
  bytes = 0;
  readonly limits: Limits;

  constructor(limits: Limits) {
    this.limits = limits;
  }

  /** Adds to the size of the load, and throws once that is over the limit. */
  addBytes(
    bytes: number,
    origin?: Origin,
    subject = "The prompt, with its aliases and includes written out,",
  ): void {
    this.bytes += bytes;
    if (this.bytes > this.limits.expandedBytes)
      throw limitError("expandedBytes", this.limits, subject, origin);
  }

  /**
   * Makes a counter for one file's tokens, which refuses the file before its syntax tree fills the
   * heap.
   */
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
    this.addBytes(PLACEHOLDER_BYTES, origin, "The number of placeholders in this prompt");

  checkDepth(depth: number, origin?: Origin): void {
    if (depth > this.limits.nesting) throw limitError("nesting", this.limits, "This value", origin);
  }
}
