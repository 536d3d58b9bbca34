// Reads a reply's text with its format, coerces what was read, and checks that nothing was lost.

import { isSameJson, type Json } from "../../core/json.js";
import { memoizeByIdentity } from "../../core/memo.js";
import type { Repair } from "../../core/model.js";
import { AMBIGUOUS_BACKSLASHES, HOLDS_NO_ANSWER } from "../instructions/answer-issues.js";
import type { Shape, ValidationIssue } from "../shape/shape.js";
import { containsStandardShape } from "../shape/validate.js";

import { coerce, isTypeIssue, type KeepMode } from "./coercion/coerce.js";
import type { CoercionResult } from "./coercion/result.js";
import { commonResult } from "./coercion/unions.js";
import { matchEchoedForm } from "./echo/echoed-form.js";
import {
  type Format,
  invalidReply,
  type Payload,
  type ReaderContext,
  type ReadIssue,
  type ReadResult,
  TWO_ANSWERS,
} from "./format.js";
import type { Leftover } from "./leftover/ledger.js";
import { findLostContent, repairFor } from "./leftover/lost-content.js";
import { resolveBackslashes } from "./reading/escapes.js";
import { ReplyReader } from "./reading/reply-reader.js";
import type { ReadEmbedded } from "./recognize.js";
import { BARE_BACKSLASH, ECHO, REPEATED_ANSWER } from "./repairs.js";

/** The shape of a reply that was asked for in no format. */
export const TEXT_SHAPE: Shape = { kind: "string" };

/** How to read a reply. Without a format it is plain text. */
export interface ReadReplyOptions extends Omit<ReaderContext, "view"> {
  readonly format?: Format;
}

export interface CoercedAnswer {
  readonly value: Json;
  readonly repairs: Repair[];
  /** What is wrong with the value. */
  readonly issues: ValidationIssue[];
  /** What is wrong with the reply as a whole. */
  readonly readIssue?: ReadIssue;
  /** Readings with less coercion, which a Standard Schema is offered first, in this order. */
  readonly asWritten?: readonly CoercedAnswer[];
}

export interface ReplyReading extends CoercedAnswer {
  /** The reply without its reasoning. */
  readonly text: string;
  readonly reasoning: string;
}

const NO_PAYLOAD: ReadIssue = { code: "no_payload", message: HOLDS_NO_ANSWER };

const accepted = (value: Json): CoercedAnswer => ({ value, repairs: [], issues: [] });
const failed = (readIssue: ReadIssue): CoercedAnswer => ({ ...accepted(null), readIssue });

/** Reads and coerces a whole reply. The user's schemas and rules are not applied. */
export function readReply(reply: string, options: ReadReplyOptions): ReplyReading {
  const { shape, format, limits, isFormless, isFinished, sources } = options;
  const context = { shape, limits, isFormless, isFinished, sources };
  const valid = format?.json.readExact(reply, context);
  if (format && valid) {
    const answer = valid.result
      ? coerceAnswer(valid.result, reply, format, context)
      : accepted(valid.value);
    return { ...answer, text: reply, reasoning: "" };
  }
  const reader = new ReplyReader(format, context);
  const own = reader.end(reply);
  const text = reader.answer;
  const reasoning = reader.thoughts.text.trim();
  if (!format) return { ...accepted(text), text, reasoning };
  const json = own.payloads.length === 0 ? format.json.readInstead(text, context) : undefined;
  return { ...coerceAnswer(json ?? own, text, format, context), text, reasoning };
}

/** A reader for the JSON that a model put inside a string. */
export function createEmbeddedReader({ shape, format, limits }: ReadReplyOptions): ReadEmbedded {
  const context = { shape, limits };
  return (text) => format?.json.readEmbedded(text, context);
}

/** A broken limit comes first, and then the issue of the last payload. */
function worstIssue(payloads: readonly Payload[]): ReadIssue | undefined {
  const issues = payloads.flatMap((payload) => payload.issue ?? []);
  return issues.find(({ code }) => code === "limit-exceeded") ?? issues.at(-1);
}

