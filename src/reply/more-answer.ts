// The signs by which text that was passed over could be more of the answer. Prose about the answer shows none.
import { type Json, sameJson } from "../core/json.js";
import { alternatives, isContainer, looseName, type Shape } from "../shape/shape.js";
import { coerce } from "./coerce.js";
import { coerceScalar } from "./coerce-scalar.js";
import { isStandInText } from "./echo.js";
import { likenessToForm } from "./echoed-form.js";
import type { Leftover } from "./ledger.js";
import { BULLET } from "./listed-items.js";
import { memberShape } from "./member-shape.js";
import { bracketedParts, keysIn, unmatchedCloser, withoutFences } from "./prose.js";
import { bare, isRawObject } from "./raw.js";
import { isKnownKey, knownKeyCount, type ReadEmbedded } from "./recognize.js";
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
type Sign = (leftover: Leftover, surroundings: Surroundings) => string | undefined;

const OUTSIDE_LIST = "has an item outside its list";
const MARKS_ONLY = /^[\s,;:{}[\]"`]*$/;
const JSON_VALUE = String.raw`(?:"[^"\n]*"|-?\d[\d.eE+-]*|true|false|null)`;

export const isSurplusMark = (text: string): boolean => MARKS_ONLY.test(withoutFences(text));

const SAYS_ABSENT = /^[(*_]*(?:not|no|none|omitted|unknown|missing|absent|empty|left out|unspecified|unavailable)\b/i;

/** Whether what follows a field's name could be its value. `age: omitted` and `age: <int>` are remarks. */
function couldBeValue(field: Shape, text: string): boolean {
  if (isStandInText(text) || SAYS_ABSENT.test(text)) return false;
  const [word = ""] = /[\w.+-]*\w/.exec(text) ?? [];
  const isOneWord = ({ kind }: Shape): boolean => kind === "integer" || kind === "number" || kind === "boolean";
  const options = alternatives(field).filter(({ kind }) => kind !== "null");
  return options.some((option) => !isOneWord(option) || /\d/.test(word) || coerceScalar(option, bare(word, "section")));
}

/** `{"a": 1}` and then `"b": 2`. */
const holdsMissingField: Sign = ({ text }, { lacked, lackedAtTop }) => {
  if (lacked.size === 0) return undefined;
  for (const { name, isQuoted, value } of keysIn(text)) {
    const field = (isQuoted ? lacked : lackedAtTop).get(looseName(name));
    if (field && couldBeValue(field, value)) return `has "${name}" outside the answer; give it with the other fields`;
  }
  return undefined;
};

/** The same after a map, whose keys may be any. */
const goesOnWithKey: Sign = ({ text, place }, { endsInMap }) => {
  const isKey =
    place === "after" && endsInMap && /^[\s,\]}]*"[^"\n]*"\s*:\s*(?:["[{\d-]|true|false)/.test(text.slice(0, 400));
  return isKey ? "goes on after its closing mark" : undefined;
};

/** Whether some `{...}` in prose is an item that a list lacks. Prose may quote one that it has, or the form of one. */
function isFurtherItem(written: string, { shape, value }: Part, readEmbedded: ReadEmbedded): boolean {
  const items = value as Json[];
  const item = memberShape(shape, items.length);
  if (!item) return false;
  const raw = readEmbedded(written);
  if (!isRawObject(raw)) return isKnownKey(item, /^\{\s*"([^"\n]*)"\s*:/.exec(written)?.[1] ?? "");
  if (knownKeyCount(item, raw) === 0 || likenessToForm(item, raw)) return false;
  const quoted = coerce(item, raw, readEmbedded).value;
  return !items.some((held) => sameJson(held, quoted));
}

/** `{"items": [{"n": 1}]}` and then `{"n": 2}`. */
const holdsFurtherObject: Sign = ({ text }, { lists, readEmbedded }) => {
  const parts = lists.length > 0 ? bracketedParts(text) : [];
  const isFurther = parts.some((written) => lists.some((list) => isFurtherItem(written, list, readEmbedded)));
  return isFurther ? OUTSIDE_LIST : undefined;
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

/** `Also:` or `, and`. */
const LEADS_TO_MORE =
  /^[\s,]*(?:and\b|(?:[^\n:]{0,30}\s)?\W{0,3}(?:also|more|additional|others?|plus|forgot)\b[^\n:]{0,30}:\**)\s*/i;

/** `["a"]` and then `- c`, or `Also: "c"`. A bullet point that explains, such as `- a: it is the first`, is prose. */
const goesOnWithItem: Sign = ({ text, place }, { lists }) => {
  if (place === "before" || lists.length === 0) return undefined;
  const start = withoutFences(text.slice(0, 400)).trimStart();
  const rest = start.replace(LEADS_TO_MORE, "");
  const [line = ""] = rest.split("\n", 1);
  const item = BULLET.test(line) ? line.replace(BULLET, "").trim() : rest !== start && /^"([^"]*)"/.exec(line)?.[1];
  if (!item || item.split(" ").length > 3 || /[:：.]/.test(item)) return undefined;
  const isHeld = lists.some(({ value }) => (value as Json[]).some((held) => String(held) === item));
  return isHeld ? undefined : OUTSIDE_LIST;
};

/** `{"a": "x"} y"}`, or `</output>` and then `more.</field>`: what was read ended at a mark that came too early. */
const wasCutOff: Sign = ({ text, place }, { closingMark }) => {
  if (place === "before") return undefined;
  const ownMark = closingMark ? ([...text.matchAll(closingMark)].at(-1)?.index ?? -1) : -1;
  const end = ownMark >= 0 ? ownMark : place === "after" ? unmatchedCloser(text) : -1;
  return end >= 0 && !isSurplusMark(text.slice(0, end)) ? "goes on after its closing mark" : undefined;
};

/** `1, 2, ` or `"a": `, from the start of a line or a bracket. */
const ENDS_IN_VALUE = new RegExp(
  String.raw`(?:^|[\n[{])[\s,:"\]}]{0,40}(?:(?:${JSON_VALUE}\s*,\s*)+|"[^"\n]*"\s*:)[\s,[{]*$`,
);
/** `[1], ` or `"a"}, `, but not `see [1], `. */
const ENDS_IN_CONTAINER = /(?:(?:^|\n)[^\p{L}\n]*|"|true|false|null)[\]}]{1,20},\s*$/u;

/** `name": `, without the quote that would make it a quotation. */
function endsInDamagedKey(text: string): boolean {
  const line = text.trimEnd().split("\n").at(-1) ?? "";
  return /" ?:$/.test(line) && line.split('"').length % 2 === 0;
}

/** `1, [2]]`: what was read is only a later part, since the opening mark was left out. */
const wasOpenedLate: Sign = ({ text, place }) => {
  const end = place === "before" ? text.slice(-400) : "";
  const isPart = ENDS_IN_VALUE.test(end) || ENDS_IN_CONTAINER.test(end) || endsInDamagedKey(end);
  return isPart ? "has a value before its opening mark" : undefined;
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
  goesOnWithKey,
  holdsFurtherBullet,
  goesOnWithItem,
  holdsFurtherObject,
  holdsSecondValue,
  holdsEarlierValue,
];
