// What the rules about leftover text know of the answer that the text stands beside.
import { isRecord } from "../../../core/json.js";
import type { DroppedKey } from "../coercion/result.js";
import {
  type AnswerPart,
  lastParts,
  type MissingField,
  membersOfPart,
  missingFields,
  partAt,
  takesMoreKeys,
} from "../missing-fields.js";
import type { ReadEmbedded } from "../recognize.js";
import type { Ledger, Leftover } from "./ledger.js";

/** A coerced answer, with everything in the reply that did not become part of it. */
export interface LeftoverCheck {
  readonly answer: AnswerPart;
  readonly ledger: Ledger;
  readonly leftovers: readonly Leftover[];
  /** The unknown keys that coercion left out. */
  readonly droppedKeys: readonly DroppedKey[];
  readonly readEmbedded: ReadEmbedded;
}

export interface LeftoverContext {
  /** The value of the section that the leftover is in, or else the whole answer. */
  readonly subject: AnswerPart;
  /** Whether the subject ends in an object that takes keys of any name. */
  readonly endsInMap: boolean;
  /** The lists that the subject is, has as a field, or ends in. */
  readonly lists: readonly AnswerPart[];
  /** The names of the answer's fields that hold those lists. */
  readonly listNames: readonly string[];
  /** The fields that are missing from the answer or the subject itself, by loose name. */
  readonly missingAtTop: ReadonlyMap<string, MissingField>;
  /** Those, and the fields that are missing from the objects that the subject ends in. */
  readonly missing: ReadonlyMap<string, MissingField>;
  readonly closingMark: RegExp | undefined;
  readonly readEmbedded: ReadEmbedded;
}

/** Returns an issue's message if the leftover may be more of the answer. */
export type LeftoverRule = (leftover: Leftover, context: LeftoverContext) => string | undefined;

const isList = ({ value }: AnswerPart): boolean => Array.isArray(value);

/** The context of the leftovers in the section of `field`, or of those beside the whole answer. */
export function createContext(
  { answer, ledger, readEmbedded }: LeftoverCheck,
  field: string | undefined,
): LeftoverContext {
  const subject = (field === undefined ? undefined : partAt(answer, field)) ?? answer;
  const ends = lastParts(subject);
  const members = isRecord(subject.value) ? membersOfPart(subject) : [];
  return {
    subject,
    endsInMap: ends.some(takesMoreKeys),
    lists: [...ends, ...members.map(([, member]) => member)].filter(isList),
    listNames:
      field === undefined
        ? members.filter(([, member]) => isList(member)).map(([key]) => `${key}`)
        : [field],
    missingAtTop: missingFields([answer, subject]),
    missing: missingFields([answer, ...ends]),
    closingMark: ledger.closingMark,
    readEmbedded,
  };
}