/**
 * A payload of only placeholder-like values may still be a real answer. It is used unless the reply
 * has another payload.
 */
function withoutPlaceholderPayloads(
  payloads: readonly Payload[],
  shape: Shape,
): readonly Payload[] {
  if (payloads.length < 2) return payloads;
  const real = payloads.filter(({ raw }) => !matchEchoedForm(shape, raw));
  return real.length > 0 ? real : payloads;
}

/** Coerces the payloads, which must all agree, and checks the text that is left over. */
function coerceAnswer(
  { payloads, ledger }: ReadResult,
  text: string,
  format: Format,
  context: ReaderContext,
): CoercedAnswer {
  const { shape } = context;
  const readIssue = worstIssue(payloads);
  const real = withoutPlaceholderPayloads(payloads, shape);
  if (readIssue || !real[0]) return failed(readIssue ?? NO_PAYLOAD);
  const readEmbedded = createEmbeddedReader({ ...context, format });
  const raws = real.map(({ raw, notes }) =>
    [...notes].includes(BARE_BACKSLASH) ? resolveBackslashes(raw) : raw,
  );
  if (!raws.every((raw) => raw !== undefined)) return failed(invalidReply(AMBIGUOUS_BACKSLASHES));
  const read = (keeps?: KeepMode): CoercionResult | undefined =>
    commonResult(raws.map((raw) => coerce(shape, raw, readEmbedded, { ...context, keeps })));
  const coerced = read();
  if (!coerced) return failed(TWO_ANSWERS);

  const leftovers = ledger.leftovers(text);
  const notes = new Set([
    ...real[0].notes,
    ...leftovers.flatMap((leftover) => repairFor(leftover) ?? []),
  ]);
  if (ledger.hasEcho || real.length < payloads.length) notes.add(ECHO);
  if (real.length > 1) notes.add(REPEATED_ANSWER);
  const ownText = leftovers.map((leftover) => withoutLegend(leftover, format, shape));
  const checkComplete = (result: CoercionResult): CoercedAnswer => {
    const { value, droppedKeys, repairs } = result;
    const issues = result.issues;
    if (issues.length > 0) return { value, issues, repairs };
    const incomplete = findLostContent({
      answer: { shape, value },
      ledger,
      leftovers: ownText,
      droppedKeys,
      readEmbedded,
    });
    if (incomplete) return failed(incomplete);
    return {
      value,
      issues,
      repairs: [...notes].map((message) => ({ path: "", message })).concat(repairs),
    };
  };

  const answer = checkComplete(coerced);
  if (answer.readIssue || !containsStandardShape(shape) || !coerced.issues.every(isTypeIssue))
    return answer;
  const asWritten = readWithLessCoercion(coerced, read).map(checkComplete);
  return {
    ...answer,
    asWritten: asWritten.filter((one) => !one.readIssue && one.issues.length === 0),
  };
}

/**
 * A copy of a line such as `- city: one of a, b` from the instructions gives no value for its
 * field.
 */
function withoutLegend(leftover: Leftover, format: Format, shape: Shape): Leftover {
  if (!leftover.text.includes("- ")) return leftover;
  const legend = legendsOf(format)(shape);
  const lines = leftover.text.split("\n").filter((line) => !legend.has(line.trim()));
  return { ...leftover, text: lines.join("\n") };
}

const legendsOf = memoizeByIdentity((format: Format) =>
  memoizeByIdentity((shape: Shape) => {
    const lines = format.describe(shape).map(({ text }) => text);
    return new Set(lines.filter((line) => line.startsWith("- ")));
  }),
);

/**
 * The readings to offer a Standard Schema first: the value as the model wrote it, and, if some part
 * cannot be coerced, the value with only that part left as written.
 */
function readWithLessCoercion(
  coerced: CoercionResult,
  read: (keeps: KeepMode) => CoercionResult | undefined,
): CoercionResult[] {
  if (coerced.issues.length > 0)
    return [read("all"), read("unreadable")].filter((one) => one !== undefined);
  const written = coerced.repairs.length > 0 ? read("all") : undefined;
  return written && !isSameJson(written.value, coerced.value) ? [written] : [];
}
