// YAML's text without quotes, and the comments that may or may not be part of it.
import { excerpt } from "../../../core/json.js";
import { isOwnComment } from "../../parse/echo.js";
import { malformed } from "../../parse/format.js";
import { takesText } from "../../parse/member-shape.js";
import { bare } from "../../parse/raw.js";
import { isTextual, type Shape } from "../../shape/shape.js";
import { SLIPS } from "./slips.js";
import type { ValueReading, ValueText } from "./value-text.js";

/** `#42` and `#fff` are text to whoever wrote them, though YAML would drop them as comments. */
const COMMENT_IN_TEXT = /(?:^|[ \t])#(?=[ \t](?!\d)|$)/;
const ANY_COMMENT = /(?:^|[ \t])#/;
const NEEDS_QUOTES = /:(?: |$)| #|^["'#@`*&!%[\]{},|>]|^[-?](?: |$)/;
/** `basil` or `New York` */
const NAME = /^(?:[\p{L}\p{N}_./@-]+|\p{Lu}[\p{L}.'-]*(?: \p{Lu}[\p{L}.'-]*){1,4})$/u;
/** `Press # to confirm` */
const GOES_ON = /^(?:$|(?:to|for|and|or|is|are|of|then|key|sign|symbol|characters?|button)\b)/;

/** Whether YAML would refuse this text without quotes, or read it as something else. */
export const needsQuotes = (text: string): boolean => NEEDS_QUOTES.test(text);

/** `herb: basil # which herb` has a comment. `cmd: grep -v "^ # " file` has none, and YAML would cut it short. */
function isSurelyComment(content: string, line: string, comment: string, shape: Shape): boolean {
  // `""a  # b"`: the quotes may be around all of it.
  if (/^["']/.test(content) && comment.endsWith(content.charAt(0))) return false;
  if (!takesText(shape) || isOwnComment(shape, comment)) return true;
  const isSetApart = /[ \t]{2}$|\t$/.test(line) && content.split('"').length % 2 === 1;
  return (
    isSetApart ||
    (NAME.test(content) && !GOES_ON.test(comment) && comment.split('"').length % 2 === 1)
  );
}

/** `a: b"` and `a: b'` have lost their first quote, and `""a"` and `''a'` have one too many. */
export function hasLoneOuterQuote(text: string): boolean {
  const isOdd = (quote: string): boolean =>
    text.replace(/\\[\\"]/g, "").split(quote).length % 2 === 0;
  const lostFirst =
    text.endsWith("'") && (!/\p{L}'$/u.test(text) || /^\W|"/.test(text)) && isOdd("'");
  return lostFirst || text.startsWith("''") || (/^"|"$/.test(text) && isOdd('"'));
}

/** Whether text that YAML would refuse may as well be a value with a slip, or two lines in one. */
function mayBeDamaged(text: string, { lines, shape, isAmongFreeKeys }: ValueText): boolean {
  const mayHoldKey = isAmongFreeKeys || (lines.length > 1 && !isTextual(shape));
  const mayBeList = !isTextual(shape) && /^[-\]}]/.test(text);
  const mayBeTwoLines = / {2}- |^[|>][\d+-]{1,2} {2}/.test(text);
  return (
    hasLoneOuterQuote(text) || (mayHoldKey && /:(?: |$)/.test(text)) || mayBeList || mayBeTwoLines
  );
}

export function readPlain(value: ValueText): ValueReading {
  const { lines, shape } = value;
  const pattern = takesText(shape) ? COMMENT_IN_TEXT : ANY_COMMENT;
  let [text, gap, comments] = ["", "", ""];
  for (const line of lines) {
    const start = line.search(pattern);
    const content = (start < 0 ? line : line.slice(0, start)).trim();
    const comment = start < 0 ? undefined : line.slice(line.indexOf("#", start) + 1).trim();
    if (
      comment !== undefined &&
      content !== "" &&
      !isSurelyComment(content, line.slice(0, start + 1), comment, shape)
    )
      return {
        fault: malformed(
          `has a # that may be text or a comment in ${excerpt(line)}; put the text in quotes`,
        ),
      };
    if (comment !== undefined) comments += `\n# ${comment}`;
    if (content !== "") [text, gap] = [text + (text === "" ? "" : gap || " ") + content, ""];
    else if (comment === undefined) gap += "\n";
  }
  const raw = text === "" ? null : bare(text, "yaml");
  if (!needsQuotes(text)) return { raw, comment: comments };
  if (mayBeDamaged(text, value))
    return {
      fault: malformed(`has text that can be read in two ways: ${excerpt(text)}; put it in quotes`),
    };
  return { raw, notes: [SLIPS.neededQuotes], comment: comments, isLenient: true };
}
