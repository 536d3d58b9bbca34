// What the judgement of passed-over text is made of.

import type { AnswerPart, MissingField } from "../missing-fields.js";
import type { ReadEmbedded } from "../recognize.js";
import type { Leftover } from "./ledger.js";

/** What a leftover stands beside. */
export interface LeftoverContext {
  /** The value of its section, or else the whole answer. */
  readonly subject: AnswerPart;
  readonly endsInMap: boolean;
  /** The lists that the subject is, holds as a field, or ends in. */
  readonly lists: readonly AnswerPart[];
  /** The names of the answer's fields that hold those lists. */
  readonly listNames: readonly string[];
  /** The fields that the answer lacks at the top, and those that it lacks there or where the subject ends. */
  readonly missingAtTop: ReadonlyMap<string, MissingField>;
  readonly missing: ReadonlyMap<string, MissingField>;
  readonly closingMark: RegExp | undefined;
  readonly readEmbedded: ReadEmbedded;
}

/** Gives the complaint, if the leftover shows the sign. */
export type LeftoverRule = (
  leftover: Leftover,
  surroundings: LeftoverContext,
) => string | undefined;
