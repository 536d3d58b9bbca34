// From the text of named sections to a payload, for the Markdown and XML formats alike.
import { childPath, tryJson } from "../../core/json.js";
import { CUT_OFF, type Fault, malformed, type Payload, type ReaderContext } from "../../reply/format.js";
import { LISTED_ITEMS, listedItems, wantsItems } from "../../reply/listed-items.js";
import { addMember, Bare, bare, type Raw, type RawObject } from "../../reply/raw.js";
import { allowsNull, alternatives, isContainer, isTextual, type Shape } from "../../shape/shape.js";
import { readLeading } from "../json/embedded.js";
import { objectOf, withoutEcho } from "./comment.js";

export interface Section {
  /** A field's name, or an unknown one as it was written. */
  readonly name: string;
  readonly text: string;
}

interface Reading {
  readonly raw?: Raw;
  readonly fault?: Fault;
  readonly notes?: Iterable<string>;
}

const FENCE = /^[ \t]*(`{3,20}|~{3,20})[ \t]*(?:[a-z][\w-]{0,20}(?=[\s{[]|$))?/im;
const LEAD_IN = /^\p{L}[\p{L} ',]{0,80}[:：][ \t]*\r?\n\s*/u;
const INLINE_CODE = /^`([[{][^`]*)`$/;
const LEADING_COMMENTS = /^(?:\/\/[^\n]*\n\s*){1,20}/;
const COMMENTED_LITERAL = /^([-\d.]{1,40}|true|false|null) +\/\/[^\n]*$/;
/** What could make the prose after a value a second thought about it. */
const SECOND_THOUGHT = /[\d{[]|```|\b(?:true|false|yes|no|actually|correction|wait)\b/i;

export const takesText = (shape: Shape): boolean =>
  alternatives(shape).some(({ kind }) => kind === "string" || kind === "any");

/** `isOpenEnded` is set for the last section of a format without a closing mark. */
export function readSection(field: Shape, text: string, context: ReaderContext, isOpenEnded: boolean): Reading {
  if (allowsNull(field) && /^```json\s+null\s+```$/.test(text)) return { raw: null };
  const asText = { raw: new Bare(text, text === "null" ? null : text, "section") };
  if (takesText(field) && (isTextual(field) || text === "")) return asText;
  if (text === "") return {};
  const structured = readStructured(field, text, context, isOpenEnded);
  if (!takesText(field)) return structured;
  // Where text is allowed too, only what is wholly and plainly JSON is taken for it.
  const isPlain = !structured.fault && [...(structured.notes ?? [])].length === 0;
  return isPlain || (structured.fault && /^```json/.test(text)) || structured.fault?.code === "limit-exceeded"
    ? structured
    : asText;
}

function readStructured(field: Shape, whole: string, context: ReaderContext, isOpenEnded: boolean): Reading {
  const section = takesText(field) ? whole : whole.replace(LEAD_IN, "").replace(INLINE_CODE, "$1");
  const fence = /^[[{]/.test(section) ? null : FENCE.exec(section);
  const hasOtherText = section !== whole || fence?.index || (takesText(field) && fence && !/json/i.test(fence[0]));
  const notes = hasOtherText ? ["passed over the text around a value"] : [];
  let body = fence
    ? section
        .slice(fence.index + fence[0].length)
        .trim()
        .replace(LEADING_COMMENTS, "")
    : section;
  let rest = "";
  let raw: Raw;
  if (/^[[{]/.test(body)) {
    const leading = readLeading(body, { shape: field, limits: context.limits });
    const { fault, tree } = leading.reader;
    if (fault)
      return { fault: fault === CUT_OFF && !isOpenEnded ? malformed("has a bracket that is never closed") : fault };
    for (const note of leading.reader.notes) notes.push(note);
    [raw, rest] = [tree.root ?? null, leading.rest.trim().replace(/^(?:`{3,}|~{3,})/, "")];
  } else {
    const end = fence ? body.indexOf(fence[1] ?? "") : -1;
    if (fence && end < 0 && isOpenEnded && !/^(?:true|false|null|".*")$/.test(body)) return { fault: CUT_OFF };
    if (end >= 0) [body, rest] = [body.slice(0, end).trim(), body.slice(end + (fence?.[1]?.length ?? 0))];
    else if (!takesText(field)) [body, rest] = firstBlock(body);
    const items = wantsItems(field) ? listedItems(body, "section") : undefined;
    const quoted = body.startsWith('"') ? tryJson(body) : undefined;
    const literal = takesText(field) ? undefined : COMMENTED_LITERAL.exec(body)?.[1];
    if (items || literal) notes.push(items ? LISTED_ITEMS : "passed over a comment");
    raw =
      items ?? (typeof quoted === "string" && (fence || !takesText(field)) ? quoted : bare(literal ?? body, "section"));
    if (!items && rest.trim() !== "" && alternatives(field).some(isContainer))
      return { fault: malformed("is not JSON") };
  }
  rest = rest.trim();
  if (rest === "" || /^[-*_]{3,}$/.test(rest))
    return { raw, notes: rest === "" ? notes : [...notes, "passed over a rule"] };
  const choices = alternatives(field).flatMap((option) => (option.kind === "enum" ? option.values : []));
  const words = new Set(choices.length > 0 ? rest.toLowerCase().split(/[\s.,;:!?]+/) : []);
  const isClosed = fence !== null || (typeof raw === "object" && !(raw instanceof Bare));
  const isSecondThought = isClosed
    ? /^[ \t]*(?:[[{,]|```)/m.test(rest)
    : SECOND_THOUGHT.test(rest) || choices.some((choice) => words.has(String(choice).toLowerCase()));
  return isSecondThought && !rest.startsWith("#")
    ? { fault: malformed("has more than one value") }
    : { raw, notes: [...notes, "passed over the text around a value"] };
}

/** The text up to the first blank line that no bullet point follows, and what comes after. */
function firstBlock(text: string): [string, string] {
  const end = text.search(/\n[ \t\r]*\n(?![\r\n]|(?:[-*+•]|\d{1,4}[.)])[ \t])/);
  return end < 0 ? [text, ""] : [text.slice(0, end).trim(), text.slice(end)];
}

/** The sections as one object, or `undefined` where they only echo the instructions. */
export function payloadOf(
  sections: readonly Section[],
  context: ReaderContext,
  hasClosingMark: boolean,
  slips: readonly string[] = [],
): Payload | undefined {
  const raw: RawObject = {};
  const notes = new Set(slips);
  const { fields, rest } = objectOf(context.shape);
  const read = sections.map(({ name, text }) => {
    const field = fields.get(name) ?? rest;
    return { name, field, ...(field ? withoutEcho(context.shape, field, text) : { text, hadEcho: false }) };
  });
  if (read.every(({ text, hadEcho }) => hadEcho && text === "")) return undefined;
  const filled = new Set(read.filter(({ text }) => text !== "").map(({ name }) => name));
  for (const [index, { name, field, text, hadEcho }] of read.entries()) {
    if (hadEcho) notes.add("passed over an echo of the instructions");
    if (text === "" && (hadEcho || filled.has(name))) continue;
    const reading = field
      ? readSection(field, text, context, !hasClosingMark && index === read.length - 1)
      : { raw: text };
    if (reading.fault) return { raw, notes, fault: { ...reading.fault, path: childPath("", name) } };
    for (const note of reading.notes ?? []) notes.add(note);
    if (reading.raw !== undefined) addMember(raw, name, reading.raw);
  }
  return { raw, notes };
}
