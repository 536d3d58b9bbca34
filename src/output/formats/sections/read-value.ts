// Reads the value in one section's text. Text around the value is recorded as leftover.

import { tryParseJson } from "../../../core/json.js";
import { SECTION_CORRECTIONS } from "../../instructions/syntax-corrections.js";
import { CUT_OFF, invalidReply, type ReaderContext, type ReadIssue } from "../../parse/format.js";
import { Ledger } from "../../parse/leftover/ledger.js";
import { withoutFences } from "../../parse/leftover/prose.js";
import { takesText } from "../../parse/member-shape.js";
import { Bare, parseBare, type Raw } from "../../parse/raw.js";
import { listedItems, wantsItems } from "../../parse/reading/listed-items.js";
import { COMMENT, LISTED_ITEMS } from "../../parse/repairs.js";
import { allowsNull, alternatives, isContainer, isTextual } from "../../shape/shape.js";
import { crossCheck, findAlternatives } from "../json/cross-check.js";
import { parseLeading } from "../json/embedded.js";

export interface SectionValue {
  /** Absent for an empty section of a field that takes no text. */
  readonly raw?: Raw;
  readonly issue?: ReadIssue;
  readonly notes?: Iterable<string>;
  /** Absent where all of the text is the value. */
  readonly ledger?: Ledger;
}

/** Where a section's value starts, and the fence that it stands in. */
interface Start {
  readonly at: number;
  readonly fence?: string;
}

