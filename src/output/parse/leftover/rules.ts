// The rules that find more of the answer in leftover text. Ordinary commentary triggers none.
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

/** How much text next to the answer is searched for a continuation of it. */
const SCAN_LENGTH = 400;
const STARTS_WITH_JSON_KEY = /^[\s,\]}]*"[^"\n]*"\s*:\s*(?:["[{\d-]|true|false)/;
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

/** Finds a missing field that is written outside the answer, as a key or under a heading. */
const findMissingField: LeftoverRule = (leftover, { missing, missingAtTop }) => {
  if (missing.size === 0) return undefined;
  for (const { name, style, value } of findWrittenKeys(leftover.text)) {
    const candidates = style === "quoted" ? missing : missingAtTop;
    const exact = candidates.get(looseName(name));
    if (exact && couldBeValue(exact, value)) return fieldOutsideAnswer(name);
    // Prose has labels of all kinds, such as `Here is the summary:`. Only a key or a heading can be
    // a renamed field.
    const isProse = style === "bullet" || (style === "label" && leftover.field === undefined);
    if (exact || isProse) continue;
    const near = [...candidates.values()].find((field) => isNearName(name, field.name));
    if (near && couldBeValue(near, value)) return misnamed(name, near.name);
  }
  return undefined;
};

/** Finds a key after an answer that ends in a map: `{"a": 1}` and then `"b": 2`. */
const findExtraKey: LeftoverRule = ({ text, place }, { endsInMap }) => {
  if (place !== "after" || !endsInMap) return undefined;
  return STARTS_WITH_JSON_KEY.test(text.slice(0, SCAN_LENGTH)) ? CONTINUES_AFTER_END : undefined;
};

/**
 * Finds text after a closing delimiter that came too early: `{"a": "x"} y"}`, or `</output>` and
 * then `more.</field>`.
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

/** Whether text ends in a key that has no opening quote: `name": `. */
function endsInDamagedKey(text: string): boolean {
  const line = text.trimEnd().split("\n").at(-1) ?? "";
  const quoteCount = line.split('"').length - 1;
  return /" ?:$/.test(line) && quoteCount % 2 === 1;
}

/** Finds values before an answer whose opening bracket was left out, as in `1, [2]]`. */
const findLateOpening: LeftoverRule = ({ text, place }) => {
  if (place !== "before") return undefined;
  const end = text.slice(-SCAN_LENGTH);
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
const CLOSING_FENCE = /^\s*(?:`{3,}|~{3,})/;
const LINE_STARTS_VALUE = /^[ \t]*(?:[[{,]|```)/m;
const SECOND_THOUGHT = /\b(?:actually|correction|wait|rather)\b/i;
const ANOTHER_SCALAR = /[\d{[]|\b(?:true|false|yes|no)\b/i;

/** Finds a second value after a section's value, such as `3` and then `Actually 4`. */
const findSecondValue: LeftoverRule = ({ text, place, field }, { subject }) => {
  if (field === undefined || place !== "after") return undefined;
  const [prose = ""] = text.replace(CLOSING_FENCE, "").split(NEXT_HEADING, 1);
  if (LINE_STARTS_VALUE.test(prose)) return SEVERAL_VALUES;
  // After a closing fence or bracket, a number or a choice in prose is only commentary.
  const options = alternatives(subject.shape);
  const isBracketed = options.some(isContainer) && typeof subject.value === "object";
  if (isBracketed || CLOSING_FENCE.test(text)) return undefined;
  const isRevised =
    SECOND_THOUGHT.test(prose) ||
    ANOTHER_SCALAR.test(prose) ||
    namesAnotherChoice(prose, choicesIn(options), subject.value);
  return isRevised ? SEVERAL_VALUES : undefined;
};

function namesAnotherChoice(prose: string, choices: readonly unknown[], given: unknown): boolean {
  if (choices.length === 0) return false;
  const words = new Set(prose.toLowerCase().split(/[\s.,;:!?]+/));
  return choices.some((choice) => choice !== given && words.has(String(choice).toLowerCase()));
}

/**
 * Finds a value such as `3` or `- a` before a section's fenced value. A lead-in such as `3 tags:`
 * does not count.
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
