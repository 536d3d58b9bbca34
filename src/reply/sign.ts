// What the judgement of passed-over text is made of.
import type { Shape } from "../shape/shape.js";
import type { Leftover } from "./ledger.js";
import type { ReadEmbedded } from "./recognize.js";
import type { Part } from "./vacancies.js";

/** What a leftover stands beside. */
export interface Surroundings {
  /** The value of its section, or else the whole answer. */
  readonly subject: Part;
  readonly endsInMap: boolean;
  /** The lists that the subject is, holds as a field, or ends in. */
  readonly lists: readonly Part[];
  /** The fields that the answer lacks at the top, and those that it lacks there or where the subject ends. */
  readonly lackedAtTop: ReadonlyMap<string, Shape>;
  readonly lacked: ReadonlyMap<string, Shape>;
  readonly closingMark: RegExp | undefined;
  readonly readEmbedded: ReadEmbedded;
}

/** Gives the complaint, if the leftover shows the sign. */
export type Sign = (leftover: Leftover, surroundings: Surroundings) => string | undefined;
