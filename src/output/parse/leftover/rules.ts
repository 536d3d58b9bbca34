// The rules that find more of the answer in leftover text. Prose about the answer matches none.
import {
  CONTINUES_AFTER_END,
  fieldOutsideAnswer,
  misnamed,
  SEVERAL_VALUES,
  VALUE_BEFORE_START,
} from "../../instructions/answer-issues.js";
import { alternatives, choicesIn, isContainer, looseName, type Shape } from "../../shape/shape.js";
import { coerceScalar } from "../coercion/coerce-scalar.js";
import type { MissingField } from "../missing-fields.js";
import { isNearName } from "../near-names.js";
import { parseBare } from "../raw.js";
import { BULLET } from "../reading/listed-items.js";
import { saysAbsent } from "./absence-notes.js";
import type { LeftoverRule } from "./context.js";
import { findExtraBullet, findExtraItem, findExtraObject, findExtraValue } from "./list-rules.js";
import { findUnmatchedCloser, findWrittenKeys, JSON_VALUE, withoutFences } from "./prose.js";

const MARKS_ONLY = /^[\s,;:{}[\]"`]*$/;

/** Whether text is only punctuation, such as an extra `}`. */
export const isSurplusMark = (text: string): boolean => MARKS_ONLY.test(withoutFences(text));

/**
 * Whether what follows a field's name could be its value. `age: omitted` and `age: <int>` are
 * remarks.
 */
function couldBeValue({ name, shape }: MissingField, text: string): boolean {
  if (saysAbsent(text, name)) return false;
  const [word = ""] = /[\w.+-]*\w/.exec(text) ?? [];
  const isOneWord = ({ kind }: Shape): boolean =>
    kind === "integer" || kind === "number" || kind === "boolean";
  const options = alternatives(shape).filter(({ kind }) => kind !== "null");
  return options.some(
    (option) =>
      !isOneWord(option) || /\d/.test(word) || coerceScalar(option, parseBare(word, "section")),
  );
}

/** `{"a": 1}` and then `"b": 2`, or a heading such as `### The b` with a value below it. */
const findMissingField: LeftoverRule = (
  leftover,
  { missing: lacked, missingAtTop: lackedAtTop },
) => {
  if (lacked.size === 0) return undefined;
  for (const { name, style, value } of findWrittenKeys(leftover.text)) {
    const absent = style === "quoted" ? lacked : lackedAtTop;
    const exact = absent.get(looseName(name));
    if (exact && couldBeValue(exact, value)) return fieldOutsideAnswer(name);
    // Prose has labels of all kinds, such as `Here is the summary:`. Only a key or a heading can be
    // a renamed field.
    const isProse = style === "bullet" || (style === "label" && leftover.field === undefined);
    if (exact || isProse) continue;
    const near = [...absent.values()].find((field) => isNearName(name, field.name));
    if (near && couldBeValue(near, value)) return misnamed(name, near.name);
  }
  return undefined;
};

/** `{"a": 1}` and then `"b": 2`, where the answer ends in a map, which takes any key. */
const findExtraKey: LeftoverRule = ({ text, place }, { endsInMap }) => {
  const isKey =
    place === "after" &&
    endsInMap &&
    /^[\s,\]}]*"[^"\n]*"\s*:\s*(?:["[{\d-]|true|false)/.test(text.slice(0, 400));
  return isKey ? CONTINUES_AFTER_END : undefined;
};

/**
 * `{"a": "x"} y"}`, or `</output>` and then `more.</field>`: what was read ended at a mark that
 * came too early.
 */
const findEarlyClose: LeftoverRule = ({ text, place }, { closingMark }) => {
  if (place === "before") return undefined;
  let end = closingMark ? ([...text.matchAll(closingMark)].at(-1)?.index ?? -1) : -1;
  if (end < 0 && place === "after") end = findUnmatchedCloser(text);
  return end >= 0 && !isSurplusMark(text.slice(0, end)) ? CONTINUES_AFTER_END : undefined;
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
const findLateOpening: LeftoverRule = ({ text, place }) => {
  if (place !== "before") return undefined;
  const end = text.slice(-400);
  const isPart =
    ENDS_IN_VALUE.test(end) ||
    ENDS_IN_CONTAINER.test(end.replace(/"[^"\n]*"/g, '""')) ||
    endsInDamagedKey(end);
  return isPart ? VALUE_BEFORE_START : undefined;
};

/**
 * A heading, or a title of the prompt such as `[INPUT]:`. What stands under it is about something
 * else.
 */
const NEXT_HEADING = /^(?:#|\[[A-Z ]{1,40}\]:)/m;
const SECOND_THOUGHT = /\b(?:actually|correction|wait|rather)\b/i;
const ANOTHER_SCALAR = /[\d{[]|\b(?:true|false|yes|no)\b/i;

/** A section's `3` and then `Actually 4`, or its list and then another. */
const findSecondValue: LeftoverRule = ({ text, place, field }, { subject }) => {
  const isFenceClosed = /^\s*(?:```|~~~)/.test(text);
  if (field === undefined || place !== "after") return undefined;
  const [prose = ""] = text.replace(/^\s*(?:`{3,}|~{3,})/, "").split(NEXT_HEADING, 1);
  const options = alternatives(subject.shape);
  const isClosed =
    isFenceClosed || (options.some(isContainer) && typeof subject.value === "object");
  const choices = choicesIn(options);
  const words = new Set(choices.length > 0 ? prose.toLowerCase().split(/[\s.,;:!?]+/) : []);
  const namesAnother = choices.some(
    (choice) => choice !== subject.value && words.has(String(choice).toLowerCase()),
  );
  const startsValue = /^[ \t]*(?:[[{,]|```)/m.test(prose);
  const revisesValue = SECOND_THOUGHT.test(prose) || ANOTHER_SCALAR.test(prose) || namesAnother;
  return startsValue || (!isClosed && revisesValue) ? SEVERAL_VALUES : undefined;
};

/**
 * A section's `3` or `- a`, and then another value in a fence. A lead-in, such as `3 tags:`, is
 * prose.
 */
const findEarlierValue: LeftoverRule = ({ text, place, field }) => {
  if (field === undefined || place !== "before") return undefined;
  const prose = withoutFences(text).trim();
  const isValue =
    BULLET.test(prose) || (/^(?:[[{"]|-?\d|true\b|false\b)/.test(prose) && !/[:：]$/.test(prose));
  return isValue ? SEVERAL_VALUES : undefined;
};

/** The first rule that matches gives the issue. */
export const LEFTOVER_RULES: readonly LeftoverRule[] = [
  findMissingField,
  findEarlyClose,
  findLateOpening,
  findExtraValue,
  findExtraKey,
  findExtraBullet,
  findExtraItem,
  findExtraObject,
  findSecondValue,
  findEarlierValue,
];
