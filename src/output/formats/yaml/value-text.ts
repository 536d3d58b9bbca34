// What the YAML value readers share: their input, their result and the notes of their repairs.
import type { ReadIssue } from "../../parse/format.js";
import type { Raw } from "../../parse/raw.js";
import type { Shape } from "../../shape/shape.js";

/** The note that a result carries for each repair, with an example of the mistake. */
export const YAML_REPAIRS = {
  /** `subject: Reminder: return the ladder` */
  neededQuotes: "read text that needed quotes",
  /** `name:Ada` or `name：Ada` */
  tightColon: "read a colon that YAML would not",
  /** `text: | Hello`, or Python's `"""`. */
  looseBlock: "read a block that starts on its key's line",
  /** YAML in a fence, or on its own. */
  noMarkers: "read YAML without its markers",
} as const;

/** The text of one value, before it is read. */
export interface ValueText {
  /** The rest of the line on which the value starts, then its further lines, whole. */
  readonly lines: string[];
  /** The indentation of its key or dash. */
  readonly indent: number;
  readonly shape: Shape;
  /** Whether its map takes any key. A word before a colon in it may then be the next key. */
  readonly isAmongFreeKeys: boolean;
}

export interface ValueReading {
  readonly raw?: Raw;
  readonly issue?: ReadIssue;
  readonly notes?: Iterable<string>;
  readonly comment?: string;
  /** Whether it ends in its own closing quote or bracket. */
  readonly isClosed?: boolean;
  /** Whether YAML itself would refuse it, so that it may have swallowed a key. */
  readonly isLenient?: boolean;
}
