// Converts one message to the content blocks of Anthropic's Messages API.
import { fail } from "../core/errors.js";
import { excerpt, isRecord, type Json } from "../core/json.js";
import { type MediaPart, type Message, partsOf, type TextPart } from "../core/messages.js";
import { attachedText } from "../media/media-types.js";
import { type AssistantPart, assistantParts } from "./ai-sdk/stored-turn.js";
import { DOWNLOAD_FIX, failUnsupportedMedia, normalizeFilePart, requireText } from "./messages.js";

/** The provider's name in error messages. */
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
export function parseCacheOption(cache: unknown = false): CacheControl | undefined {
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

export const isThinking = ({ type }: Block): boolean =>
  type === "thinking" || type === "redacted_thinking";

/** The blocks of a user's, an assistant's or a tool's message. */
export function toClaudeBlocks(message: Message): Block[] {
  const { role, content, toolCallId = "" } = message;
  if (role === "assistant") return assistantTurn(message);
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

/** Thinking blocks that the message keeps in this API's own form replace any others. */
function assistantTurn(message: Message): Block[] {
  const stored = message.providerData?.anthropic as { thinking?: ThinkingBlock[] } | undefined;
  const blocks = assistantParts(message, requireText(message, MESSAGES_API)).flatMap(
    assistantBlocks,
  );
  if (!stored?.thinking) return blocks;
  return [...stored.thinking, ...blocks.filter((block) => !isThinking(block))];
}

function assistantBlocks(part: AssistantPart): Block[] {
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
  const text = given.type === "file" ? attachedText(given) : undefined;
  if (text !== undefined)
    return [{ type: "document", source: { type: "text", media_type: "text/plain", data: text } }];
  const part = normalizeFilePart(given);
  switch (part.type) {
    case "text":
      return textBlocks(part.text);
    case "image":
      return [imageBlock(part)];
    case "file":
      return [pdfBlock(part)];
    default:
      return failUnsupportedMedia(
        MESSAGES_API,
        part,
        "It takes images, PDF and text files; transcribe this first.",
      );
  }
}

function imageBlock(part: MediaPart): ContentBlock {
  const { url, data = "", mediaType } = part;
  if (url) return { type: "image", source: { type: "url", url } };
  const media_type =
    IMAGE_TYPES.find((type) => type === mediaType) ??
    failUnsupportedMedia(MESSAGES_API, part, "Convert it to JPEG, PNG, GIF or WebP.");
  return { type: "image", source: { type: "base64", media_type, data } };
}

/** A file of unknown type is taken for a PDF. */
function pdfBlock(part: MediaPart): ContentBlock {
  const { url, data = "", mediaType = "application/pdf" } = part;
  if (mediaType !== "application/pdf")
    return failUnsupportedMedia(
      MESSAGES_API,
      part,
      url ? DOWNLOAD_FIX : "Convert it to PDF or text.",
    );
  if (url) return { type: "document", source: { type: "url", url } };
  return { type: "document", source: { type: "base64", media_type: mediaType, data } };
}
