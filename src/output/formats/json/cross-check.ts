// Cross-checks repaired JSON against the values that editing one punctuation mark would give.
// If they differ, the reply is ambiguous and is refused.

import { isSameJson, type Json } from "../../../core/json.js";
import { JSON_CORRECTIONS } from "../../instructions/syntax-corrections.js";
import { coerce } from "../../parse/coercion/coerce.js";
import { invalidReply, type Payload, type ReaderContext } from "../../parse/format.js";
import type { Raw } from "../../parse/raw.js";
import { bindReadEmbedded, readEmbedded } from "./embedded.js";
import { hasRiskyRepair, JSON_REPAIRS } from "./repair-notes.js";
import { type SingleEdit, singleEdits } from "./single-edits.js";

/** A payload with its place in the text. */
export interface LocatedPayload extends Payload {
  readonly from: number;
  readonly to: number;
  readonly comments?: string;
}

/** A value that one edit of the text would give. */
interface Alternative {
  readonly edit: SingleEdit;
  readonly raw: Raw;
  readonly value: Json;
}

const AMBIGUOUS = invalidReply(JSON_CORRECTIONS.ambiguous);
const CLOSING_RUN = /(?:[\s,:"]{0,40}[\]}]){0,200}/y;

/** The end of the closing brackets at `at`. An edit explains the mistake only if it uses them. */
function endOfClosers(text: string, at: number): number {
  CLOSING_RUN.lastIndex = text.slice(0, at).trimEnd().length;
  return CLOSING_RUN.test(text) ? CLOSING_RUN.lastIndex : at;
}

/** The distinct values that fit the shape after one edit and no other repair. It stops at two. */
export function findAlternatives(
  text: string,
  from: number,
  to: number,
  context: ReaderContext,
): Alternative[] {
  const alternatives: Alternative[] = [];
  for (const edit of singleEdits(text, from, endOfClosers(text, to))) {
    const raw = readEmbedded(edit.json, context);
    if (raw === undefined) continue;
    const { value, issues, repairs } = coerce(context.shape, raw, bindReadEmbedded(context));
    const fitsShape = issues.length === 0 && repairs.length === 0;
    if (!fitsShape || alternatives.some((other) => isSameJson(other.value, value))) continue;
    alternatives.push({ edit, raw, value });
    if (alternatives.length > 1) break;
  }
  return alternatives;
}

/**
 * Whether an edit is safe to apply. Quotes and closing brackets say where a value ends, and
 * `[1,, 2]` may have lost an item, so those are never guessed.
 */
function isSafeEdit({ removed, added, at }: SingleEdit, text: string): boolean {
  const isEmptyItem =
    removed === "," &&
    /,\s*$|^\s*,/.test(`${text.slice(at + 1, at + 40)}${text.slice(at - 1, at)}`);
  const addsBoundary = /["\\\]}]/.test(added);
  const dropsBoundary = added === "" && (/[\]}]/.test(removed) || isEmptyItem);
  return !addsBoundary && !dropsBoundary;
}

/** Whether text follows a payload on its own line, or JSON punctuation on a later line. */
const continuesInLine = (text: string, at: number): boolean =>
  /^[ \t`]*[^\s`]|^\s*[\]},"]/.test(text.slice(at, at + 200));

/**
 * Returns the payload unchanged unless a single edit gives another value. A payload that fits the
 * shape is then refused as ambiguous. One that does not fit is replaced by the edited value, if
 * there is only one and its edit is safe.
 */
export function crossCheck(
  text: string,
  payload: LocatedPayload,
  context: ReaderContext,
): LocatedPayload {
  if (!needsCrossCheck(text, payload)) return payload;
  const { issue, from, to } = payload;
  const [alternative, another] = findAlternatives(text, from, to, context);
  if (!alternative) return payload;
  const own = issue ? undefined : coerce(context.shape, payload.raw, bindReadEmbedded(context));
  if (own?.issues.length === 0) {
    const isAmbiguous = another !== undefined || !isSameJson(own.value, alternative.value);
    return isAmbiguous ? { ...payload, issue: AMBIGUOUS } : payload;
  }
  if (another || !isSafeEdit(alternative.edit, text)) return payload;
  return {
    raw: alternative.raw,
    notes: [JSON_REPAIRS.oneMark],
    from,
    to: alternative.edit.end,
    comments: undefined,
  };
}

function needsCrossCheck(text: string, { issue, notes, comments, to }: LocatedPayload): boolean {
  if (issue) return issue.code === "invalid";
  return hasRiskyRepair(notes) || Boolean(comments) || continuesInLine(text, to);
}
