// The interface between the parser and an output format. The formats depend on this folder, and
// nothing here knows one by name.

import type { Json } from "../../core/json.js";
import type { Limits } from "../../core/limits.js";
import type { Line } from "../../value/lines.js";
import { HOLDS_SEVERAL_ANSWERS, LACKS_CLOSING_MARK } from "../instructions/answer-issues.js";
import type { Shape } from "../shape/shape.js";
import type { Ledger } from "./leftover/ledger.js";
import type { Raw } from "./raw.js";
import type { LiveView } from "./streaming/live-view.js";

/** One output format: what the model is told, how a reply is written, and how it is read. */
export interface Format {
  describe(shape: Shape): Line[];
  /** What is said after the input, for a shape that is better described before it. */
  remind?(shape: Shape): Line[] | undefined;
  /**
   * A value as the reply that a model should give. `writeReply` also makes sure that it reads back.
   */
  write(shape: Shape, value: Json): string;
  reader(context: ReaderContext): Reader;
  readonly json: JsonHandling;
}

/** Models write JSON whatever was asked for, as the whole reply or inside a string. */
export interface JsonHandling {
  /** Reads a reply that is valid JSON as it stands. Returns `undefined` for any other reply. */
  readExact(reply: string, context: ReaderContext): ValidJson | undefined;
  /** Reads a reply in which the format's own reader found nothing. */
  readInstead(answer: string, context: ReaderContext): ReadResult | undefined;
  /** The object or list that is all of `text`. */
  readEmbedded(text: string, context: ReaderContext): Raw | undefined;
}

/**
 * A reply that is valid JSON, which is never searched for reasoning tags. It gives the final value
 * if that needs no coercion, and otherwise what was read.
 */
export type ValidJson =
  { readonly value: Json; readonly result?: undefined } | { readonly result: ReadResult };

export interface ReaderContext {
  readonly shape: Shape;
  readonly limits: Limits;
  /**
   * Set for a tool's arguments. The model was shown no form for them, so `...` and the like are
   * values.
   */
  readonly isFormless?: boolean;
  /** Set where the finish reason says that the model ended the reply itself. */
  readonly isFinished?: boolean;
  /** The request's input and info, which tell a value from a copy of the instructions. */
  readonly sources?: () => readonly string[];
  /** Receives each value as it is read, when the reply is streamed. */
  readonly view?: LiveView;
}

/** Reads one reply in one format, a chunk at a time. */
export interface Reader {
  push(text: string): void;
  /**
   * Finishes reading. `answer` is all the text that was pushed, so a reader need not keep it. It
   * may be empty when there is a view.
   */
  end(answer: string): ReadResult;
  /** Whether the text so far stops inside a value, where a reasoning tag is most likely content. */
  isInValue(): boolean;
  /**
   * Whether a closing reasoning tag inside a value ends a draft all the same, judging by the text
   * after it.
   */
  restartsAfter(following: string, isAtLineStart: boolean): boolean;
}

/** What a reader made of a reply. */
export interface ReadResult {
  /** Everything that could be the answer. Prose and echoed instructions are left out. */
  readonly payloads: readonly Payload[];
  readonly ledger: Ledger;
}

/** Why a reply could not be read. Without a path, it is about the whole reply. */
export interface ReadIssue {
  readonly code: "truncated" | "invalid" | "no_payload" | "limit-exceeded";
  readonly message: string;
  readonly path?: string;
}

/** One candidate for the answer, before coercion. */
export interface Payload {
  readonly raw: Raw;
  /** The syntax repairs that reading it needed. */
  readonly notes: Iterable<string>;
  readonly issue?: ReadIssue;
}

export const CUT_OFF: ReadIssue = { code: "truncated", message: "stops before its end" };
export const LEFT_OPEN: ReadIssue = {
  code: "invalid",
  message: LACKS_CLOSING_MARK,
};
export const TOO_DEEP: ReadIssue = { code: "limit-exceeded", message: "is nested too deeply" };

/** An issue that the model can correct. */
export const invalidReply = (message: string, path?: string): ReadIssue => ({
  code: "invalid",
  message,
  path,
});

export const TWO_ANSWERS = invalidReply(HOLDS_SEVERAL_ANSWERS);

/** A payload that could not be read. */
export const failedPayload = (issue: ReadIssue): Payload => ({
  raw: null,
  notes: [],
  issue,
});
