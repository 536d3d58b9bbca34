// From a reply's text to coerced data, in any format.
import { type Json, sameJson } from "../../core/json.js";
import { memoByIdentity } from "../../core/memo.js";
import type { Repair } from "../../core/model.js";
import type { Finding, Shape } from "../shape/shape.js";
import { holdsStandardShape } from "../shape/validate.js";
import type { KeepMode } from "./as-written.js";
import { coerce, isTypeIssue } from "./coercion/coerce.js";
import type { CoercionResult } from "./coercion/result.js";
import { commonResult } from "./coercion/unions.js";
import { likenessToForm } from "./echoed-form.js";
import { withEscapesSettled } from "./escapes.js";
import {
  type Account,
  type Fault,
  type Format,
  malformed,
  type Payload,
  type ReaderContext,
  TWO_ANSWERS,
} from "./format.js";
import type { Leftover } from "./leftover/ledger.js";
import { findLostContent, repairFor } from "./leftover/lost-content.js";
import { ReplyReader } from "./reading/reply-reader.js";
import type { ReadEmbedded } from "./recognize.js";
import { BARE_BACKSLASH, ECHO, REPEATED_ANSWER } from "./repairs.js";

export const TEXT_SHAPE: Shape = { kind: "string" };

/** How to read a reply. Without a format it is plain text. */
export interface ReadOptions extends Omit<ReaderContext, "view"> {
  readonly format?: Format;
}

export interface CoercedAnswer {
  readonly value: Json;
  readonly repairs: Repair[];
  /** What is wrong with the value. */
  readonly issues: Finding[];
  /** What is wrong with the reply as a whole. */
  readonly readIssue?: Fault;
  /** Readings with less coercion, which a Standard Schema is offered first, in this order. */
  readonly asWritten?: readonly CoercedAnswer[];
}

export interface ReplyReading extends CoercedAnswer {
  /** The reply without its reasoning. */
  readonly text: string;
  readonly reasoning: string;
}

const NO_PAYLOAD: Fault = {
  code: "no_payload",
  message: "holds nothing in the form that was asked for",
};
const UNCLEAR_ESCAPES = malformed(
  "has backslashes that can be read in two ways; double each one that is meant",
);

const accepted = (value: Json): CoercedAnswer => ({ value, repairs: [], issues: [] });
const failed = (fault: Fault): CoercedAnswer => ({ ...accepted(null), readIssue: fault });

export function readReply(reply: string, expectation: ReadOptions): ReplyReading {
  const { shape, format, limits, isFormless, isWhole, sources } = expectation;
  const context = { shape, limits, isFormless, isWhole, sources };
  const valid = format?.json.readExact(reply, context);
  if (format && valid) {
    const answer = valid.account
      ? coerceAnswer(valid.account, reply, format, context)
      : accepted(valid.value);
    return { ...answer, text: reply, reasoning: "" };
  }
  const reader = new ReplyReader(format, context);
  const own = reader.end(reply);
  const [text, reasoning] = [reader.answer, reader.thoughts.text.trim()];
  if (!format) return { ...accepted(text), text, reasoning };
  const account = own.payloads.length > 0 ? own : (format.json.readInstead(text, context) ?? own);
  return { ...coerceAnswer(account, text, format, context), text, reasoning };
}

export function createEmbeddedReader({ shape, format, limits }: ReadOptions): ReadEmbedded {
  const context = { shape, limits };
  return (text) => format?.json.readEmbedded(text, context);
}

function worstIssue(payloads: readonly Payload[]): Fault | undefined {
  const faults = payloads.flatMap(({ fault }) => fault ?? []);
  return faults.find(({ code }) => code === "limit-exceeded") ?? faults.at(-1);
}

/** A payload of nothing but stand-ins counts only where there is no other. */
function withoutPlaceholderPayloads(
  payloads: readonly Payload[],
  shape: Shape,
): readonly Payload[] {
  const real = payloads.length > 1 ? payloads.filter(({ raw }) => !likenessToForm(shape, raw)) : [];
  return real.length > 0 ? real : payloads;
}

function coerceAnswer(
  { payloads, ledger }: Account,
  text: string,
  format: Format,
  context: ReaderContext,
): CoercedAnswer {
  const { shape } = context;
  const fault = worstIssue(payloads);
  const real = withoutPlaceholderPayloads(payloads, shape);
  if (fault || !real[0]) return failed(fault ?? NO_PAYLOAD);
  const readEmbedded = createEmbeddedReader({ ...context, format });
  const raws = real.map(({ raw, notes }) =>
    [...notes].includes(BARE_BACKSLASH) ? withEscapesSettled(raw) : raw,
  );
  if (!raws.every((raw) => raw !== undefined)) return failed(UNCLEAR_ESCAPES);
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
  const judged = ({
    value,
    findings,
    droppedKeys: drops,
    repairs,
  }: CoercionResult): CoercedAnswer => {
    if (findings.length > 0) return { value, issues: findings, repairs };
    const incomplete = findLostContent({
      answer: { shape, value },
      ledger,
      leftovers: ownText,
      drops,
      readEmbedded,
    });
    if (incomplete) return failed(incomplete);
    return {
      value,
      issues: findings,
      repairs: [...notes].map((message) => ({ path: "", message })).concat(repairs),
    };
  };

  const answer = judged(coerced);
  if (answer.readIssue || !holdsStandardShape(shape) || !coerced.findings.every(isTypeIssue))
    return answer;
  const asWritten = readWithLessCoercion(coerced, read).map(judged);
  return {
    ...answer,
    asWritten: asWritten.filter((one) => !one.readIssue && one.issues.length === 0),
  };
}

/** A copy of a line such as `- city: one of a, b` from the instructions gives no value for its field. */
function withoutLegend(leftover: Leftover, format: Format, shape: Shape): Leftover {
  if (!leftover.text.includes("- ")) return leftover;
  const legend = legendsOf(format)(shape);
  const lines = leftover.text.split("\n").filter((line) => !legend.has(line.trim()));
  return { ...leftover, text: lines.join("\n") };
}

const legendsOf = memoByIdentity((format: Format) =>
  memoByIdentity((shape: Shape) => {
    const lines = format.describe(shape).map(({ text }) => text);
    return new Set(lines.filter((line) => line.startsWith("- ")));
  }),
);

/** The value as the model wrote it; then with the conversions that there are, where some value has none. */
function readWithLessCoercion(
  coerced: CoercionResult,
  read: (keeps: KeepMode) => CoercionResult | undefined,
): CoercionResult[] {
  if (coerced.findings.length > 0)
    return [read("all"), read("unreadable")].filter((one) => one !== undefined);
  const written = coerced.repairs.length > 0 ? read("all") : undefined;
  return written && !sameJson(written.value, coerced.value) ? [written] : [];
}
