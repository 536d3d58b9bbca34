// The attributes of spans. Their names are written out because OpenTelemetry's conventions for
// generative AI are still in development, and its package lacks several of them.
import type { Attributes } from "@opentelemetry/api";
import type { CallContext, CallOutcome, RunContext, ToolHookCall } from "../core/hooks.js";
import { tryParseJson } from "../core/json.js";
import { type Message, partsOf, type ToolCall, textOf } from "../core/messages.js";
import type { FinishReason, ModelRequest, Usage } from "../core/model.js";
import { describeMedia } from "../media/media.js";
import { renameOptions } from "./options.js";

/** The conventions' name for each provider. A pattern matches the AI SDK's name, or a host. */
const PROVIDERS: readonly (readonly [name: string, pattern: RegExp])[] = [
  ["openai", /^openai\.\w+$/],
  ["anthropic", /^anthropic\.\w+$|^api\.anthropic\.com$/],
  ["gcp.gemini", /^google\.generative-ai|^generativelanguage\.googleapis\.com$/],
  ["gcp.vertex_ai", /^(?:google\.)?vertex\.|aiplatform\.googleapis\.com$/],
  ["aws.bedrock", /^amazon-bedrock|^bedrock[.-]/],
  ["azure.ai.openai", /^azure\.\w+$|\.(?:cognitiveservices|services\.ai)\.azure\.com$/],
  ["groq", /^groq\.\w+$|^api\.groq\.com$/],
  ["mistral_ai", /^mistral\.\w+$|\.mistral\.ai$/],
  ["deepseek", /^deepseek\.\w+$|^api\.deepseek\.com$/],
  ["x_ai", /^xai\.\w+$|\.x\.ai$/],
  ["cohere", /^cohere\.\w+$|^api\.cohere\.(?:ai|com)$/],
  ["perplexity", /^perplexity\.\w+$|^api\.perplexity\.ai$/],
];

const NUMERIC_OPTIONS = {
  temperature: "temperature",
  maxTokens: "max_tokens",
  topP: "top_p",
  topK: "top_k",
  seed: "seed",
  presencePenalty: "presence_penalty",
  frequencyPenalty: "frequency_penalty",
};

const FINISH_REASONS: Readonly<Record<FinishReason, string>> = {
  stop: "stop",
  length: "length",
  "tool-calls": "tool_call",
  refusal: "content_filter",
};

const providerName = (provider = "unknown"): string =>
  PROVIDERS.find(([, pattern]) => pattern.test(provider))?.[0] ?? provider;

export const runAttributes = ({ prompt, provider, conversationId }: RunContext): Attributes => ({
  "gen_ai.provider.name": providerName(provider),
  "gen_ai.conversation.id": conversationId,
  "gen_ai.prompt.name": prompt.name,
  "gen_ai.prompt.version": prompt.version,
  "slotwise.prompt.hash": prompt.hash,
});

export const usageAttributes = (usage: Usage | undefined): Attributes => ({
  "gen_ai.usage.input_tokens": usage?.inputTokens,
  "gen_ai.usage.output_tokens": usage?.outputTokens,
  "gen_ai.usage.cache_read.input_tokens": usage?.cachedTokens,
  "gen_ai.usage.cache_write.input_tokens": usage?.cacheWriteTokens,
  "gen_ai.usage.reasoning.output_tokens": usage?.reasoningTokens,
});

/** Only the options that are numbers: others may hold headers or text. */
export function requestAttributes({ request, model }: CallContext): Attributes {
  const options = renameOptions(request.options, NUMERIC_OPTIONS);
  const given = Object.values(NUMERIC_OPTIONS).filter((name) => typeof options[name] === "number");
  return {
    ...Object.fromEntries(given.map((name) => [`gen_ai.request.${name}`, options[name] as number])),
    "gen_ai.request.model": model,
    "gen_ai.output.type": request.responseFormat ? "json" : "text",
  };
}

export const responseAttributes = (outcome: CallOutcome): Attributes => ({
  ...usageAttributes(outcome.usage),
  "gen_ai.provider.name": providerName(outcome.provider),
  "gen_ai.response.id": outcome.responseId,
  "gen_ai.response.model": outcome.model,
  "gen_ai.response.finish_reasons": outcome.finishReason && [FINISH_REASONS[outcome.finishReason]],
  "gen_ai.response.time_to_first_chunk":
    outcome.firstTokenMs === undefined ? undefined : outcome.firstTokenMs / 1000,
});

export const toolAttributes = ({ name, toolCallId }: ToolHookCall): Attributes => ({
  "gen_ai.tool.name": name,
  "gen_ai.tool.call.id": toolCallId,
  "gen_ai.tool.type": "function",
});

const callPart = ({ id, name, input }: ToolCall): object => ({
  type: "tool_call",
  id,
  name,
  arguments: typeof input === "string" ? (tryParseJson(input) ?? input) : input,
});

/** Media is only described: its bytes are too large, and the query of its URL may be a signature. */
function messageParts({ role, content, toolCalls = [], toolCallId }: Message): object[] {
  if (role === "tool")
    return [{ type: "tool_call_response", id: toolCallId, response: textOf(content) }];
  const texts = partsOf(content).map((part) =>
    part.type === "text"
      ? part.text
      : describeMedia({ ...part, url: part.url?.split("?", 1).join() }),
  );
  return [...texts.map((text) => ({ type: "text", content: text })), ...toolCalls.map(callPart)];
}

export function inputAttributes({ messages }: ModelRequest): Attributes {
  const firstTurn = messages.findIndex(({ role }) => role !== "system" && role !== "developer");
  const instructions = firstTurn < 0 ? messages : messages.slice(0, firstTurn);
  const turns = messages
    .slice(instructions.length)
    .map((message) => ({ role: message.role, parts: messageParts(message) }));
  return {
    "gen_ai.system_instructions":
      instructions.length > 0 ? JSON.stringify(instructions.flatMap(messageParts)) : undefined,
    "gen_ai.input.messages": JSON.stringify(turns),
  };
}

export function outputAttributes({
  text,
  reasoning,
  toolCalls,
  finishReason,
}: CallOutcome): Attributes {
  const thought = reasoning === "" ? [] : [{ type: "reasoning", content: reasoning }];
  const parts = [...thought, ...messageParts({ role: "assistant", content: text, toolCalls })];
  const finish_reason = finishReason ? FINISH_REASONS[finishReason] : "error";
  return {
    "gen_ai.output.messages": JSON.stringify([{ role: "assistant", parts, finish_reason }]),
  };
}

export function toolResultAttributes(result: unknown): Attributes {
  try {
    return {
      "gen_ai.tool.call.result": typeof result === "string" ? result : JSON.stringify(result),
    };
  } catch {
    // The run itself says what is wrong with a result that JSON cannot hold.
    return {};
  }
}
