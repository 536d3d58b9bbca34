// The messages of a run: the first request's, and what tool rounds and corrections add.
import type { PromptError } from "../core/errors.js";
import { type Message, partsOf } from "../core/messages.js";
import { withoutBoundReasoning } from "../core/provider-data.js";
import { correction, reminder } from "./retry-errors.js";

/** A refused reply, where it is shown again, and what the model is told of it. */
interface Attempt {
  readonly reply?: Message;
  readonly note: string;
}

/** Providers refuse a blank message, and some refuse a user's message straight after a tool's. */
const NO_REPLY: Message = { role: "assistant", content: "(no reply)" };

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
  /** All up to the last tool result. It never changes, since signed reasoning is bound to it. */
  #settled: Message[];
  /** The failed attempts since. */
  #attempts: Attempt[] = [];
  readonly #refused = new Set<string>();

  constructor(messages: Message[], followUp: Message[]) {
    this.#settled = messages;
    this.followUp = followUp;
  }

  /** A new list each time, in which the roles go on alternating. */
  get messages(): Message[] {
    const messages = [...this.#settled];
    for (const { reply, note } of this.#attempts) {
      if (reply || !this.#endsInQuestion(messages))
        messages.push(reply ?? NO_REPLY, { role: "user", content: note });
      else messages.push(appendText(messages.pop() as Message, note));
    }
    return messages;
  }

  addToolMessage(message: Message): void {
    if (this.#attempts.length > 0) [this.#settled, this.#attempts] = [this.messages, []];
    this.#settled.push(message);
    // `followUp` leaves out corrections, so reasoning that was signed after one would not hold there.
    this.followUp.push(this.#refused.size > 0 ? withoutBoundReasoning(message) : message);
  }

  /** `form` is the output's instructions. */
  addRefusal(reply: Message, error: PromptError, form: string): void {
    const text = String(reply.content).trim();
    const shown = text === "" ? undefined : reply;
    if (this.#refused.has(text)) this.#startOver(shown, error);
    else this.#attempts.push({ reply: shown, note: correction(error, form) });
    this.#refused.add(text);
  }

  /** Makes room, and says whether there was any to make. The latest attempt stays. */
  dropOldestAttempt(): boolean {
    if (this.#attempts.length < 2) return false;
    const unbound = ({ reply, note }: Attempt): Attempt => ({
      reply: reply && withoutBoundReasoning(reply),
      note,
    });
    this.#attempts = this.#attempts.slice(1).map(unbound);
    return true;
  }

  /** A model that repeats itself copies its own reply, so it gets the first request again, with a reminder. */
  #startOver(reply: Message | undefined, error: PromptError): void {
    const needsReply = reply !== undefined && !this.#endsInQuestion(this.#settled);
    this.#attempts = [
      { reply: needsReply ? withoutBoundReasoning(reply) : undefined, note: reminder(error) },
    ];
  }

  /** Whether text may join the last message. The caller's `followUp` is sent as given. */
  #endsInQuestion(messages: readonly Message[]): boolean {
    return (
      messages.at(-1)?.role === "user" &&
      (this.followUp.length === 0 || messages.length > this.#settled.length)
    );
  }
}
