// The signs by which text that was passed over could be more of the answer. Prose about the answer shows none.
import { type Json, sameJson } from "../core/json.js";
import { alternatives, isContainer, looseName } from "../shape/shape.js";
import { coerce } from "./coerce.js";
import { isStandInText } from "./echo.js";
import { likenessToForm } from "./echoed-form.js";
import type { Leftover } from "./ledger.js";
import { BULLET } from "./listed-items.js";
import { memberShape } from "./member-shape.js";
import { bracketedParts, keysIn, unmatchedCloser, withoutFences } from "./prose.js";
import { isRawObject } from "./raw.js";
import { knownKeyCount, type ReadEmbedded } from "./recognize.js";
import { lastParts, type Part } from "./vacancies.js";

/** What a leftover stands beside. */
export interface Surroundings {
  /** The value of its section, or else the whole answer. */
  readonly subject: Part;
  /** The lists that the subject is, holds as a field, or ends in. */
  readonly lists: readonly Part[];
  /** The fields that the answer lacks at the top, and those that it lacks there or where the subject ends. */
  readonly lackedAtTop: ReadonlySet<string>;
  readonly lacked: ReadonlySet<string>;
  readonly closingMark: RegExp | undefined;
  readonly readEmbedded: ReadEmbedded;
}

/** Gives the complaint, if the leftover shows the sign. */
type Sign = (leftover: Leftover, surroundings: Surroundings) => string | undefined;

