// Reads a reply: takes its reasoning out, and passes the rest to the format's reader.
import { GrowingText } from "../../../core/growing-text.js";
import type { Format, Reader, ReaderContext, ReadResult } from "../format.js";
import { PlainTextReader } from "./plain-text.js";
import { ReasoningFilter, type ReasoningSink } from "./reasoning.js";

/** Receives the text and the reasoning of a streamed reply. */
export interface ReplyListener {
  text(text: string): void;
  reasoning(text: string): void;
  restart(): void;
}

export class ReplyReader implements ReasoningSink {
  reader: Reader;
  readonly thoughts = new GrowingText();
  readonly isPlainText: boolean;
  readonly #filter = new ReasoningFilter(this);
  readonly #create: () => Reader;
  readonly #context: ReaderContext;
  readonly #listener: ReplyListener | undefined;
  #answer = new GrowingText();
  /**
   * A reader that only feeds a live view has no use for the text, since the stream keeps the whole
   * reply.
   */
  readonly #keepsAnswer: boolean;
  #hasBegun = false;
  #followsReasoning = false;
  /** The blank space between reasoning and the answer. */
  #gap = "";

  constructor(format: Format | undefined, context: ReaderContext, listener?: ReplyListener) {
    this.#create = () => (format ? format.reader(context) : new PlainTextReader(context));
    this.isPlainText = !format;
    this.#context = context;
    this.#listener = listener;
    this.#keepsAnswer = !context.view || listener !== undefined || !format;
    this.reader = this.#create();
  }

  /** The reply without its reasoning. */
  get answer(): string {
    return this.#answer.text;
  }

  push(chunk: string): void {
    this.#filter.push(chunk);
  }

  end(last = ""): ReadResult {
    this.#filter.push(last, true);
    return this.reader.end(this.answer);
  }

  text(piece: string): void {
    const text = this.#hasBegun ? piece : this.#withoutLead(piece);
    if (text === "") return;
    this.reader.push(text);
    this.#hasBegun = true;
    if (this.#keepsAnswer) this.#answer.add(text);
    this.#listener?.text(text);
  }

  /**
   * The answer starts after a byte order mark, and after the blank space that follows reasoning.
   */
  #withoutLead(piece: string): string {
    if (!this.#followsReasoning) return this.isPlainText ? piece : piece.replace(/^\uFEFF/, "");
    const text = piece.trimStart();
    this.#gap += piece.slice(0, piece.length - text.length);
    return text;
  }

  reasoning(text: string): void {
    this.#followsReasoning = !this.#hasBegun;
    this.thoughts.add(text);
    if (text !== "") this.#listener?.reasoning(text);
  }

  restart(): void {
    const draft = this.#gap + this.answer;
    if (this.#hasBegun) {
      this.reader = this.#create();
      this.#context.view?.reset();
      this.#listener?.restart();
    }
    this.#answer = new GrowingText();
    this.#gap = "";
    this.#hasBegun = false;
    this.reasoning(draft);
  }
}
