// Checks a repaired reading against the others that one changed mark would give. Where they differ, none is taken.
import { type Json, sameJson } from "../../../core/json.js";
import { coerce } from "../../parse/coercion/coerce.js";
import { malformed, type Payload, type ReaderContext } from "../../parse/format.js";
import type { Raw } from "../../parse/raw.js";
import { embeddedIn, readEmbedded } from "./embedded.js";
import { type Mend, mendsOf } from "./mends.js";
import { leavesDoubt, SLIPS } from "./slips.js";

/** A payload with its place in the text. */
export interface Placed extends Payload {
  readonly from: number;
  readonly to: number;
  readonly comments?: string;
}

interface Rival {
  readonly mend: Mend;
  readonly raw: Raw;
  readonly value: Json;
}

const TWO_READINGS = malformed(
  "is not valid JSON, and could be put right in two ways; check its quotes and brackets",
);
const CLOSING_RUN = /(?:[\s,:"]{0,40}[\]}]){0,200}/y;

/** The end of the closing brackets at `at`. A mend must account for them, to explain the slip. */
function endOfClosers(text: string, at: number): number {
  CLOSING_RUN.lastIndex = text.slice(0, at).trimEnd().length;
  return CLOSING_RUN.test(text) ? CLOSING_RUN.lastIndex : at;
}

/** The different values that fit the shape without any further repair. Two are enough to know. */
export function rivalsOf(text: string, from: number, to: number, context: ReaderContext): Rival[] {
  const rivals: Rival[] = [];
  for (const mend of mendsOf(text, from, endOfClosers(text, to))) {
    const raw = readEmbedded(mend.json, context);
    if (raw === undefined) continue;
    const { value, findings, repairs } = coerce(context.shape, raw, embeddedIn(context));
    const isNew =
      findings.length + repairs.length === 0 &&
      !rivals.some((rival) => sameJson(rival.value, value));
    if (isNew && rivals.push({ mend, raw, value }) > 1) break;
  }
  return rivals;
}

/** Quotes and closing brackets say where a value ends, and `[1,, 2]` may have lost an item: those are not guessed. */
function isHarmless({ removed, added, at }: Mend, text: string): boolean {
  const isEmptyItem =
    removed === "," &&
    /,\s*$|^\s*,/.test(`${text.slice(at + 1, at + 40)}${text.slice(at - 1, at)}`);
  return !/["\\\]}]/.test(added) && !(added === "" && (/[\]}]/.test(removed) || isEmptyItem));
}

/** Whether anything but the end of its fence follows a payload on its line, or a mark of JSON on a later one. */
const goesOnInLine = (text: string, at: number): boolean =>
  /^[ \t`]*[^\s`]|^\s*[\]},"]/.test(text.slice(at, at + 200));

/** The payload itself where it is the only reading; else a fault, or the one mend of a payload that had none. */
export function secondReading(text: string, payload: Placed, context: ReaderContext): Placed {
  const { fault, from, to } = payload;
  const isInDoubt =
    leavesDoubt(payload.notes) || Boolean(payload.comments) || goesOnInLine(text, to);
  if (fault ? fault.code !== "invalid" : !isInDoubt) return payload;
  const [rival, another] = rivalsOf(text, from, to, context);
  if (!rival) return payload;
  const own = fault ? undefined : coerce(context.shape, payload.raw, embeddedIn(context));
  if (own?.findings.length === 0)
    return another || !sameJson(own.value, rival.value)
      ? { ...payload, fault: TWO_READINGS }
      : payload;
  if (another || !isHarmless(rival.mend, text)) return payload;
  return { raw: rival.raw, notes: [SLIPS.oneMark], from, to: rival.mend.end, comments: undefined };
}
