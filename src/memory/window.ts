// How much of a conversation is sent: its newest turns, whole.
import { firstCharacters } from "../core/characters.js";
import { spokenText, TokenCounter } from "../core/count-tokens.js";
import { fail } from "../core/errors.js";
import { excerpt } from "../core/json.js";
import type { Message } from "../core/messages.js";

/** How a history is cut down before it is sent. The store keeps all of it. */
export interface WindowOptions {
  /** Drops the oldest turns until the text of the rest is within this many tokens. */
  readonly maxTokens?: number;
  /** The default is an estimate that errs high. */
  readonly countTokens?: (text: string) => number;
  /** The most characters to keep of each message, or a function that shortens its text. */
  readonly truncate?: number | ((text: string, message: Message) => string);
}

/** Providers refuse a history that opens on a reply, or on a result whose call was cut off. */
export const opensTurn = ({ role }: Message): boolean => role !== "assistant" && role !== "tool";

/** A message's tokens, or any number past `room` where it has more. */
export type MessageCost = (message: Message, room: number) => number;

/** Where the newest whole turns start that fit in `room`, and their tokens. */
export function newestTurns(
  messages: readonly Message[],
  room: number,
  costOf: MessageCost,
): { readonly start: number; readonly tokens: number } {
  let window = { start: messages.length, tokens: 0 };
  let tokens = 0;
  for (let index = messages.length - 1; index >= 0; index--) {
    const message = messages[index] as Message;
    tokens += costOf(message, room - tokens);
    if (tokens > room) break;
    if (opensTurn(message)) window = { start: index, tokens };
  }
  return window;
}

function truncated(message: Message, truncate: NonNullable<WindowOptions["truncate"]>): Message {
  const shorten = (text: string): string => {
    const result =
      typeof truncate === "number"
        ? firstCharacters(text, truncate)
        : truncate(text, { ...message });
    return typeof result === "string"
      ? result
      : fail("invalid-value", `truncate returned ${excerpt(result)}.`, "Return the text to send.");
  };
  const { content } = message;
  if (content === "") return message;
  return {
    ...message,
    content:
      typeof content === "string"
        ? shorten(content)
        : content.map((part) =>
            part.type === "text" ? { ...part, text: shorten(part.text) } : part,
          ),
  };
}

export function windowOf(
  recent: readonly Message[],
  { maxTokens, countTokens, truncate }: WindowOptions,
): Message[] {
  const messages =
    truncate === undefined ? recent : recent.map((message) => truncated(message, truncate));
  const counter = maxTokens === undefined ? undefined : new TokenCounter(countTokens);
  const costOf: MessageCost = (message, room) => counter?.upTo(spokenText(message), room) ?? 0;
  const window = messages.slice(newestTurns(messages, maxTokens ?? 0, costOf).start);
  // A stored system message may come first, and a reply still cannot come before a question.
  const question = window.findIndex(({ role }) => role === "user");
  return window.filter(
    (message, index) => opensTurn(message) || (question >= 0 && index > question),
  );
}
