// Counts the tokens of a request as it is sent: its text, tools and schema, and the chat template's
// markers around each message.
import { type Message, partsOf } from "../../core/messages.js";
import type { ModelRequest } from "../../core/model.js";
import { attachedText } from "../../media/media-types.js";
import { messageText, type TokenCounter } from "./token-counter.js";

/** A chat template's marks around a message, with its role. */
const PER_MESSAGE = 4;

/** The marks that open the reply. */
const PER_REQUEST = 3;

export type ToolsAndSchema = Pick<ModelRequest, "tools" | "responseFormat">;

/** A message's tokens. Counting may stop early, with any number above `room`. */
export function messageTokens(message: Message, counter: TokenCounter, room = Infinity): number {
  const { content, toolCalls = [], toolCallId = "" } = message;
  let tokens = PER_MESSAGE + counter.upTo(messageText(message), room) + counter.count(toolCallId);
  for (const { id } of toolCalls) tokens += PER_MESSAGE + counter.count(id);
  for (const part of typeof content === "string" ? [] : partsOf(content))
    if (part.type !== "text") tokens += counter.upTo(attachedText(part) ?? "", room);
  return tokens;
}

/** Counts the tools as Chat Completions writes them, which is close to what chat templates do. */
export function toolTokens({ tools }: ToolsAndSchema, counter: TokenCounter): number {
  if (tools.length === 0) return 0;
  return counter.count(JSON.stringify(tools.map((tool) => ({ type: "function", function: tool }))));
}

export function schemaTokens({ responseFormat }: ToolsAndSchema, counter: TokenCounter): number {
  return responseFormat ? counter.count(JSON.stringify(responseFormat.schema)) : 0;
}

/** A request's tokens. Counting may stop early, with any number above `limit`. */
export function requestTokens(
  messages: readonly Message[],
  extras: ToolsAndSchema,
  counter: TokenCounter,
  limit = Infinity,
): number {
  let tokens = PER_REQUEST + toolTokens(extras, counter) + schemaTokens(extras, counter);
  for (const message of messages) {
    if (tokens > limit) break;
    tokens += messageTokens(message, counter, limit - tokens);
  }
  return tokens;
}
