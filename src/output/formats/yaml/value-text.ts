// One value of a YAML document, before and after it is read.
import type { Fault } from "../../parse/format.js";
import type { Raw } from "../../parse/raw.js";
import type { Shape } from "../../shape/shape.js";

export interface ValueText {
  /** The rest of the line on which the value starts, then its further lines, whole. */
  readonly lines: string[];
  /** The indentation of its key or dash. */
  readonly indent: number;
  readonly shape: Shape;
  /** Whether the map around it takes any key, so that a word before a colon in it may be the next one. */
  readonly isAmongFreeKeys: boolean;
}

export interface ValueReading {
  readonly raw?: Raw;
  readonly fault?: Fault;
  readonly notes?: Iterable<string>;
  readonly comment?: string;
  /** Whether it ends in its own closing quote or bracket. */
  readonly isClosed?: boolean;
  /** Whether YAML itself would refuse it, so that it may have swallowed a key. */
  readonly isLenient?: boolean;
}
