// The public parsers of one request: for a whole reply, and for a reply as it arrives.
import { fail } from "../../../core/errors.js";
import { GatheredText } from "../../../core/growing-text.js";
import { excerpt, type Json } from "../../../core/json.js";
import type { FieldEvent } from "../../../core/model.js";
import {
  type Contract,
  type ParseOptions,
  type ParseOutcome,
  type ParseResult,
  parseReply,
  parseReplyAsync,
} from "../parser.js";
import { createEmbeddedReader } from "../read-reply.js";
import { type ReplyListener, ReplyReader } from "../reading/reply-reader.js";
import { LiveView } from "./live-view.js";

/** A value of which any part may be missing so far. */
export type Unfinished<T> = T extends readonly (infer Item)[]
  ? Unfinished<Item>[]
  : T extends object
    ? { [K in keyof T]?: Unfinished<T[K]> }
    : T;

/**
 * Reads a reply as it arrives.
 *
 * @example
 * const stream = execution.render().parser.createStreamParser();
 * for await (const chunk of chunks) stream.push(chunk);
 * const result = stream.end({ finishReason: "stop" });
 */
export interface StreamParser<T> {
  /** The value so far: not validated, and updated in place. */
  readonly partial: Unfinished<T> | undefined;
  /** Takes the next chunk, which may end anywhere, and returns its events. */
  push(chunk: string): FieldEvent[];
  /** A copy of `partial` that later chunks leave alone. It shares the finished parts. */
  snapshot(): Unfinished<T> | undefined;
  /** What `parse` gives for the whole reply, with any last events. */
  end(options?: ParseOptions): ParseResult<T> & { readonly events: FieldEvent[] };
}

/** Reads a model's replies to one request. */
export interface OutputParser<T> {
  /** Parses a whole reply. A reply that is refused gives `{ ok: false, error }`. */
  parse(reply: string, options?: ParseOptions): ParseResult<T>;
  /** As `parse`, and waits for asynchronous rules. */
  parseAsync(reply: string, options?: ParseOptions): Promise<ParseResult<T>>;
  createStreamParser(): StreamParser<T>;
}

export function createOutputParser<T>(contract: Contract): OutputParser<T> {
  return {
    parse: (reply, options) => parseReply(reply, contract, options).result as ParseResult<T>,
    parseAsync: async (reply, options) =>
      (await parseReplyAsync(reply, contract, options)).result as ParseResult<T>,
    createStreamParser: () => new ReplyStream<T>(contract),
  };
}

/**
 * Shows a reply as it arrives. The final result comes from reading the whole text once more, so it
 * cannot depend on where the chunks ended.
 */
export class ReplyStream<T> implements StreamParser<T> {
  readonly #reply = new GatheredText();
  readonly #contract: Contract;
  readonly #view: LiveView;
  readonly #reader: ReplyReader;
  #remainingBytes: number;
  #isFlushed = false;

  constructor(contract: Contract, listener?: ReplyListener) {
    const { shape, limits, format } = contract;
    this.#contract = contract;
    this.#remainingBytes = limits.replyBytes;
    this.#view = new LiveView(shape, createEmbeddedReader(contract));
    this.#reader = new ReplyReader(format, { shape, limits, view: this.#view }, listener);
  }

  get partial(): Unfinished<T> | undefined {
    return this.#view.partial as Unfinished<T> | undefined;
  }

  push(chunk: string): FieldEvent[] {
    if (typeof chunk !== "string")
      fail(
        "invalid-value",
        `A chunk is ${excerpt(chunk)}.`,
        "Push text; decode bytes with a TextDecoder first.",
      );
    if (this.#isFlushed)
      fail("invalid-value", "This stream parser has ended.", "Create a new one for each reply.");
    // The chunk that crosses the limit is kept, so that `end` finds the reply too long.
    if (this.#remainingBytes >= 0) this.#reply.add(chunk);
    this.#remainingBytes -= chunk.length;
    if (this.#remainingBytes >= 0) this.#reader.push(chunk);
    return this.#view.takeEvents();
  }

  snapshot(): Unfinished<T> | undefined {
    return this.#view.snapshot() as Unfinished<T> | undefined;
  }

  end(options?: ParseOptions): ParseResult<T> & { readonly events: FieldEvent[] } {
    const outcome = parseReply(this.#reply.text, this.#contract, options);
    return { ...(outcome.result as ParseResult<T>), events: this.settle(outcome) };
  }

  /** The last events, given the outcome for the whole reply. */
  settle({ result, coerced, isLeftOpen }: ParseOutcome): FieldEvent[] {
    const isCut = !result.ok && ["truncated", "limit-exceeded"].includes(result.error.code);
    // The end of the text would close a value that was cut off, and announce it as complete.
    if (!isCut && !isLeftOpen) this.#flush();
    this.#isFlushed = true;
    if (result.ok) this.#view.settle(coerced as Json);
    return this.#view.takeEvents();
  }

  /** Withdraws what was shown, because the reply turned out to be a call to tools. */
  discard(): FieldEvent[] {
    this.#flush();
    this.#view.takeEvents();
    this.#view.reset();
    return this.#view.takeEvents();
  }

  /** Reads what was held back in case more would follow. */
  #flush(): void {
    if (!this.#isFlushed) this.#reader.end();
    this.#isFlushed = true;
  }
}
