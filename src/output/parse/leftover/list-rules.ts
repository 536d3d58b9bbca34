// The rules that find more items of one of the answer's lists in leftover text.

import { isRecord, type Json } from "../../../core/json.js";
import { memoizeByIdentity } from "../../../core/memo.js";
import { CONTINUES_AFTER_LIST, ITEM_OUTSIDE_LIST } from "../../instructions/answer-issues.js";
import { ANY, type Shape } from "../../shape/shape.js";
import { coerce } from "../coercion/coerce.js";
import { matchEchoedForm } from "../echo/echoed-form.js";
import { memberShape } from "../member-shape.js";
import type { AnswerPart } from "../missing-fields.js";
import { findNearField } from "../near-names.js";
import { isRawObject } from "../raw.js";
import { BULLET } from "../reading/listed-items.js";
import { isKnownKey, knownKeyCount, type ReadEmbedded } from "../recognize.js";
import type { LeftoverRule } from "./context.js";
import { findBracedParts, JSON_VALUE, withoutFences } from "./prose.js";

/** An item as text that does not depend on the order of its keys. */
const fingerprint = (item: Json): string =>
  JSON.stringify(isRecord(item) ? Object.entries(item).sort(([a], [b]) => (a < b ? -1 : 1)) : item);

/** The fingerprints of the lists' items, grouped by the shape that a further item would have. */
const existingItems = memoizeByIdentity((lists: readonly AnswerPart[]) => {
  const existing = new Map<Shape, Set<string>>();
  for (const { shape, value } of lists) {
    const items = value as Json[];
    const next = memberShape(shape, items.length) ?? ANY;
    const known = existing.get(next) ?? new Set();
    for (const item of items) known.add(fingerprint(item));
    existing.set(next, known);
  }
  return existing;
});

/**
 * Whether a `{...}` in prose is an item that the list does not have. Prose may also quote an
 * existing item, or the form of one.
 */
function isFurtherItem(
  written: string,
  item: Shape,
  existing: ReadonlySet<string>,
  readEmbedded: ReadEmbedded,
): boolean {
  const raw = readEmbedded(written);
  if (!isRawObject(raw)) return isKnownKey(item, /^\{\s*"([^"\n]*)"\s*:/.exec(written)?.[1] ?? "");
  if (knownKeyCount(item, raw) === 0 || matchEchoedForm(item, raw)) return false;
  return !existing.has(fingerprint(coerce(item, raw, readEmbedded).value));
}

/** Finds one more item after a list of objects: `{"items": [{"n": 1}]}` and then `{"n": 2}`. */
export const findExtraObject: LeftoverRule = ({ text }, { lists, readEmbedded }) => {
  if (lists.length === 0) return undefined;
  for (const written of new Set(findBracedParts(text)))
    for (const [item, existing] of existingItems(lists))
      if (isFurtherItem(written, item, existing, readEmbedded)) return ITEM_OUTSIDE_LIST;
  return undefined;
};

const ONLY_VALUES = new RegExp(String.raw`^[\s,;\]}]*(?:${JSON_VALUE}[ \t]*(?:$|[\r\n,\]}]))`);
const COMMA_AND_VALUE = /^[\s\]}]*,\s*[[{]/;

/**
 * Finds a JSON value that continues a list: `["a"], "b"`, or `["a"]` and then `"b"` on a line of
 * its own.
 */
export const findExtraValue: LeftoverRule = ({ text, place }, { lists }) => {
  const start = withoutFences(text).slice(0, 400);
  const continues =
    place === "after" &&
    lists.length > 0 &&
    (ONLY_VALUES.test(start) || COMMA_AND_VALUE.test(start));
  return continues ? CONTINUES_AFTER_LIST : undefined;
};

/** `- a`, `- b`, `Also:`, `- c`. Nothing but the end of the reply closes such a list. */
export const findExtraBullet: LeftoverRule = ({ text, followsBullets }) =>
  followsBullets && text.split("\n").some((line) => BULLET.test(line.trimStart()))
    ? ITEM_OUTSIDE_LIST
    : undefined;

/** `Also:`, `, and` or `More tags:`, whose subject is `tags`. */
const LEADS_TO_MORE =
  /^[\s,]*(?:and\b|(?:[^\n:]{0,30}\s)?\W{0,3}(?:also|more|additional|others?|plus|forgot)\b([^\n:]{0,30}):\**)\s*/i;

/** The item in `- c`, or in `"c"` where that follows a lead-in such as `Also:`. */
function itemIn(line: string, followsLeadIn: boolean): string | undefined {
  if (BULLET.test(line)) return line.replace(BULLET, "").trim();
  return followsLeadIn ? /^"([^"]*)"/.exec(line)?.[1] : undefined;
}

/**
 * Whether an item reads as an explanation: `a: it is the first`, or anything longer than three
 * words.
 */
const isExplanation = (item: string): boolean => item.split(" ").length > 3 || /[:：.]/.test(item);

/** Finds one more item written as prose: `["a"]` and then `- c`, or `Also: "c"`. */
export const findExtraItem: LeftoverRule = ({ text, place }, { lists, listNames }) => {
  if (place === "before" || lists.length === 0) return undefined;
  const start = withoutFences(text.slice(0, 400)).trimStart();
  const [lead = "", subject = ""] = LEADS_TO_MORE.exec(start) ?? [];
  // `Additional notes:` leads to a list of something else.
  const namesOtherList =
    /\p{L}/u.test(subject) && findNearField(subject, [...listNames, "items"]) === undefined;
  if (namesOtherList && listNames.length > 0) return undefined;
  const rest = start.slice(lead.length);
  const [line = ""] = rest.split("\n", 1);
  const item = itemIn(line, lead !== "");
  if (!item || isExplanation(item)) return undefined;
  const isInList = [...existingItems(lists).values()].some(
    (existing) => existing.has(item) || existing.has(JSON.stringify(item)),
  );
  return isInList ? undefined : ITEM_OUTSIDE_LIST;
};