const OUTSIDE_LIST = "has an item outside its list";
const MARKS_ONLY = /^[\s,;:{}[\]"`]*$/;
const JSON_VALUE = String.raw`(?:"[^"\n]*"|-?\d[\d.eE+-]*|true|false|null)`;

export const isSurplusMark = (text: string): boolean => MARKS_ONLY.test(withoutFences(text));

/** `{"a": 1}` and then `"b": 2`. A remark such as `"b": null` or `b: <string>` adds nothing. */
const holdsMissingField: Sign = ({ text }, { lacked, lackedAtTop }) => {
  if (lacked.size === 0) return undefined;
  for (const { name, isQuoted, value } of keysIn(text)) {
    const isLacked = (isQuoted ? lacked : lackedAtTop).has(looseName(name));
    if (isLacked && !isStandInText(value)) return `has "${name}" outside the answer; give it with the other fields`;
  }
  return undefined;
};

/** `{"items": [{"n": 1}]}` and then `{"n": 2}`. Prose may quote an item that the list has. */
const holdsFurtherObject: Sign = ({ text }, { lists, readEmbedded }) => {
  if (lists.length === 0) return undefined;
  for (const written of bracketedParts(text)) {
    const raw = readEmbedded(written);
    if (!isRawObject(raw)) continue;
    for (const { shape, value } of lists) {
      const item = memberShape(shape, (value as Json[]).length);
      if (!item || knownKeyCount(item, raw) === 0 || likenessToForm(item, raw)) continue;
      const quoted = coerce(item, raw, readEmbedded).value;
      if (!(value as Json[]).some((held) => sameJson(held, quoted))) return OUTSIDE_LIST;
    }
  }
  return undefined;
};

const ONLY_VALUES = new RegExp(String.raw`^[\s,;\]}]*(?:${JSON_VALUE}[ \t]*(?:$|[\r\n,\]}]))`);
const COMMA_AND_VALUE = /^[\s\]}]*,\s*[[{]/;

/** `["a"], "b"`, or `["a"]` and then `"b"` on a line of its own. */
const goesOnWithValue: Sign = ({ text, place }, { lists }) => {
  const start = withoutFences(text).slice(0, 400);
  const goesOn = place === "after" && lists.length > 0 && (ONLY_VALUES.test(start) || COMMA_AND_VALUE.test(start));
  return goesOn ? "goes on after the end of its list" : undefined;
};

/** `- a`, `- b`, `Also:`, `- c`. Nothing but the end of the reply closes such a list. */
const holdsFurtherBullet: Sign = ({ text, followsBullets }) =>
  followsBullets && text.split("\n").some((line) => BULLET.test(line.trimStart())) ? OUTSIDE_LIST : undefined;

/** `["a", "b"]` and then `- c`. A bullet point that explains, such as `- a: it is the first`, is prose. */
const goesOnWithBullet: Sign = ({ text, place }, { subject }) => {
  const list = lastParts(subject).findLast(({ value }) => Array.isArray(value))?.value;
  if (place !== "after" || !Array.isArray(list)) return undefined;
  const [line = ""] = withoutFences(text).trimStart().split("\n", 1);
  const item = line.replace(BULLET, "").trim();
  const isItem = BULLET.test(line) && item.split(" ").length <= 3 && !/[:：.]/.test(item);
  return isItem && !list.some((held) => String(held) === item) ? OUTSIDE_LIST : undefined;
};

/** `{"a": "x"} y"}`, or `</output>` and then `more.</field>`: what was read ended at a mark that came too early. */
const wasCutOff: Sign = ({ text, place }, { closingMark }) => {
  if (place === "before") return undefined;
  const ownMark = closingMark ? ([...text.matchAll(closingMark)].at(-1)?.index ?? -1) : -1;
  const end = ownMark >= 0 ? ownMark : place === "after" ? unmatchedCloser(text) : -1;
  return end >= 0 && !isSurplusMark(text.slice(0, end)) ? "goes on after its closing mark" : undefined;
};

const ENDS_IN_VALUE = new RegExp(
  String.raw`(?:^|[\n[{])[\s,:"\]}]{0,40}(?:${JSON_VALUE}\s*,|"[^"\n]*"\s*:)[\s,[{]*$|["\]}],\s*$`,
);

/** `name": `, without the quote that would make it a quotation. */
function endsInDamagedKey(text: string): boolean {
  const line = text.trimEnd().split("\n").at(-1) ?? "";
  return /" ?:$/.test(line) && line.split('"').length % 2 === 0;
}

/** `1, [2]]`: what was read is only a later part, since the opening mark was left out. */
const wasOpenedLate: Sign = ({ text, place }) => {
  const end = place === "before" ? text.slice(-400) : "";
  return ENDS_IN_VALUE.test(end) || endsInDamagedKey(end) ? "has a value before its opening mark" : undefined;
};

/** A heading, or a title of the prompt such as `[INPUT]:`. What stands under it is about something else. */
const OTHER_SUBJECT = /^(?:#|\[[A-Z ]{1,40}\]:)/m;
const SECOND_THOUGHT = /\b(?:actually|correction|wait|rather)\b/i;
const ANOTHER_SCALAR = /[\d{[]|\b(?:true|false|yes|no)\b/i;

/** A section's `3` and then `Actually 4`, or its list and then another. */
const holdsSecondValue: Sign = ({ text, place, field }, { subject }) => {
  const isFenceClosed = /^\s*(?:```|~~~)/.test(text);
  if (field === undefined || place !== "after") return undefined;
  const [prose = ""] = text.replace(/^\s*(?:`{3,}|~{3,})/, "").split(OTHER_SUBJECT, 1);
  const options = alternatives(subject.shape);
  const isClosed = isFenceClosed || (options.some(isContainer) && typeof subject.value === "object");
  const choices = options.flatMap((option) => (option.kind === "enum" ? option.values : []));
  const words = new Set(choices.length > 0 ? prose.toLowerCase().split(/[\s.,;:!?]+/) : []);
  const namesAnother = choices.some((choice) => choice !== subject.value && words.has(String(choice).toLowerCase()));
  const isSecond =
    /^[ \t]*(?:[[{,]|```)/m.test(prose) ||
    (!isClosed && (SECOND_THOUGHT.test(prose) || ANOTHER_SCALAR.test(prose) || namesAnother));
  return isSecond ? "has more than one value" : undefined;
};

/** A section's `3` or `- a`, and then another value in a fence. A lead-in, such as `3 tags:`, is prose. */
const holdsEarlierValue: Sign = ({ text, place, field }) => {
  const prose = field !== undefined && place === "before" ? withoutFences(text).trim() : "";
  const isValue = BULLET.test(prose) || (/^(?:[[{"]|-?\d|true\b|false\b)/.test(prose) && !/[:：]$/.test(prose));
  return isValue ? "has more than one value" : undefined;
};

export const SIGNS_OF_MORE_ANSWER: readonly Sign[] = [
  holdsMissingField,
  wasCutOff,
  wasOpenedLate,
  goesOnWithValue,
  holdsFurtherBullet,
  goesOnWithBullet,
  holdsFurtherObject,
  holdsSecondValue,
  holdsEarlierValue,
];
