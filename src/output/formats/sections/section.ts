// A named section of a Markdown or XML reply, and the removal of instructions echoed in it.
// The model is shown a legend (`- title: text or null`) and a form with `...` for each value.
// A section may repeat the blank or its legend entry. Models also put the entry in an HTML comment.

import { joinLines } from "../../../value/lines.js";
import { legendEntry, objectOf } from "../../instructions/legend.js";
import { asksForType } from "../../parse/echo/ambiguous-value.js";
import { isEcho, isOwnComment, isTypeWord, wordsOf } from "../../parse/echo/echoed-value.js";
import { takesText } from "../../parse/member-shape.js";
import { Bare } from "../../parse/raw.js";
import { dedent } from "../../parse/reading/indentation.js";
import type { Shape } from "../../shape/shape.js";

export interface ReplySection {
  /** A field's name, or an unknown one as it was written. */
  readonly name: string;
  readonly text: string;
}

export interface SectionContent {
  readonly text: string;
  /** Whether an echo of the instructions was removed from the text. */
  readonly hadEcho: boolean;
}

export const MAX_COMMENT_LENGTH = 20_000;
const MAX_ENTRY_LENGTH = 400;
/** The form's `...`, with some remark below it. */
const BLANK_PARAGRAPH = /^(?:\.{3}|…)[ \t\r]*\n[ \t\r]*\n/;
/** `(not specified)` after an echoed legend entry says why the blank was not filled. */
const ASIDE = /^\([^()]*\)$/;
/** The request ends with this line, so an echo of the instructions may run on into it. */
const CLOSING_TITLE = /^\s*\[OUTPUT\]:/;

/** The words of a field's legend entry, in each wording that a format gives it. */
function legendWords(root: Shape, field: Shape): string[] {
  return [undefined, "JSON", "fenced JSON"].map((word) =>
    wordsOf(joinLines(legendEntry(root, field, word))).join(" "),
  );
}

/**
 * Whether a section only repeats its type: `text`, where the legend says `- title: text`. For a
 * field such as `format` it is an answer.
 */
function isOwnTypeWord(root: Shape, name: string, field: Shape, text: string): boolean {
  if (!isTypeWord(text) || !takesText(field) || asksForType(name, field)) return false;
  return legendWords(root, field)[0]?.split(" ")[0] === text;
}

/** Whether a section only repeats the field's legend entry, such as `text or null`. */
function isLegendEntry(root: Shape, field: Shape, text: string): boolean {
  const words = text.length < MAX_ENTRY_LENGTH ? wordsOf(text) : [];
  if (words.length < 2 || text.startsWith("<!--")) return false;
  return legendWords(root, field).includes(words.join(" "));
}

/** A section's text, trimmed, and without an echo of its legend entry or of the form's blank. */
export function stripEcho(root: Shape, { name, text }: ReplySection): SectionContent {
  const { fields, rest } = objectOf(root);
  const field = fields.get(name) ?? rest;
  const whole = dedent(text);
  if (!field) return { text: whole, hadEcho: false };
  const isBlank =
    isOwnTypeWord(root, name, field, whole) ||
    (takesText(field) && isLegendEntry(root, field, whole));
  if (isBlank || BLANK_PARAGRAPH.test(whole) || isEcho(field, new Bare(whole, whole, "section")))
    return { text: "", hadEcho: true };
  const end = whole.startsWith("<!--") ? whole.slice(0, MAX_COMMENT_LENGTH).indexOf("-->") : -1;
  if (end < 0) return { text: whole, hadEcho: false };
  const comment = whole.slice("<!--".length, end);
  const hadEcho =
    isOwnComment(field, comment) || legendWords(root, field).includes(wordsOf(comment).join(" "));
  if (!hadEcho) return { text: whole, hadEcho };
  const afterComment = text.slice(text.indexOf("-->") + "-->".length);
  const value = dedent(afterComment.replace(CLOSING_TITLE, ""));
  return { text: ASIDE.test(value) ? "" : value, hadEcho };
}
