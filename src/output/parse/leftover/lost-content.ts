// The one judgement, for every format, of what a reading left out.
import { childPath, isRecord } from "../../../core/json.js";
import { looseName } from "../../shape/shape.js";
import { misnamed, nearField } from "../coercion/near-names.js";
import type { DroppedKey } from "../coercion/result.js";
import { type Fault, malformed } from "../format.js";
import {
  type AnswerPart,
  allParts,
  lastParts,
  membersOfPart,
  missingFields,
  partAt,
  takesMoreKeys,
} from "../missing-fields.js";
import {
  isRawObject,
  keysWithin,
  type Raw,
  type RawObject,
  rawMembers,
  toPlainJson,
} from "../raw.js";
import type { ReadEmbedded } from "../recognize.js";
import { COMMENT, IGNORED_TEXT, SURPLUS_MARK } from "../repairs.js";
import type { LeftoverContext } from "./context.js";
import type { Ledger, Leftover } from "./ledger.js";
import { withoutFences } from "./prose.js";
import { isSurplusMark, LEFTOVER_RULES } from "./rules.js";

export interface LeftoverCheck {
  readonly answer: AnswerPart;
  readonly ledger: Ledger;
  readonly leftovers: readonly Leftover[];
  /** The keys that coercion left out. */
  readonly drops: readonly DroppedKey[];
  readonly readEmbedded: ReadEmbedded;
}

/** Why the answer may be incomplete, if it may. */
export function findLostContent(one: LeftoverCheck): Fault | undefined {
  return (
    checkStrayKeys(one) ?? checkLeftovers(one) ?? checkRenamedKeys(one) ?? checkMisplacedFields(one)
  );
}

/** What passing over a leftover is called in `repairs`. A fence is expected, and is no repair. */
export function repairFor({ text, place }: Leftover): string | undefined {
  if (withoutFences(text).trim() === "") return undefined;
  if (isSurplusMark(text)) return SURPLUS_MARK;
  return place === "inside" && /^\s*(?:#|\/[/*]|<!--)/.test(text) ? COMMENT : IGNORED_TEXT;
}

/** `### a`, then `one.### b`: the mark of a field that the answer lacks was taken for text. */
function checkStrayKeys({ answer, ledger }: LeftoverCheck): Fault | undefined {
  if (ledger.strayKeys.size === 0) return undefined;
  const lacked = missingFields(allParts(answer));
  const stray = [...ledger.strayKeys].find((name) => lacked.has(looseName(name)));
  return stray === undefined
    ? undefined
    : malformed(`marks "${stray}" unlike its other fields, or inside one of them`);
}

function checkLeftovers(one: LeftoverCheck): Fault | undefined {
  const known = new Map<string | undefined, LeftoverContext>();
  for (const leftover of one.leftovers) {
    const { field } = leftover;
    const surroundings = known.get(field) ?? createContext(one, field);
    known.set(field, surroundings);
    for (const sign of LEFTOVER_RULES) {
      const complaint = sign(leftover, surroundings);
      if (complaint)
        return malformed(complaint, field === undefined ? undefined : childPath("", field));
    }
  }
  return undefined;
}

const isList = ({ value }: AnswerPart): boolean => Array.isArray(value);

function createContext(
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

/** `{"pet": {"name": "Rex"}, "age": 3}`: an unknown key that is, or holds, a field which is lacked next to it. */
function checkMisplacedFields({ answer, drops }: LeftoverCheck): Fault | undefined {
  let lacked = missingFields([]);
  let last: DroppedKey | undefined;
  for (const drop of drops) {
    const isSamePlace = last?.holder === drop.holder && last.previous === drop.previous;
    if (!isSamePlace) lacked = missingFields(partsAround(answer, drop));
    last = drop;
    if (lacked.size === 0) continue;
    const misplaced = [drop.key, ...keysWithin(drop.raw)]
      .flatMap(spellingsOf)
      .find((name) => lacked.has(name));
    if (misplaced !== undefined)
      return malformed(
        "is not a field here, but is or holds one that is missing; put that in its place",
        drop.path,
      );
  }
  return undefined;
}

/** `{"next_step": ["a"]}`, where `next_steps` is absent. A field that was given as null is not meant. */
function checkRenamedKeys({ answer, drops }: LeftoverCheck): Fault | undefined {
  const unwritten = new Map<RawObject, string[]>();
  for (const drop of drops) {
    if (!hasContent(drop.raw)) continue;
    const names = unwritten.get(drop.written) ?? unwrittenFields(answer, drop);
    unwritten.set(drop.written, names);
    const meant = nearField(drop.key, names);
    if (meant !== undefined)
      return malformed(misnamed(drop.key, meant), drop.steps.reduce<string>(childPath, ""));
  }
  return undefined;
}

function hasContent(raw: Raw): boolean {
  if (Array.isArray(raw) || isRawObject(raw)) return rawMembers(raw).length > 0;
  return toPlainJson(raw) !== null && toPlainJson(raw) !== "";
}

function unwrittenFields(answer: AnswerPart, { steps, written }: DroppedKey): string[] {
  const keys = new Set(Object.keys(written).map(looseName));
  const lacked = [...missingFields(holdersOf(answer, steps).slice(-1))];
  return lacked.filter(([key]) => !keys.has(key)).map(([, { name }]) => name);
}

function holdersOf(answer: AnswerPart, steps: DroppedKey["steps"]): AnswerPart[] {
  const holders = [answer];
  for (const step of steps) holders.push(partAt(holders.at(-1) as AnswerPart, step) ?? answer);
  return holders;
}

/** The objects that hold a dropped key, and those that ended just before it. */
function partsAround(answer: AnswerPart, { steps, previous }: DroppedKey): AnswerPart[] {
  const holders = holdersOf(answer, steps);
  const before =
    previous === undefined ? undefined : partAt(holders.at(-1) as AnswerPart, previous);
  return [...holders, ...lastParts(before)];
}

/** A slip leaves marks on a key, as in `[age`, or joins it to its value, as in `age 3`. */
function spellingsOf(key: string): string[] {
  const words = key.match(/[\p{L}\p{N}_]+/gu) ?? [];
  const isDamaged = /[^\p{L}\p{N}_ -]/u.test(key);
  return [key, words.join(""), ...(isDamaged ? words : words.slice(0, 1))].map(looseName);
}
