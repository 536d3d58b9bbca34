import { fail } from "../core/errors.js";
import { isRecord, type Json, type JsonObject, withoutUndefined } from "../core/json.js";
import { type MediaPart, type Message, partsOf, type TextPart } from "../core/messages.js";
import type { ModelRequest } from "../core/model.js";
import { decodeText } from "../io/read.js";
import { checkToolPairs } from "../prompts/messages.js";
import { cannotCarry, DOWNLOAD_FIX, onlyText, renameOptions } from "./shared.js";

const PROVIDER = "Anthropic's Messages API";
const IMAGE_TYPES = ["image/jpeg", "image/png", "image/gif", "image/webp"] as const;
const UNSUPPORTED_KEYWORDS =
  /^(?:minimum|maximum|exclusiveMinimum|exclusiveMaximum|multipleOf|minLength|maxLength|maxItems)$/;

type Cacheable = { cache_control?: { type: "ephemeral" } };
type TextBlock = { type: "text"; text: string } & Cacheable;
type ContentBlock =
  | TextBlock
  | {
      type: "image";
      source: { type: "base64"; media_type: (typeof IMAGE_TYPES)[number]; data: string } | { type: "url"; url: string };
    }
  | {
      type: "document";
      source:
        | { type: "base64"; media_type: "application/pdf"; data: string }
        | { type: "text"; media_type: "text/plain"; data: string }
        | { type: "url"; url: string };
    };
type ThinkingBlock =
  { type: "thinking"; thinking: string; signature: string } | { type: "redacted_thinking"; data: string };
type Block =
  | ContentBlock
  | ThinkingBlock
  | { type: "tool_use"; id: string; name: string; input: Json }
  | { type: "tool_result"; tool_use_id: string; content?: string | ContentBlock[] };

/** The parameters of a Messages call, but for `model`, and for `max_tokens` unless `maxTokens` is set. */
export interface AnthropicParams {
  system?: string | TextBlock[];
  messages: { role: "user" | "assistant"; content: Block[] }[];
  tools?: ({ name: string; description?: string; input_schema: { type: "object" } } & Cacheable)[];
  tool_choice?: { type: "auto" } | { type: "any" } | { type: "none" } | { type: "tool"; name: string };
  output_config?: { format: { type: "json_schema"; schema: JsonObject } };
  max_tokens?: number;
  temperature?: number;
  stop_sequences?: string[];
}

/** A request as the parameters of `client.messages.create({ model, max_tokens, ...toAnthropic(request) })`. `cache` marks the stable prefix. */
export function toAnthropic(
  request: ModelRequest,
  { cache = false }: { readonly cache?: boolean } = {},
): AnthropicParams {
  const { toolChoice, responseFormat } = request;
  checkToolPairs(request.messages);
  const options = renameOptions(request.options, {
    maxTokens: "max_tokens",
    topP: "top_p",
    topK: "top_k",
    stop: "stop_sequences",
  });
  for (const name of ["seed", "presencePenalty", "frequencyPenalty"]) {
    if (name in options)
      fail("invalid-value", `${PROVIDER} has no option "${name}".`, `Remove it with options({ ${name}: null }).`);
  }
  const system: TextBlock[] = [];
  const messages: AnthropicParams["messages"] = [];
  const question = request.messages.findLastIndex(({ role }) => role === "user");
  let endOfHistory: Block | undefined;
  for (const [index, message] of request.messages.entries()) {
    if (message.role === "system" || message.role === "developer") {
      system.push(...textBlocks(onlyText(message, PROVIDER)));
      continue;
    }
    const [role, content] = [message.role === "assistant" ? message.role : ("user" as const), blocksOf(message)];
    const last = messages.at(-1);
    if (last?.role === role) last.content.push(...content);
    else if (content.length > 0) messages.push({ role, content });
    if (index < question) endOfHistory = content.findLast(({ type }) => !type.includes("thinking")) ?? endOfHistory;
  }
  if (messages.length === 0) fail("empty-prompt", `${PROVIDER} needs a user message.`, "Set input() or instruct().");
  const tools = request.tools.map(({ name, description, parameters }) =>
    withoutUndefined({ name, description, input_schema: { ...parameters, type: "object" as const } }),
  );
  for (const block of cache ? [tools.at(-1), system[0], endOfHistory] : [])
    if (block) Object.assign(block, { cache_control: { type: "ephemeral" } });
  return {
    ...options,
    ...withoutUndefined<AnthropicParams>({
      system: system.length === 0 ? undefined : cache ? system : system.map(({ text }) => text).join("\n\n"),
      messages,
      tools: tools.length > 0 ? tools : undefined,
      tool_choice:
        typeof toolChoice === "object"
          ? { type: "tool", name: toolChoice.name }
          : toolChoice && { type: toolChoice === "required" ? "any" : toolChoice },
      output_config: responseFormat && {
        ...(options.output_config as object),
        format: { type: "json_schema", schema: outputSchema(responseFormat.schema) },
      },
    }),
  };
}

