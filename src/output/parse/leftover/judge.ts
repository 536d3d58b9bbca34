// The one judgement, for every format, of what a reading left out.
import { childPath, isRecord } from "../../../core/json.js";
import { looseName } from "../../shape/shape.js";
import type { Drop } from "../coercion/coerced.js";
import { misnamed, nearField } from "../coercion/near-names.js";
import { type Fault, malformed } from "../format.js";
import { isRawObject, keysWithin, membersOf, plain, type Raw, type RawObject } from "../raw.js";
import type { ReadEmbedded } from "../recognize.js";
import { COMMENT, PASSED_OVER_TEXT, SURPLUS_MARK } from "../repairs.js";
import type { Ledger, Leftover } from "./ledger.js";
import { isSurplusMark, SIGNS_OF_MORE_ANSWER } from "./more-answer.js";
import { withoutFences } from "./prose.js";
import type { Surroundings } from "./sign.js";
import {
  allParts,
  lackedBy,
  lastParts,
  membersOfPart,
  type Part,
  partAt,
  takesMoreKeys,
} from "./vacancies.js";

export interface Case {
  readonly answer: Part;
  readonly ledger: Ledger;
  readonly leftovers: readonly Leftover[];
  /** The keys that coercion left out. */
  readonly drops: readonly Drop[];
  readonly readEmbedded: ReadEmbedded;
}

/** Why the answer may be incomplete, if it may. */
export function judge(one: Case): Fault | undefined {
  return strayKeyFault(one) ?? leftoverFault(one) ?? renamedKeyFault(one) ?? dropFault(one);
}

/** What passing over a leftover is called in `repairs`. A fence is expected, and is no repair. */
export function repairFor({ text, place }: Leftover): string | undefined {
  if (withoutFences(text).trim() === "") return undefined;
  if (isSurplusMark(text)) return SURPLUS_MARK;
  return place === "inside" && /^\s*(?:#|\/[/*]|<!--)/.test(text) ? COMMENT : PASSED_OVER_TEXT;
}

/** `### a`, then `one.### b`: the mark of a field that the answer lacks was taken for text. */
function strayKeyFault({ answer, ledger }: Case): Fault | undefined {
  if (ledger.strayKeys.size === 0) return undefined;
  const lacked = lackedBy(allParts(answer));
  const stray = [...ledger.strayKeys].find((name) => lacked.has(looseName(name)));
  return stray === undefined
    ? undefined
    : malformed(`marks "${stray}" unlike its other fields, or inside one of them`);
}

function leftoverFault(one: Case): Fault | undefined {
  const known = new Map<string | undefined, Surroundings>();
  for (const leftover of one.leftovers) {
    const { field } = leftover;
    const surroundings = known.get(field) ?? surroundingsOf(one, field);
    known.set(field, surroundings);
    for (const sign of SIGNS_OF_MORE_ANSWER) {
      const complaint = sign(leftover, surroundings);
      if (complaint)
        return malformed(complaint, field === undefined ? undefined : childPath("", field));
    }
  }
  return undefined;
}

const isList = ({ value }: Part): boolean => Array.isArray(value);

function surroundingsOf(
  { answer, ledger, readEmbedded }: Case,
  field: string | undefined,
): Surroundings {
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
    lackedAtTop: lackedBy([answer, subject]),
    lacked: lackedBy([answer, ...ends]),
    closingMark: ledger.closingMark,
    readEmbedded,
  };
}

/** `{"pet": {"name": "Rex"}, "age": 3}`: an unknown key that is, or holds, a field which is lacked next to it. */
function dropFault({ answer, drops }: Case): Fault | undefined {
  let lacked = lackedBy([]);
  let last: Drop | undefined;
  for (const drop of drops) {
    const isSamePlace = last?.holder === drop.holder && last.previous === drop.previous;
    if (!isSamePlace) lacked = lackedBy(partsAround(answer, drop));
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
function renamedKeyFault({ answer, drops }: Case): Fault | undefined {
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
  if (Array.isArray(raw) || isRawObject(raw)) return membersOf(raw).length > 0;
  return plain(raw) !== null && plain(raw) !== "";
}

function unwrittenFields(answer: Part, { steps, written }: Drop): string[] {
  const keys = new Set(Object.keys(written).map(looseName));
  const lacked = [...lackedBy(holdersOf(answer, steps).slice(-1))];
  return lacked.filter(([key]) => !keys.has(key)).map(([, { name }]) => name);
}

function holdersOf(answer: Part, steps: Drop["steps"]): Part[] {
  const holders = [answer];
  for (const step of steps) holders.push(partAt(holders.at(-1) as Part, step) ?? answer);
  return holders;
}

/** The objects that hold a dropped key, and those that ended just before it. */
function partsAround(answer: Part, { steps, previous }: Drop): Part[] {
  const holders = holdersOf(answer, steps);
  const before = previous === undefined ? undefined : partAt(holders.at(-1) as Part, previous);
  return [...holders, ...lastParts(before)];
}

/** A slip leaves marks on a key, as in `[age`, or joins it to its value, as in `age 3`. */
function spellingsOf(key: string): string[] {
  const words = key.match(/[\p{L}\p{N}_]+/gu) ?? [];
  const isDamaged = /[^\p{L}\p{N}_ -]/u.test(key);
  return [key, words.join(""), ...(isDamaged ? words : words.slice(0, 1))].map(looseName);
}
