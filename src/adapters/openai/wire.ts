import { isRecord, type JsonObject, withoutUndefined } from "../../core/json.js";
import { argumentText, type MediaPart, type Message, type TextPart } from "../../core/messages.js";
import type { ModelRequest } from "../../core/model.js";
import { checkToolPairs } from "../../prompts/messages.js";
import { cannotCarry, DOWNLOAD_FIX, onlyText, renameOptions } from "../shared.js";

type OpenAIPart =
  | { type: "text"; text: string }
  | { type: "image_url"; image_url: { url: string } }
  | { type: "input_audio"; input_audio: { data: string; format: "wav" | "mp3" } }
  | { type: "file"; file: { file_data: string; filename: string } };

type OpenAIMessage =
  | { role: "system"; content: string }
  | { role: "developer"; content: string }
  | { role: "user"; content: string | OpenAIPart[] }
  | {
      role: "assistant";
      content: string | null;
      tool_calls?: { id: string; type: "function"; function: { name: string; arguments: string } }[];
    }
  | { role: "tool"; content: string; tool_call_id: string };

/** The parameters of a Chat Completions call, but for `model`. */
export interface OpenAIParams {
  messages: OpenAIMessage[];
  tools?: { type: "function"; function: { name: string; description?: string; parameters: JsonObject } }[];
  tool_choice?: "auto" | "none" | "required" | { type: "function"; function: { name: string } };
  response_format?: { type: "json_schema"; json_schema: { name: string; schema: JsonObject; strict: true } };
  temperature?: number;
  top_p?: number;
  max_tokens?: number;
  max_completion_tokens?: number;
  stop?: string[];
  seed?: number;
}

/** Where servers that speak Chat Completions differ. */
export interface OpenAIDialect {
  /** `"system"` for servers that refuse the developer role, such as DeepSeek. */
  readonly developerRole?: "developer" | "system";
  /** The name under which `maxTokens` is sent. OpenAI's reasoning models take only the longer one; Ollama only the shorter. */
  readonly maxTokensName?: "max_tokens" | "max_completion_tokens";
  /** Sends video as `video_url`, which only some compatible servers know. */
  readonly video?: boolean;
}

const PROVIDER = "Chat Completions";
const AUDIO_FORMATS = new Map<string | undefined, "wav" | "mp3">([
  ...["audio/wav", "audio/wave", "audio/x-wav", "audio/vnd.wave"].map((type) => [type, "wav"] as const),
  ...["audio/mpeg", "audio/mp3"].map((type) => [type, "mp3"] as const),
]);

/** A request as the parameters of `client.chat.completions.create({ model, ...toOpenAI(request) })`. */
export function toOpenAI(request: ModelRequest, dialect: OpenAIDialect = {}): OpenAIParams {
  const { messages, tools = [], toolChoice, responseFormat, options = {} } = request;
  checkToolPairs(messages);
  const maxTokens = dialect.maxTokensName ?? ("max_tokens" in options ? "max_tokens" : "max_completion_tokens");
  return {
    ...renameOptions(options, {
      maxTokens,
      topP: "top_p",
      topK: "top_k",
      presencePenalty: "presence_penalty",
      frequencyPenalty: "frequency_penalty",
    }),
    ...withoutUndefined<OpenAIParams>({
      messages: messages.map((message) => wireMessage(message, dialect)),
      tools:
        tools.length > 0 ? tools.map((definition) => ({ type: "function", function: { ...definition } })) : undefined,
      tool_choice:
        typeof toolChoice === "object" ? { type: "function", function: { name: toolChoice.name } } : toolChoice,
      response_format: responseFormat && {
        type: "json_schema",
        json_schema: { name: responseFormat.name, schema: responseFormat.schema, strict: true },
      },
    }),
  };
}

function wireMessage(message: Message, dialect: OpenAIDialect): OpenAIMessage {
  const { role, content, toolCalls, toolCallId = "", providerData } = message;
  if (role === "user")
    return { role, content: typeof content === "string" ? content : content.map((part) => wirePart(part, dialect)) };
  const text = onlyText(message, PROVIDER);
  if (role === "tool") return { role, content: text, tool_call_id: toolCallId };
  if (role !== "assistant")
    return { role: role === "developer" ? (dialect.developerRole ?? role) : role, content: text };
  const reasoning = isRecord(providerData?.openai) ? providerData.openai : {};
  if (!toolCalls) return { ...reasoning, role, content: text };
  const calls = toolCalls.map((call) => ({
    id: call.id,
    type: "function" as const,
    function: { name: call.name, arguments: argumentText(call) },
  }));
  return { ...reasoning, role, content: text || null, tool_calls: calls };
}

function wirePart(part: TextPart | MediaPart, dialect: OpenAIDialect): OpenAIPart {
  if (part.type === "text") return { ...part };
  const url = part.url ?? `data:${part.mediaType};base64,${part.data}`;
  if (part.type === "image") return { type: "image_url", image_url: { url } };
  if (part.type === "video") {
    return dialect.video
      ? ({ type: "video_url", video_url: { url } } as never)
      : cannotCarry(PROVIDER, part, "Pass { video: true } if the server knows video_url.");
  }
  if (part.data === undefined) return cannotCarry(PROVIDER, part, DOWNLOAD_FIX);
  if (part.type === "file")
    return {
      type: "file",
      file: { file_data: url, filename: part.filename ?? `file.${part.mediaType?.split("/")[1]}` },
    };
  return {
    type: "input_audio",
    input_audio: {
      data: part.data,
      format: AUDIO_FORMATS.get(part.mediaType) ?? cannotCarry(PROVIDER, part, "Convert it to WAV or MP3."),
    },
  };
}
