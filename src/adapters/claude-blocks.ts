// One message as the blocks of Anthropic's Messages API.
import { fail } from "../core/errors.js";
import { excerpt, isRecord, type Json } from "../core/json.js";
import { type MediaPart, type Message, partsOf, type TextPart } from "../core/messages.js";
import { textIn } from "../media/media-types.js";
import { type KeptPart, keptParts } from "./ai-sdk/kept-turn.js";
import { byContent, cannotCarry, DOWNLOAD_FIX, onlyText } from "./shared.js";

export const MESSAGES_API = "Anthropic's Messages API";
const IMAGE_TYPES = ["image/jpeg", "image/png", "image/gif", "image/webp"] as const;

export type CacheControl = { type: "ephemeral"; ttl?: "5m" | "1h" };
export type Cacheable = { cache_control?: CacheControl };
export type TextBlock = { type: "text"; text: string } & Cacheable;
type ContentBlock =
  | TextBlock
  | {
      type: "image";
      source:
        | { type: "base64"; media_type: (typeof IMAGE_TYPES)[number]; data: string }
        | { type: "url"; url: string };
    }
  | {
      type: "document";
      source:
        | { type: "base64"; media_type: "application/pdf"; data: string }
        | { type: "text"; media_type: "text/plain"; data: string }
        | { type: "url"; url: string };
    };
type ThinkingBlock =
  | { type: "thinking"; thinking: string; signature: string }
  | { type: "redacted_thinking"; data: string };
export type Block =
  | ContentBlock
  | ThinkingBlock
  | { type: "tool_use"; id: string; name: string; input: Json }
  | { type: "tool_result"; tool_use_id: string; content?: string | ContentBlock[] };

/** The mark that the option `cache` asks for. */
export function cacheControlOf(cache: unknown = false): CacheControl | undefined {
  if (cache === false) return undefined;
  if (cache === true) return { type: "ephemeral" };
  if (cache === "5m" || cache === "1h") return { type: "ephemeral", ttl: cache };
  return fail("invalid-value", `cache is ${excerpt(cache)}.`, 'Give true, "5m" or "1h".');
}

/** Blank text blocks are refused with status 400. */
export const textBlocks = (text: string): TextBlock[] =>
  text.trim() === "" ? [] : [{ type: "text", text }];

/** Other providers' ids may hold characters that this API refuses. */
const safeId = (id: string): string =>
  id.replace(/[^\w-]/g, (character) => `_${character.charCodeAt(0).toString(16)}`);

export function toClaudeBlocks(message: Message): Block[] {
  const { role, content, toolCallId = "", providerData } = message;
  if (role === "assistant") {
    const ownThinking = (providerData?.anthropic as { thinking?: ThinkingBlock[] } | undefined)
      ?.thinking;
    const written = keptParts(message, onlyText(message, MESSAGES_API)).flatMap(assistantBlocks);
    return ownThinking
      ? [...ownThinking, ...written.filter(({ type }) => !type.includes("thinking"))]
      : written;
  }
  const blocks = partsOf(content).flatMap(contentBlocks);
  if (role !== "tool") return blocks;
  return [
    {
      type: "tool_result",
      tool_use_id: safeId(toolCallId),
      ...(blocks.length > 0 && { content: typeof content === "string" ? content : blocks }),
    },
  ];
}

function assistantBlocks(part: KeptPart): Block[] {
  if (part.type === "text") return textBlocks(part.text);
  if (part.type === "tool-result") return [];
  if (part.type === "tool-call") {
    const { toolCallId, toolName: name, input, providerExecuted } = part;
    if (providerExecuted) return [];
    return [
      {
        type: "tool_use",
        id: safeId(toolCallId),
        name,
        input: isRecord(input) ? input : { value: input },
      },
    ];
  }
  const { signature, redactedData } = part.providerOptions?.anthropic ?? {};
  if (typeof redactedData === "string") return [{ type: "redacted_thinking", data: redactedData }];
  return typeof signature === "string"
    ? [{ type: "thinking", thinking: part.text, signature }]
    : [];
}

function contentBlocks(given: TextPart | MediaPart): ContentBlock[] {
  const text = given.type === "file" ? textIn(given) : undefined;
  if (text !== undefined)
    return [{ type: "document", source: { type: "text", media_type: "text/plain", data: text } }];
  const part = byContent(given);
  if (part.type === "text") return textBlocks(part.text);
  const { url, data = "", mediaType } = part;
  if (part.type === "image") {
    if (url) return [{ type: "image", source: { type: "url", url } }];
    const media_type =
      IMAGE_TYPES.find((type) => type === mediaType) ??
      cannotCarry(MESSAGES_API, part, "Convert it to JPEG, PNG, GIF or WebP.");
    return [{ type: "image", source: { type: "base64", media_type, data } }];
  }
  if (part.type !== "file")
    return cannotCarry(
      MESSAGES_API,
      part,
      "It takes images, PDF and text files; transcribe this first.",
    );
  if (mediaType === "application/pdf" || mediaType === undefined)
    return [
      {
        type: "document",
        source: url
          ? { type: "url", url }
          : { type: "base64", media_type: "application/pdf", data },
      },
    ];
  return cannotCarry(MESSAGES_API, part, url ? DOWNLOAD_FIX : "Convert it to PDF or text.");
}
