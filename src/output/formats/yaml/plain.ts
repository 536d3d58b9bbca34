// Reads YAML's plain scalars (text without quotes), and decides whether a `#` starts a comment.
import { YAML_CORRECTIONS } from "../../instructions/syntax-corrections.js";
import { isOwnComment } from "../../parse/echo/echoed-value.js";
import { invalidReply } from "../../parse/format.js";
import { takesText } from "../../parse/member-shape.js";
import { parseBare } from "../../parse/raw.js";
import { isTextual, type Shape } from "../../shape/shape.js";
import type { ValueReading, ValueText } from "./value-text.js";
import { YAML_REPAIRS } from "./value-text.js";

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

const hasPairedQuotes = (text: string): boolean => text.split('"').length % 2 === 1;

/** `herb: basil # which herb` has a comment. `cmd: grep "^ # " file` has none, despite YAML. */
function isSurelyComment(content: string, line: string, comment: string, shape: Shape): boolean {
  // `""a  # b"`: the quotes may be around all of it.
  if (/^["']/.test(content) && comment.endsWith(content.charAt(0))) return false;
  if (!takesText(shape) || isOwnComment(shape, comment)) return true;
  const isSetApart = /[ \t]{2}$|\t$/.test(line) && hasPairedQuotes(content);
  if (isSetApart) return true;
  return NAME.test(content) && !GOES_ON.test(comment) && hasPairedQuotes(comment);
}

/** `a: b"` and `a: b'` have lost their first quote, and `""a"` and `''a'` have one too many. */
export function hasLoneOuterQuote(text: string): boolean {
  const isOdd = (quote: string): boolean =>
    text.replace(/\\[\\"]/g, "").split(quote).length % 2 === 0;
  const lostFirst =
    text.endsWith("'") && (!/\p{L}'$/u.test(text) || /^\W|"/.test(text)) && isOdd("'");
  return lostFirst || text.startsWith("''") || (/^"|"$/.test(text) && isOdd('"'));
}

/** Whether text that YAML would refuse may as well be a value with a typo, or two lines in one. */
function mayBeDamaged(text: string, { lines, shape, isAmongFreeKeys }: ValueText): boolean {
  const mayHoldKey = isAmongFreeKeys || (lines.length > 1 && !isTextual(shape));
  const mayBeList = !isTextual(shape) && /^[-\]}]/.test(text);
  const mayBeTwoLines = / {2}- |^[|>][\d+-]{1,2} {2}/.test(text);
  return (
    hasLoneOuterQuote(text) || (mayHoldKey && /:(?: |$)/.test(text)) || mayBeList || mayBeTwoLines
  );
}

/** Folds the lines into one text as YAML does, and accepts text that YAML would want quoted. */
export function readPlain(value: ValueText): ValueReading {
  const { lines, shape } = value;
  const pattern = takesText(shape) ? COMMENT_IN_TEXT : ANY_COMMENT;
  let text = "";
  let blankLines = "";
  let comments = "";
  for (const line of lines) {
    const start = line.search(pattern);
    const content = (start < 0 ? line : line.slice(0, start)).trim();
    if (start >= 0) {
      const comment = line.slice(line.indexOf("#", start) + 1).trim();
      if (content !== "" && !isSurelyComment(content, line.slice(0, start + 1), comment, shape))
        return { issue: invalidReply(YAML_CORRECTIONS.ambiguousHash(line)) };
      comments += `\n# ${comment}`;
    }
    if (content !== "") {
      const separator = text === "" ? "" : blankLines || " ";
      text += separator + content;
      blankLines = "";
    } else if (start < 0) {
      blankLines += "\n";
    }
  }
  const raw = text === "" ? null : parseBare(text, "yaml");
  if (!needsQuotes(text)) return { raw, comment: comments };
  if (mayBeDamaged(text, value))
    return { issue: invalidReply(YAML_CORRECTIONS.ambiguousText(text)) };
  return { raw, notes: [YAML_REPAIRS.neededQuotes], comment: comments, isLenient: true };
}