/** Blank text blocks are refused with status 400. */
const textBlocks = (text: string): TextBlock[] => (text.trim() === "" ? [] : [{ type: "text", text }]);

/** Other providers' ids may hold characters that this API refuses. */
const safeId = (id: string): string => id.replace(/[^\w-]/g, (character) => `_${character.charCodeAt(0).toString(16)}`);

function blocksOf(message: Message): Block[] {
  const { role, content, toolCalls = [], toolCallId = "" } = message;
  if (role === "assistant") {
    const uses = toolCalls.map(
      ({ id, name, input }): Block => ({
        type: "tool_use",
        id: safeId(id),
        name,
        input: isRecord(input) ? input : { value: input },
      }),
    );
    return [...thinkingOf(message), ...textBlocks(onlyText(message, PROVIDER)), ...uses];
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

/** Blocks that the caller kept under `providerData.anthropic.thinking`, or that `fromAiSdk` kept. */
function thinkingOf({ providerData = {} }: Message): ThinkingBlock[] {
  const { anthropic, aiSdk } = providerData as {
    anthropic?: { thinking?: ThinkingBlock[] };
    aiSdk?: { reasoning?: { text: string; providerOptions?: { anthropic?: Record<string, string> } }[] };
  };
  const fromAiSdk = (aiSdk?.reasoning ?? []).flatMap(({ text, providerOptions }): ThinkingBlock[] => {
    const { signature, redactedData } = providerOptions?.anthropic ?? {};
    return redactedData
      ? [{ type: "redacted_thinking", data: redactedData }]
      : signature
        ? [{ type: "thinking", thinking: text, signature }]
        : [];
  });
  return anthropic?.thinking ?? fromAiSdk;
}

function contentBlocks(part: TextPart | MediaPart): ContentBlock[] {
  if (part.type === "text") return textBlocks(part.text);
  const { url, data = "", mediaType } = part;
  if (part.type === "image") {
    if (url) return [{ type: "image", source: { type: "url", url } }];
    const media_type =
      IMAGE_TYPES.find((type) => type === mediaType) ??
      cannotCarry(PROVIDER, part, "Convert it to JPEG, PNG, GIF or WebP.");
    return [{ type: "image", source: { type: "base64", media_type, data } }];
  }
  if (part.type !== "file")
    return cannotCarry(PROVIDER, part, "It takes images, PDF and text files; transcribe this first.");
  if (mediaType === "application/pdf" || mediaType === undefined)
    return [
      {
        type: "document",
        source: url ? { type: "url", url } : { type: "base64", media_type: "application/pdf", data },
      },
    ];
  if (url || !/^text\/|json$|xml$/.test(mediaType))
    return cannotCarry(PROVIDER, part, url ? DOWNLOAD_FIX : "Convert it to PDF or text.");
  const text = decodeText(
    Uint8Array.from(atob(data), (character) => character.charCodeAt(0)),
    part.filename ?? "The file",
  );
  return [{ type: "document", source: { type: "text", media_type: "text/plain", data: text } }];
}

/** The schema without the bounds that this API refuses; they are still checked when the reply is parsed. */
function outputSchema(root: JsonObject): JsonObject {
  const definitions = isRecord(root.$defs) ? root.$defs : {};
  const cleaned = new Map<string, JsonObject>();
  function clean(schema: JsonObject, open: readonly string[]): JsonObject {
    const name = typeof schema.$ref === "string" ? schema.$ref.replace("#/$defs/", "") : undefined;
    if (name !== undefined && open.includes(name))
      fail(
        "native-unsupported",
        `${PROVIDER} takes no recursive schema, and "${name}" holds itself.`,
        "Turn native off; the reply is checked either way.",
      );
    if (name !== undefined && !cleaned.has(name))
      cleaned.set(name, clean(definitions[name] as JsonObject, [...open, name]));
    const entries = Object.entries(schema).flatMap(([key, value]): [string, Json][] => {
      if (key === "$defs" || UNSUPPORTED_KEYWORDS.test(key) || (key === "minItems" && Number(value) > 1)) return [];
      if (key === "properties")
        return [
          [
            key,
            Object.fromEntries(
              Object.entries(value as JsonObject).map(([field, item]) => [field, clean(item as JsonObject, open)]),
            ),
          ],
        ];
      if (key === "anyOf") return [[key, (value as JsonObject[]).map((item) => clean(item, open))]];
      return [[key, key === "items" ? clean(value as JsonObject, open) : value]];
    });
    return Object.fromEntries(entries);
  }
  const schema = clean(root, []);
  return cleaned.size > 0 ? { ...schema, $defs: Object.fromEntries(cleaned) } : schema;
}