const FENCE = /^[ \t]*(`{3,20}|~{3,20})[ \t]*(?:[a-z][\w-]{0,20}(?=[\s{[]|$))?\s*/im;
/** `null` as its own paragraph, bare or as code. In the last section, a remark may follow it. */
const NULL_ALONE = /^(?:null|NULL|`null`|```(?:json)?\s+null\s+```)(?=$|\r?\n\r?\n)/;
/** `Here they are:` on a line of its own. */
const LEAD_IN = /^\p{L}[\p{L} ',]{0,80}[:：][ \t]*\r?\n\s*/u;
/** A fence below a further heading holds some other value. */
const NEXT_HEADING = /\n#{1,3} /;
const INLINE_CODE = /^`[[{][^`]*`$/;
const LEADING_COMMENTS = /^(?:\/\/[^\n]*\n\s*){1,20}/;
/** `12 // approx` */
const COMMENTED_LITERAL = /^([-\d.]{1,40}|true|false|null) +\/\/[^\n]*$/;
/** A blank line that no bullet point follows. */
const END_OF_BLOCK = /\n[ \t\r]*\n(?![\r\n]|(?:[-*+•]|\d{1,4}[.)])[ \t])/;
/** `{"a": ...`, `["a", ...` or a `json` fence, but not text such as `[URGENT] Call me`. */
const MEANT_AS_JSON = /^(?:`+\s*json\b|[[{]\s*["[{]|\[\s*-?\d[\d.]*\s*,)/;

/**
 * `context.shape` is the shape of the section's field. `isOpenEnded` is set for the last section of
 * a format without a closing mark, which may be truncated or be followed by a remark.
 */
export function readSection(
  text: string,
  context: ReaderContext,
  isOpenEnded: boolean,
): SectionValue {
  const field = context.shape;
  if (!takesText(field))
    return text === "" ? {} : readValue(text, findStart(text), context, isOpenEnded);
  const mayBeNull = allowsNull(field) || !field.ensure;
  const none = mayBeNull ? NULL_ALONE.exec(text)?.[0] : undefined;
  if (none !== undefined && (none === text || isOpenEnded)) {
    const ledger = new Ledger();
    ledger.record("value", 0, none.length);
    return { raw: null, ledger };
  }
  const asText = { raw: new Bare(text, text === "null" ? null : text, "section") };
  if (isTextual(field) || text === "") return asText;
  return readIfJson(text, context, isOpenEnded) ?? asText;
}

/** Finds the start of a value, after any lead-in, opening fence and `//` comments. */
function findStart(text: string): Start {
  const lead = LEAD_IN.exec(text)?.[0].length ?? 0;
  const rest = text.slice(lead);
  if (INLINE_CODE.test(rest)) return { at: lead + 1 };
  const fence = /^[[{]/.test(rest) ? null : FENCE.exec(rest.split(NEXT_HEADING, 1).join());
  if (!fence) return { at: lead };
  const at = lead + fence.index + fence[0].length;
  return { at: at + (LEADING_COMMENTS.exec(text.slice(at))?.[0].length ?? 0), fence: fence[1] };
}

/** For a field that takes text and other types too. Returns `undefined` if the section is text. */
function readIfJson(
  text: string,
  context: ReaderContext,
  isOpenEnded: boolean,
): SectionValue | undefined {
  const isFenced = /^(?:```|~~~)[ \t]*json/i.test(text);
  const isMeant = MEANT_AS_JSON.test(text);
  if (isFenced || /^[[{]/.test(text)) {
    const value = readValue(text, isFenced ? findStart(text) : { at: 0 }, context, isOpenEnded);
    if (value.issue) {
      if (isMeant || value.issue.code === "limit-exceeded") return value;
    } else if (coversAll(value, text) && (isMeant || [...(value.notes ?? [])].length === 0)) {
      return value;
    }
  } else if (text.length < 400 && !text.startsWith('"')) {
    const word = parseBare(text, "section");
    if (typeof word.value !== "string") return { raw: word };
  }
  const isDamagedJson =
    /^`{1,2}\s*json\b/.test(text) || findAlternatives(text, 0, text.length, context).length > 0;
  return isDamagedJson
    ? { issue: invalidReply(SECTION_CORRECTIONS.neitherTextNorJson) }
    : undefined;
}

/** Whether a value leaves nothing of its section over but code fences. */
function coversAll({ ledger }: SectionValue, text: string): boolean {
  return ledger?.leftovers(text).every((one) => withoutFences(one.text).trim() === "") ?? false;
}

function readValue(
  text: string,
  start: Start,
  context: ReaderContext,
  isOpenEnded: boolean,
): SectionValue {
  const isBracketed = /[[{]/.test(text.charAt(start.at));
  const value = isBracketed
    ? readBracketed(text, start, context)
    : readUnbracketed(text, start, context, isOpenEnded);
  const isNeverClosed = value.issue === CUT_OFF && !isOpenEnded;
  return isNeverClosed ? { issue: invalidReply(SECTION_CORRECTIONS.unclosedBracket) } : value;
}

function readBracketed(text: string, { at }: Start, context: ReaderContext): SectionValue {
  const body = text.slice(at);
  const { tree, notes, issue, input, comments } = parseLeading(body, context);
  const first = { raw: tree.root ?? null, notes, issue, comments, from: 0, to: input.at };
  const payload = crossCheck(body, first, context);
  const ledger = new Ledger();
  ledger.record("value", at, at + payload.to);
  if (payload.comments) ledger.addLeftover({ text: payload.comments, place: "inside" });
  return { ...payload, ledger };
}

/** A number, a word, a quoted string or bullet points, up to the end of their fence or block. */
function readUnbracketed(
  text: string,
  start: Start,
  { shape }: ReaderContext,
  isOpenEnded: boolean,
): SectionValue {
  const rest = text.slice(start.at);
  const end = start.fence ? closingFenceIn(rest, start.fence) : rest.search(END_OF_BLOCK);
  const body = (end < 0 ? rest : rest.slice(0, end)).trimEnd();
  if (start.fence && end < 0 && isOpenEnded && !/^(?:true|false|null|".*")$/.test(body))
    return { issue: CUT_OFF };
  const ledger = new Ledger();
  ledger.record("value", start.at, start.at + body.length);
  const items = wantsItems(shape) && body !== "" ? listedItems(body, "section") : undefined;
  ledger.endsInBullets = items !== undefined;
  if (items) return { raw: items, notes: [LISTED_ITEMS], ledger };
  const hasMore = withoutFences(rest.slice(body.length)).trim() !== "";
  if (hasMore && alternatives(shape).some(isContainer))
    return { issue: invalidReply(SECTION_CORRECTIONS.notJson) };
  const quoted = body.startsWith('"') ? tryParseJson(body) : undefined;
  if (typeof quoted === "string") return { raw: quoted, ledger };
  const literal = COMMENTED_LITERAL.exec(body)?.[1];
  const raw = parseBare(literal ?? body, "section");
  if (start.fence && takesText(shape) && typeof raw.value === "string")
    return { issue: invalidReply(SECTION_CORRECTIONS.notJson) };
  return { raw, notes: literal ? [COMMENT] : [], ledger };
}

/** A quoted string may hold a fence of its own. */
function closingFenceIn(text: string, fence: string): number {
  const [line = ""] = text.split("\n", 1);
  return text.indexOf(
    fence,
    line.startsWith('"') && tryParseJson(line) !== undefined ? line.length : 0,
  );
}
