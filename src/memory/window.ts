import { estimateTokenCount } from "tokenx";
import { fail } from "../core/errors.js";
import { excerpt } from "../core/json.js";
import { argumentText, type Message, textOf } from "../core/messages.js";

/** How a history is cut down before it is sent. The store keeps all of it. */
export interface WindowOptions {
  /** Drops the oldest messages until the text of the rest is within this many tokens. */
  readonly maxTokens?: number;
  /** The default is an estimate. */
  readonly countTokens?: (text: string) => number;
  /** The most characters to keep of each message, or a function that shortens its text. */
  readonly truncate?: number | ((text: string, message: Message) => string);
}

export const estimateTokens = (text: string): number => estimateTokenCount(text);

/** The first `length` characters, as a reader counts them. */
function firstCharacters(text: string, length: number): string {
  if (text.length <= length) return text;
  const segmenter = new Intl.Segmenter();
  let [end, count] = [0, 0];
  // The segmenter's cost per step grows with its text, so it gets a slice at a time.
  for (let size = 256; end < text.length; ) {
    const slice = text.slice(end, end + size);
    const segments = [...segmenter.segment(slice)].map(({ segment }) => segment.length);
    const whole = end + size >= text.length ? segments : segments.slice(0, -2);
    size = whole.length === 0 ? size * 2 : 256;
    for (const width of whole) {
      if (count++ === length) return text.slice(0, end);
      end += width;
    }
  }
  return text;
}

function truncated(message: Message, truncate: NonNullable<WindowOptions["truncate"]>): Message {
  const shorten = (text: string): string => {
    const result = typeof truncate === "number" ? firstCharacters(text, truncate) : truncate(text, { ...message });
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
        : content.map((part) => (part.type === "text" ? { ...part, text: shorten(part.text) } : part)),
  };
}

export function windowOf(
  recent: readonly Message[],
  { maxTokens, countTokens = estimateTokens, truncate }: WindowOptions,
): Message[] {
  const messages = truncate === undefined ? recent : recent.map((message) => truncated(message, truncate));
  let start = maxTokens === undefined ? 0 : messages.length;
  for (let tokens = 0; start > 0; start--) {
    const { content, toolCalls = [] } = messages[start - 1] as Message;
    tokens += countTokens([textOf(content), ...toolCalls.map((call) => call.name + argumentText(call))].join(""));
    if (!(tokens <= (maxTokens ?? 0))) break;
  }
  // Providers refuse a history that opens on a reply or a tool's result, so a shorter window beats an exact one.
  while (messages[start]?.role === "tool" || messages[start]?.role === "assistant") start++;
  return messages.slice(start);
}
