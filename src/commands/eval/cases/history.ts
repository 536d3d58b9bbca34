// A case's chat history as plain data, for the judge and for reports.
import type { Json } from "../../../core/json.js";
import type { Limits } from "../../../core/limits.js";
import type { Message } from "../../../core/messages.js";
import { toMessage } from "../../../prompts/prompt.js";
import { itemsOf, type Value } from "../../../value/value.js";

/** The messages in slotwise's own form, whichever form the case has them in. */
export function historyAsJson(history: Value | undefined, limits: Limits): Json | undefined {
  const items = itemsOf(history);
  if (items.length === 0) return undefined;
  const messages = items.map((item) => toMessage(item, "chat_history", limits));
  return messages.map(withoutMediaBytes) as unknown as Json;
}

/** Media keep their type and name, but not their bytes, which nobody can read as text. */
function withoutMediaBytes(message: Message): Message {
  if (typeof message.content === "string") return message;
  const content = message.content.map((part) => {
    if (part.type === "text") return part;
    const { data: _, ...described } = part;
    return described;
  });
  return { ...message, content };
}
