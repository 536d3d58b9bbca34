// The messages of a run: the first request's, and what tool rounds and corrections add.
import type { PromptError } from "../core/errors.js";
import { type Message, partsOf } from "../core/messages.js";
import { hasSignedReasoning, withoutSignedReasoning } from "../core/provider-data.js";
import {
  correctionMessage,
  EMPTY_REPLY_TEXT,
  reminderMessage,
} from "../output/instructions/corrections.js";

/** A refused reply, where it is shown again, and what the model is told of it. */
interface Attempt {
  readonly reply?: Message;
  readonly note: string;
}

const NO_REPLY: Message = { role: "assistant", content: EMPTY_REPLY_TEXT };

function appendText(message: Message, text: string): Message {
  const { content } = message;
  return {
    ...message,
    content: typeof content === "string" ? `${content}\n\n${text}` : [...content, ...partsOf(text)],
  };
}

export class Transcript {
  /** The tool calls and results so far, with those that the caller gave. */
  readonly followUp: Message[];
  /**
   * The messages up to the last tool result. Signed reasoning is bound to them, so only
   * `replaceOpening` changes them.
   */
  #settled: Message[];
  /** How many of them are the first request's, which is the opening. */
  #openingLength: number;
  /** The corrections that were appended to the opening's question before the first tool call. */
  readonly #questionNotes: string[] = [];
  /** The failed attempts since then. */
  #attempts: Attempt[] = [];
  readonly #refusedTexts = new Set<string>();

  constructor(messages: Message[], followUp: Message[]) {
    this.#settled = messages;
    this.#openingLength = messages.length;
    this.followUp = followUp;
  }

  /** The messages of the next request, as a new list in which the roles alternate. */
  get messages(): Message[] {
    const messages = [...this.#settled];
    for (const { reply, note } of this.#attempts) {
      if (reply || !this.#endsInQuestion(messages))
        messages.push(reply ?? NO_REPLY, { role: "user", content: note });
      else messages.push(appendText(messages.pop() as Message, note));
    }
    return messages;
  }

  /** Adds an assistant's tool calls, or a tool's result. */
  addToolMessage(message: Message): void {
    if (this.#attempts.length > 0) {
      for (const { reply, note } of this.#attempts) {
        if (reply || !this.#endsInQuestion(this.#settled)) break;
        this.#questionNotes.push(note);
      }
      this.#settled = this.messages;
      this.#attempts = [];
    }
    this.#settled.push(message);
    // `followUp` leaves out corrections, so reasoning that was signed after one would not hold
    // there.
    this.followUp.push(this.#refusedTexts.size > 0 ? withoutSignedReasoning(message) : message);
  }

  /** Whether signed reasoning that follows the question forbids changing the opening. */
  get isSigned(): boolean {
    const added = this.messages.slice(this.#openingLength);
    return [...this.followUp, ...added].some(hasSignedReasoning);
  }

  /** Puts a shorter form of the first request's messages in their place. */
  replaceOpening(opening: readonly Message[]): void {
    const question = this.#questionNotes.reduce(appendText, opening.at(-1) as Message);
    const added = this.#settled.slice(this.#openingLength);
    this.#settled = [...opening.slice(0, -1), question, ...added];
    this.#openingLength = opening.length;
  }

  /** Adds a refused reply and its correction, which ends with the output's `instructions`. */
  addRefusal(reply: Message, error: PromptError, instructions: string): void {
    const text = String(reply.content).trim();
    const shown = text === "" ? undefined : reply;
    if (this.#refusedTexts.has(text)) this.#startOver(shown, error);
    else this.#attempts.push({ reply: shown, note: correctionMessage(error.issues, instructions) });
    this.#refusedTexts.add(text);
  }

  /** Drops the oldest failed attempt to save tokens. Returns false if only the latest is left. */
  dropOldestAttempt(): boolean {
    if (this.#attempts.length < 2) return false;
    const unbound = ({ reply, note }: Attempt): Attempt => ({
      reply: reply && withoutSignedReasoning(reply),
      note,
    });
    this.#attempts = this.#attempts.slice(1).map(unbound);
    return true;
  }

  /**
   * A model that repeats itself copies its own reply, so it gets the first request again, with a
   * reminder.
   */
  #startOver(reply: Message | undefined, error: PromptError): void {
    const needsReply = reply !== undefined && !this.#endsInQuestion(this.#settled);
    this.#attempts = [
      {
        reply: needsReply ? withoutSignedReasoning(reply) : undefined,
        note: reminderMessage(error.issues),
      },
    ];
  }

  /**
   * Whether the last message is a user's that text may be appended to. The caller's `followUp` is
   * always sent as given.
   */
  #endsInQuestion(messages: readonly Message[]): boolean {
    return (
      messages.at(-1)?.role === "user" &&
      (this.followUp.length === 0 || messages.length > this.#settled.length)
    );
  }
}
