// What the judgement of passed-over text is made of.

import type { ReadEmbedded } from "../recognize.js";
import type { Leftover } from "./ledger.js";
import type { AbsentField, Part } from "./vacancies.js";

/** What a leftover stands beside. */
export interface Surroundings {
  /** The value of its section, or else the whole answer. */
  readonly subject: Part;
  readonly endsInMap: boolean;
  /** The lists that the subject is, holds as a field, or ends in. */
  readonly lists: readonly Part[];
  /** The names of the answer's fields that hold those lists. */
  readonly listNames: readonly string[];
  /** The fields that the answer lacks at the top, and those that it lacks there or where the subject ends. */
  readonly lackedAtTop: ReadonlyMap<string, AbsentField>;
  readonly lacked: ReadonlyMap<string, AbsentField>;
  readonly closingMark: RegExp | undefined;
  readonly readEmbedded: ReadEmbedded;
}

/** Gives the complaint, if the leftover shows the sign. */
export type Sign = (leftover: Leftover, surroundings: Surroundings) => string | undefined;
