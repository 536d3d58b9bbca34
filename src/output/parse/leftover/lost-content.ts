// Checks, for every format, that nothing which was left out of an answer is part of that answer:
// neither the text around it nor an unknown key.

import { childPath } from "../../../core/json.js";
import { MISPLACED_FIELD, misnamed, strayFieldMark } from "../../instructions/answer-issues.js";
import { looseName } from "../../shape/shape.js";
import type { DroppedKey } from "../coercion/result.js";
import { invalidReply, type ReadIssue } from "../format.js";
import { type AnswerPart, allParts, lastParts, missingFields, partAt } from "../missing-fields.js";
import { findNearField } from "../near-names.js";
import {
  isRawObject,
  keysWithin,
  type Raw,
  type RawObject,
  rawMembers,
  toPlainJson,
} from "../raw.js";
import { COMMENT, IGNORED_TEXT, SURPLUS_MARK } from "../repairs.js";
import { createContext, type LeftoverCheck, type LeftoverContext } from "./context.js";
import type { Leftover } from "./ledger.js";
import { withoutFences } from "./prose.js";
import { isSurplusMark, LEFTOVER_RULES } from "./rules.js";

/** The first sign that the answer is incomplete, if there is one. */
export function findLostContent(check: LeftoverCheck): ReadIssue | undefined {
  return (
    /** Finds a missing field's heading or key that was read as text, as in `one.### b`. */
    checkStrayKeys(check) ??
    checkLeftovers(check) ??
    checkRenamedKeys(check) ??
    checkMisplacedFields(check)
  );
}

/** The repair that records ignoring a leftover. A code fence is expected, and needs none. */
export function repairFor({ text, place }: Leftover): string | undefined {
  if (withoutFences(text).trim() === "") return undefined;
  if (isSurplusMark(text)) return SURPLUS_MARK;
  return place === "inside" && /^\s*(?:#|\/[/*]|<!--)/.test(text) ? COMMENT : IGNORED_TEXT;
}

/** `### a`, then `one.### b`: the mark of a field that the answer lacks was taken for text. */
function checkStrayKeys({ answer, ledger }: LeftoverCheck): ReadIssue | undefined {
  if (ledger.strayKeys.size === 0) return undefined;
  const missing = missingFields(allParts(answer));
  const stray = [...ledger.strayKeys].find((name) => missing.has(looseName(name)));
  return stray === undefined ? undefined : invalidReply(strayFieldMark(stray));
}

function checkLeftovers(check: LeftoverCheck): ReadIssue | undefined {
  const contexts = new Map<string | undefined, LeftoverContext>();
  for (const leftover of check.leftovers) {
    const { field } = leftover;
    const context = contexts.get(field) ?? createContext(check, field);
    contexts.set(field, context);
    for (const rule of LEFTOVER_RULES) {
      const message = rule(leftover, context);
      if (message)
        return invalidReply(message, field === undefined ? undefined : childPath("", field));
    }
  }
  return undefined;
}

/**
 * `{"pet": {"name": "Rex"}, "age": 3}`: an unknown key is, or holds, a field that is missing from
 * an object next to it.
 */
function checkMisplacedFields({ answer, droppedKeys }: LeftoverCheck): ReadIssue | undefined {
  let missing = missingFields([]);
  let last: DroppedKey | undefined;
  for (const dropped of droppedKeys) {
    const isSamePlace = last?.holder === dropped.holder && last.previous === dropped.previous;
    if (!isSamePlace) missing = missingFields(partsAround(answer, dropped));
    last = dropped;
    if (missing.size === 0) continue;
    const misplaced = [dropped.key, ...keysWithin(dropped.raw)]
      .flatMap(spellingsOf)
      .find((name) => missing.has(name));
    if (misplaced !== undefined) return invalidReply(MISPLACED_FIELD, dropped.path);
  }
  return undefined;
}

/**
 * `{"next_step": ["a"]}`, where `next_steps` is absent. A field that was given as null is not
 * meant.
 */
function checkRenamedKeys({ answer, droppedKeys }: LeftoverCheck): ReadIssue | undefined {
  const unwritten = new Map<RawObject, string[]>();
  for (const dropped of droppedKeys) {
    if (!hasContent(dropped.raw)) continue;
    const names = unwritten.get(dropped.written) ?? unwrittenFields(answer, dropped);
    unwritten.set(dropped.written, names);
    const meant = findNearField(dropped.key, names);
    if (meant !== undefined)
      return invalidReply(
        misnamed(dropped.key, meant),
        dropped.steps.reduce<string>(childPath, ""),
      );
  }
  return undefined;
}

function hasContent(raw: Raw): boolean {
  if (Array.isArray(raw) || isRawObject(raw)) return rawMembers(raw).length > 0;
  return toPlainJson(raw) !== null && toPlainJson(raw) !== "";
}

/** The fields of a dropped key's object that the model did not write at all, not even as null. */
function unwrittenFields(answer: AnswerPart, { steps, written }: DroppedKey): string[] {
  const keys = new Set(Object.keys(written).map(looseName));
  const missing = [...missingFields(ancestorsOf(answer, steps).slice(-1))];
  return missing.filter(([key]) => !keys.has(key)).map(([, { name }]) => name);
}

/** The answer, and each part of it along `steps`. */
function ancestorsOf(answer: AnswerPart, steps: DroppedKey["steps"]): AnswerPart[] {
  const ancestors = [answer];
  for (const step of steps) ancestors.push(partAt(ancestors.at(-1) as AnswerPart, step) ?? answer);
  return ancestors;
}

/** The objects that hold a dropped key, and those that ended just before it. */
function partsAround(answer: AnswerPart, { steps, previous }: DroppedKey): AnswerPart[] {
  const ancestors = ancestorsOf(answer, steps);
  const before =
    previous === undefined ? undefined : partAt(ancestors.at(-1) as AnswerPart, previous);
  return [...ancestors, ...lastParts(before)];
}

/** The names that a damaged key may stand for: `[age` and `age 3` may both be `age`. */
function spellingsOf(key: string): string[] {
  const words = key.match(/[\p{L}\p{N}_]+/gu) ?? [];
  const isDamaged = /[^\p{L}\p{N}_ -]/u.test(key);
  return [key, words.join(""), ...(isDamaged ? words : words.slice(0, 1))].map(looseName);
}
