import { GrowingText } from "../core/growing-text.js";
import type { Payload, Reader, ReaderContext } from "./format.js";

/** Reads a reply that has no `output`: all of it is the value. */
export class PlainText implements Reader {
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

  end(): Payload[] {
    this.#context.view?.value(this.#reply.text);
    return [{ raw: this.#reply.text, notes: [] }];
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
