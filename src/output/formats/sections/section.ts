// A named part of a reply in Markdown or XML, and the echo of its instructions that it may start with.

import { joinLines } from "../../../value/lines.js";
import { commentLines, objectOf } from "../../instructions/legend.js";
import { asksForType } from "../../parse/doubtful-echo.js";
import { isEcho, isOwnComment, isTypeWord, wordsOf } from "../../parse/echo.js";
import { dedented } from "../../parse/indentation.js";
import { takesText } from "../../parse/member-shape.js";
import { Bare } from "../../parse/raw.js";
import type { Shape } from "../../shape/shape.js";

export interface Section {
  /** A field's name, or an unknown one as it was written. */
  readonly name: string;
  readonly text: string;
}

export interface Content {
  readonly text: string;
  readonly hadEcho: boolean;
}

export const LONGEST_COMMENT = 20_000;
const LONGEST_UNMARKED = 400;
/** The form's `...`, with some remark below it. */
const BLANK_PARAGRAPH = /^(?:\.{3}|…)[ \t\r]*\n[ \t\r]*\n/;
/** `(not specified)` after a copy of the comment says why the blank was not filled. */
const ASIDE = /^\([^()]*\)$/;
/** The request ends with this line, right after the last comment of the form. */
const CLOSING_TITLE = /^\s*\[OUTPUT\]:/;

/** The words of a field's comment, as each of the formats gives it. */
function toldWords(root: Shape, field: Shape): string[] {
  return [undefined, "JSON", "fenced JSON"].map((word) =>
    wordsOf(joinLines(commentLines(root, field, word))).join(" "),
  );
}

/** `text`, where the instructions have `<!-- text -->`. For a field such as `format`, that may well be the answer. */
function isOwnTypeWord(root: Shape, name: string, field: Shape, text: string): boolean {
  if (!isTypeWord(text) || !takesText(field) || asksForType(name, field)) return false;
  return toldWords(root, field)[0]?.split(" ")[0] === text;
}

/** `text; optional` or `[text; optional]`: the field's comment, without its marks or in others. */
function isUnmarkedComment(root: Shape, field: Shape, text: string): boolean {
  const words = text.length < LONGEST_UNMARKED ? wordsOf(text) : [];
  return (
    words.length > 1 && !text.startsWith("<!--") && toldWords(root, field).includes(words.join(" "))
  );
}

/** A section's text without the blank space around it, and without an echo of its comment or placeholder. */
export function contentOf(root: Shape, { name, text }: Section): Content {
  const { fields, rest } = objectOf(root);
  const field = fields.get(name) ?? rest;
  const whole = dedented(text);
  if (!field) return { text: whole, hadEcho: false };
  const isBlank =
    isOwnTypeWord(root, name, field, whole) ||
    (takesText(field) && isUnmarkedComment(root, field, whole));
  if (isBlank || BLANK_PARAGRAPH.test(whole) || isEcho(field, new Bare(whole, whole, "section")))
    return { text: "", hadEcho: true };
  const end = whole.startsWith("<!--") ? whole.slice(0, LONGEST_COMMENT).indexOf("-->") : -1;
  if (end < 0) return { text: whole, hadEcho: false };
  const comment = whole.slice("<!--".length, end);
  const hadEcho =
    isOwnComment(field, comment) || toldWords(root, field).includes(wordsOf(comment).join(" "));
  if (!hadEcho) return { text: whole, hadEcho };
  const afterComment = text.slice(text.indexOf("-->") + "-->".length);
  const value = dedented(afterComment.replace(CLOSING_TITLE, ""));
  return { text: ASIDE.test(value) ? "" : value, hadEcho };
}
