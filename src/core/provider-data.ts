// Which of a message's `providerData` still holds once the messages before it have changed.
import { isRecord, type Json, type JsonObject } from "./json.js";
import type { Message } from "./messages.js";

/** DeepSeek needs its plain reasoning back, and Gemini needs the signatures on its tool calls. */
function isReusablePart(part: Json): boolean {
  if (!isRecord(part)) return false;
  if (part.type === "tool-call") return !part.providerExecuted;
  return (part.type ?? "reasoning") === "reasoning" && part.providerOptions === undefined;
}

function reusableAiSdkData(kept: JsonObject): JsonObject {
  const filtered = (value: Json): Json =>
    Array.isArray(value) ? value.filter(isReusablePart) : value;
  return Object.fromEntries(Object.entries(kept).map(([key, value]) => [key, filtered(value)]));
}

function reusableOpenAIData(kept: JsonObject): JsonObject {
  if (kept.reasoning_details === undefined) return kept;
  const { reasoning_details: _signed, reasoning: _sameAsText, ...rest } = kept;
  return rest;
}

const isEmpty = (value: Json): boolean =>
  typeof value === "object" && Object.values(value ?? {}).every(isEmpty);

/**
 * The message without signed reasoning. Claude's signature covers the system text, the tools and
 * every earlier message, and OpenAI's reasoning items expire. Either would be refused in a
 * conversation that was rebuilt, for example from memory.
 */
export function withoutSignedReasoning(message: Message): Message {
  if (!message.providerData) return message;
  const { providerData, ...bare } = message;
  const { anthropic: _thinking, ...kept } = providerData;
  if (isRecord(kept.aiSdk)) kept.aiSdk = reusableAiSdkData(kept.aiSdk);
  if (isRecord(kept.openai)) kept.openai = reusableOpenAIData(kept.openai);
  const { host: _host, ...data } = kept;
  return isEmpty(data) ? bare : { ...bare, providerData: kept };
}

/** Whether the message has reasoning that its provider refuses once an earlier message changes. */
export function hasSignedReasoning({ providerData = {} }: Message): boolean {
  const { anthropic, aiSdk, openai } = providerData;
  const isSigned = (part: Json): boolean =>
    isRecord(part) && (part.type ?? "reasoning") === "reasoning" && !isReusablePart(part);
  return (
    anthropic !== undefined ||
    (isRecord(openai) && openai.reasoning_details !== undefined) ||
    (isRecord(aiSdk) && Object.values(aiSdk).flat().some(isSigned))
  );
}
