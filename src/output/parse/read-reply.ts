// From a reply's text to coerced data, in any format.
import { type Json, sameJson } from "../../core/json.js";
import { memoByIdentity } from "../../core/memo.js";
import type { Repair } from "../../core/model.js";
import type { Finding, Shape } from "../shape/shape.js";
import { holdsStandardShape } from "../shape/validate.js";
import type { Keeping } from "./as-written.js";
import { coerce, isAboutTypes } from "./coercion/coerce.js";
import type { Coerced } from "./coercion/coerced.js";
import { agreed } from "./coercion/unions.js";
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
import { judge, repairFor } from "./leftover/judge.js";
import type { Leftover } from "./leftover/ledger.js";
import type { ReadEmbedded } from "./recognize.js";
import { BARE_BACKSLASH, ECHO, REPEATED_ANSWER } from "./repairs.js";
import { ReplyReader } from "./reply-reader.js";

export const TEXT_SHAPE: Shape = { kind: "string" };

/** How to read a reply. Without a format it is plain text. */
export interface Expectation extends Omit<ReaderContext, "view"> {
  readonly format?: Format;
}

export interface Answer {
  readonly value: Json;
  readonly repairs: Repair[];
  /** What is wrong with the value. */
  readonly findings: Finding[];
  /** What is wrong with the reply as a whole. */
  readonly fault?: Fault;
  /** Readings with less coercion, which a Standard Schema is offered first, in this order. */
  readonly asWritten?: readonly Answer[];
}

export interface Reading extends Answer {
  /** The reply without its reasoning. */
  readonly text: string;
  readonly reasoning: string;
}

const NOTHING: Fault = {
  code: "no_payload",
  message: "holds nothing in the form that was asked for",
};
const UNCLEAR_ESCAPES = malformed(
  "has backslashes that can be read in two ways; double each one that is meant",
);

const accepted = (value: Json): Answer => ({ value, repairs: [], findings: [] });
const failed = (fault: Fault): Answer => ({ ...accepted(null), fault });

export function readReply(reply: string, expectation: Expectation): Reading {
  const { shape, format, limits, isFormless, isWhole, sources } = expectation;
  const context = { shape, limits, isFormless, isWhole, sources };
  const valid = format?.json.readExact(reply, context);
  if (format && valid) {
    const answer = valid.account
      ? answerOf(valid.account, reply, format, context)
      : accepted(valid.value);
    return { ...answer, text: reply, reasoning: "" };
  }
  const reader = new ReplyReader(format, context);
  const own = reader.end(reply);
  const [text, reasoning] = [reader.answer, reader.thoughts.text.trim()];
  if (!format) return { ...accepted(text), text, reasoning };
  const account = own.payloads.length > 0 ? own : (format.json.readInstead(text, context) ?? own);
  return { ...answerOf(account, text, format, context), text, reasoning };
}

export function embeddedReader({ shape, format, limits }: Expectation): ReadEmbedded {
  const context = { shape, limits };
  return (text) => format?.json.readEmbedded(text, context);
}

function worstFault(payloads: readonly Payload[]): Fault | undefined {
  const faults = payloads.flatMap(({ fault }) => fault ?? []);
  return faults.find(({ code }) => code === "limit-exceeded") ?? faults.at(-1);
}

/** A payload of nothing but stand-ins counts only where there is no other. */
function withoutStandIns(payloads: readonly Payload[], shape: Shape): readonly Payload[] {
  const real = payloads.length > 1 ? payloads.filter(({ raw }) => !likenessToForm(shape, raw)) : [];
  return real.length > 0 ? real : payloads;
}

function answerOf(
  { payloads, ledger }: Account,
  text: string,
  format: Format,
  context: ReaderContext,
): Answer {
  const { shape } = context;
  const fault = worstFault(payloads);
  const real = withoutStandIns(payloads, shape);
  if (fault || !real[0]) return failed(fault ?? NOTHING);
  const readEmbedded = embeddedReader({ ...context, format });
  const raws = real.map(({ raw, notes }) =>
    [...notes].includes(BARE_BACKSLASH) ? withEscapesSettled(raw) : raw,
  );
  if (!raws.every((raw) => raw !== undefined)) return failed(UNCLEAR_ESCAPES);
  const read = (keeps?: Keeping): Coerced | undefined =>
    agreed(raws.map((raw) => coerce(shape, raw, readEmbedded, { ...context, keeps })));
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
  const judged = ({ value, findings, drops, repairs }: Coerced): Answer => {
    if (findings.length > 0) return { value, findings, repairs };
    const incomplete = judge({
      answer: { shape, value },
      ledger,
      leftovers: ownText,
      drops,
      readEmbedded,
    });
    if (incomplete) return failed(incomplete);
    return {
      value,
      findings,
      repairs: [...notes].map((message) => ({ path: "", message })).concat(repairs),
    };
  };

  const answer = judged(coerced);
  if (answer.fault || !holdsStandardShape(shape) || !coerced.findings.every(isAboutTypes))
    return answer;
  const asWritten = lessCoerced(coerced, read).map(judged);
  return {
    ...answer,
    asWritten: asWritten.filter((one) => !one.fault && one.findings.length === 0),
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
function lessCoerced(coerced: Coerced, read: (keeps: Keeping) => Coerced | undefined): Coerced[] {
  if (coerced.findings.length > 0)
    return [read("all"), read("unreadable")].filter((one) => one !== undefined);
  const written = coerced.repairs.length > 0 ? read("all") : undefined;
  return written && !sameJson(written.value, coerced.value) ? [written] : [];
}
