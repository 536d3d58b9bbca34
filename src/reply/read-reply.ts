// From a reply's text to coerced data, in any format.
import { GrowingText } from "../core/growing-text.js";
import { sameJson } from "../core/json.js";
import type { Limits } from "../core/limits.js";
import type { Repair } from "../core/model.js";
import { readClean } from "../formats/json/clean.js";
import { embeddedReader } from "../formats/json/embedded.js";
import { json } from "../formats/json/index.js";
import type { Shape } from "../shape/shape.js";
import { type Coerced, coerce } from "./coerce.js";
import { echoOf } from "./echo.js";
import { type Fault, type Format, type Payload, type Reader, type ReaderContext, TWO_ANSWERS } from "./format.js";
import { PlainText } from "./plain-text.js";
import { ReasoningFilter, type ReasoningSink } from "./reasoning.js";

export const TEXT_SHAPE: Shape = { kind: "string" };

/** How to read a reply. Without a format it is plain text. */
export interface Expectation {
  readonly shape: Shape;
  readonly format?: Format;
  readonly limits: Limits;
}

export interface Listener {
  text(text: string): void;
  reasoning(text: string): void;
  restart(): void;
}

/** A format's reader behind the filter that takes reasoning out. */
export class ReplyReader implements ReasoningSink {
  reader: Reader;
  readonly thoughts = new GrowingText();
  readonly isPlainText: boolean;
  readonly #filter = new ReasoningFilter(this);
  readonly #create: () => Reader;
  readonly #context: ReaderContext;
  readonly #listener: Listener | undefined;
  #answer = new GrowingText();
  #followsReasoning = false;
  /** The blank space between reasoning and the answer. */
  #gap = "";

  constructor(format: Format | undefined, context: ReaderContext, listener?: Listener) {
    this.#create = () => (format ? format.reader(context) : new PlainText(context));
    this.isPlainText = !format;
    this.#context = context;
    this.#listener = listener;
    this.reader = this.#create();
  }

  /** The reply without its reasoning. */
  get answer(): string {
    return this.#answer.text;
  }

  push(chunk: string): void {
    this.#filter.push(chunk);
  }

  end(last = ""): Payload[] {
    this.#filter.push(last, true);
    return this.reader.end();
  }

  text(piece: string): void {
    const text = this.#followsReasoning ? piece.trimStart() : piece;
    if (this.#followsReasoning) this.#gap += piece.slice(0, piece.length - text.length);
    if (text === "") return;
    this.#followsReasoning = false;
    this.reader.push(this.#answer.length === 0 && !this.isPlainText ? text.replace(/^\uFEFF/, "") : text);
    this.#answer.add(text);
    this.#listener?.text(text);
  }

  reasoning(text: string): void {
    this.#followsReasoning = this.#answer.length === 0;
    this.thoughts.add(text);
    if (text !== "") this.#listener?.reasoning(text);
  }

  restart(): void {
    const draft = this.#gap + this.answer;
    if (this.#answer.length > 0) {
      this.reader = this.#create();
      this.#context.view?.withdraw();
      this.#listener?.restart();
    }
    [this.#answer, this.#gap] = [new GrowingText(), ""];
    this.reasoning(draft);
  }
}

export interface Reading extends Coerced {
  readonly fault?: Fault;
  readonly text: string;
  readonly reasoning: string;
}

const NOTHING: Fault = { code: "no_payload", message: "holds nothing in the form that was asked for" };

export function readReply(reply: string, { shape, format, limits }: Expectation): Reading {
  const context = { shape, limits };
  const clean = format && readClean(reply, shape, limits);
  if (clean && (format === json || typeof clean.value === "object")) {
    const isResult = clean.fits && format === json && echoOf(shape, clean.value) !== "certain";
    const coerced = isResult
      ? { value: clean.value, repairs: [], findings: [] }
      : choose(readJson(clean.text, context, format), context);
    return { ...coerced, text: reply, reasoning: "" };
  }
  const reader = new ReplyReader(format, context);
  let payloads = reader.end(reply);
  const answer = payloads.length === 0 && format !== json ? readClean(reader.answer, shape, limits) : undefined;
  if (answer) payloads = readJson(answer.text, context, format);
  return { ...choose(payloads, context), text: reader.answer, reasoning: reader.thoughts.text.trim() };
}

/** Valid JSON with the shape's keys has one reading, whichever format was asked for. */
function readJson(text: string, context: ReaderContext, asked: Format | undefined): Payload[] {
  const reader = json.reader(context);
  reader.push(text);
  return reader
    .end()
    .map((payload) =>
      asked === json ? payload : { ...payload, notes: ["read JSON in place of the format that was asked for"] },
    );
}

function choose(payloads: readonly Payload[], { shape, limits }: ReaderContext): Coerced & { fault?: Fault } {
  const failed = (fault: Fault): Coerced & { fault: Fault } => ({ value: null, repairs: [], findings: [], fault });
  const faults = payloads.flatMap(({ fault }) => fault ?? []);
  const fault = faults.find(({ code }) => code === "limit-exceeded") ?? faults.at(-1);
  const real = payloads.length > 1 ? payloads.filter(({ raw }) => !echoOf(shape, raw)) : payloads;
  const [first, ...others] = real.length > 0 ? real : payloads;
  if (fault || !first) return failed(fault ?? NOTHING);
  const readEmbedded = embeddedReader(shape, limits);
  const coerced = coerce(shape, first.raw, readEmbedded);
  for (const other of others) {
    const { value, findings } = coerce(shape, other.raw, readEmbedded);
    if (!sameJson(value, coerced.value) || findings.length !== coerced.findings.length) return failed(TWO_ANSWERS);
  }
  const notes: Repair[] = [...first.notes].map((message) => ({ path: "", message }));
  return { ...coerced, repairs: notes.concat(coerced.repairs) };
}
