import type { Json } from "../core/json.js";
import type { Limits } from "../core/limits.js";
import type { Shape } from "../shape/shape.js";
import type { Line } from "../value/lines.js";
import type { LiveView } from "./live-view.js";
import type { Raw } from "./raw.js";

/** One output format: what the model is told, and how its reply is read. */
export interface Format {
  describe(shape: Shape): Line[];
  /** A value as the reply that a model should give. `writeReply` also makes sure that it reads back. */
  write(shape: Shape, value: Json): string;
  reader(context: ReaderContext): Reader;
}

export interface ReaderContext {
  readonly shape: Shape;
  readonly limits: Limits;
  /** Told of each value as it is read, when the reply is streamed. */
  readonly view?: LiveView;
}

export interface Reader {
  push(text: string): void;
  /** Everything in the reply that could be the answer. Prose and echoed instructions are left out. */
  end(): Payload[];
  /** Whether the text so far stops inside a value, where a reasoning tag is most likely content. */
  isInValue(): boolean;
  /** Whether a closing reasoning tag inside a value ends a draft all the same, judging by the text after it. */
  restartsAfter(following: string, isAtLineStart: boolean): boolean;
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
export const TOO_DEEP: Fault = { code: "limit-exceeded", message: "is nested too deeply" };
export const NO_CLOSING_MARK = "supplied the missing closing mark";
export const malformed = (message: string, path?: string): Fault => ({ code: "invalid", message, path });
export const TWO_ANSWERS = malformed("holds more than one answer; give only the final one");
