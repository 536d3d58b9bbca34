// What a format must do. The formats depend on this folder, and nothing here knows one by name.
import type { Json } from "../../core/json.js";
import type { Limits } from "../../core/limits.js";
import type { Line } from "../../value/lines.js";
import type { Shape } from "../shape/shape.js";
import type { Ledger } from "./leftover/ledger.js";
import type { Raw } from "./raw.js";
import type { LiveView } from "./streaming/live-view.js";

/** One output format: what the model is told, how a reply is written, and how it is read. */
export interface Format {
  describe(shape: Shape): Line[];
  /** For a shape that is better described before the input: what is then said after it. */
  remind?(shape: Shape): Line[] | undefined;
  /** A value as the reply that a model should give. `writeReply` also makes sure that it reads back. */
  write(shape: Shape, value: Json): string;
  reader(context: ReaderContext): Reader;
  readonly json: JsonHandling;
}

/** Models write JSON whatever was asked for, as the whole reply or inside a string. */
export interface JsonHandling {
  /** The result, where the reply is valid JSON that is the result as it stands. */
  readExact(reply: string, context: ReaderContext): ValidJson | undefined;
  /** Reads a reply in which the format's own reader found nothing. */
  readInstead(answer: string, context: ReaderContext): Account | undefined;
  /** The object or list that is all of `text`. */
  readEmbedded(text: string, context: ReaderContext): Raw | undefined;
}

/** A reply that is valid JSON is never searched for tags. It gives the result itself, or else an account. */
export type ValidJson =
  { readonly value: Json; readonly account?: undefined } | { readonly account: Account };

export interface ReaderContext {
  readonly shape: Shape;
  readonly limits: Limits;
  /** Set for a tool's arguments. The model was shown no form for them, so `...` and the like are values. */
  readonly isFormless?: boolean;
  /** Set where the finish reason says that the model ended the reply itself. */
  readonly isWhole?: boolean;
  /** The request's input and info, which tell a value from a copy of the instructions. */
  readonly sources?: () => readonly string[];
  /** Told of each value as it is read, when the reply is streamed. */
  readonly view?: LiveView;
}

export interface Reader {
  push(text: string): void;
  /** `answer` is all that was pushed, which a reader therefore need not keep. It may be empty where there is a view. */
  end(answer: string): Account;
  /** Whether the text so far stops inside a value, where a reasoning tag is most likely content. */
  isInValue(): boolean;
  /** Whether a closing reasoning tag inside a value ends a draft all the same, judging by the text after it. */
  restartsAfter(following: string, isAtLineStart: boolean): boolean;
}

/** What a reader made of a reply. */
export interface Account {
  /** Everything that could be the answer. Prose and echoed instructions are left out. */
  readonly payloads: readonly Payload[];
  readonly ledger: Ledger;
}

export interface Fault {
  readonly code: "truncated" | "invalid" | "no_payload" | "limit-exceeded";
  readonly message: string;
  readonly path?: string;
}

export interface Payload {
  readonly raw: Raw;
  /** The slips of syntax that were put right. */
  readonly notes: Iterable<string>;
  readonly fault?: Fault;
}

export const CUT_OFF: Fault = { code: "truncated", message: "stops before its end" };
export const LEFT_OPEN: Fault = {
  code: "invalid",
  message:
    "ends before its closing mark; close every quote, bracket and tag, and end the form as shown",
};
export const TOO_DEEP: Fault = { code: "limit-exceeded", message: "is nested too deeply" };
export const malformed = (message: string, path?: string): Fault => ({
  code: "invalid",
  message,
  path,
});
export const TWO_ANSWERS = malformed("holds more than one answer; give only the final one");
export const faulty = (fault: Fault): Payload => ({ raw: null, notes: [], fault });
