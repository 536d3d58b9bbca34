// The reader for a reply that was asked for in no format.
import { GrowingText } from "../../../core/growing-text.js";
import type { Reader, ReaderContext, ReadResult } from "../format.js";
import { Ledger } from "../leftover/ledger.js";

/** Reads a reply that has no `output`: all of it is the value. */
export class PlainTextReader implements Reader {
  readonly #context: ReaderContext;
  readonly #reply = new GrowingText();
  #hasBegun = false;
  /** Once a tag was found inside a code fence, the reply is taken to be about such tags. */
  #hasFence = false;

  constructor(context: ReaderContext) {
    this.#context = context;
  }

  push(text: string): void {
    this.#reply.add(text);
    this.#hasBegun ||= /\S/.test(text);
    this.#context.view?.text(text);
  }

  end(answer: string): ReadResult {
    const ledger = new Ledger();
    ledger.record("value", 0, answer.length);
    this.#context.view?.value(answer);
    return { payloads: [{ raw: answer, notes: [] }], ledger };
  }

  isInValue(): boolean {
    return this.#hasBegun;
  }

  restartsAfter(following: string, isAtLineStart: boolean): boolean {
    const isOnItsOwn = isAtLineStart || /^\r?\n\r?\n/.test(following);
    if (!isOnItsOwn || this.#hasFence) return false;
    this.#hasFence = this.#reply.text.split("```").length % 2 === 0;
    return !this.#hasFence;
  }
}
