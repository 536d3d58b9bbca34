import { type LanguageModel, streamText, type TextStreamPart, type ToolSet } from "ai";
import { linkedController, throwIfAborted } from "../../core/abort.js";
import { fail, PromptError, reasonOf } from "../../core/errors.js";
import { GAVE_UP, unfinishedBy } from "../../core/finish-reasons.js";
import type { Json, JsonObject } from "../../core/json.js";
import type { FinishReason, Model, ModelEvent } from "../../core/model.js";
import { type KeptTurn, toAiSdk } from "./params.js";

const FINISH_REASONS = new Map<string, FinishReason>([
  ["stop", "stop"],
  ["length", "length"],
  ["tool-calls", "tool-calls"],
  ["content-filter", "refusal"],
]);

/** Any AI SDK language model, on `ai` 6 or 7. */
export function fromAiSdk(model: Exclude<LanguageModel, string>): Model {
  // The SDK would send a model given by name, and the prompt with it, to Vercel's gateway.
  if (typeof model?.doStream !== "function")
    fail("missing-model", "fromAiSdk() needs a model object.", 'Call the provider, as in anthropic("model-name").');
  return {
    async *stream(request, { signal } = {}): AsyncGenerator<ModelEvent> {
      const params = toAiSdk(request);
      const { controller, release } = linkedController(signal);
      try {
        yield* eventsOf(streamText({ ...params, model, abortSignal: controller.signal, onError() {} }).fullStream);
      } catch (cause) {
        throwIfAborted(signal);
        if (cause instanceof PromptError) throw cause;
        const { statusCode, lastError } = Object(cause) as { statusCode?: number; lastError?: { statusCode?: number } };
        throw new PromptError({
          code: "model-failed",
          problem: `The request to ${model.provider} failed: ${reasonOf(cause)}`,
          fix: "See this error's cause.",
          status: statusCode ?? lastError?.statusCode,
          cause,
        });
      } finally {
        release();
        controller.abort();
      }
    },
  };
}

async function* eventsOf(parts: AsyncIterable<TextStreamPart<ToolSet>>): AsyncGenerator<ModelEvent> {
  const reasoning = new Map<string, KeptTurn["reasoning"][number]>();
  const calls = new Map<string, unknown>();
  /** The arguments as written, since parsing them rounds long numbers. */
  const inputs = new Map<string, string>();
  for await (const part of parts) {
    if (part.type === "error") throw part.error;
    if (part.type === "abort")
      fail("timeout", "The AI SDK stopped the request before it finished.", "Raise its timeout.");
    if (part.type === "text-delta") yield { type: "text", text: part.text };
    else if (part.type === "tool-input-delta") inputs.set(part.id, (inputs.get(part.id) ?? "") + part.delta);
    else if (part.type === "tool-call") {
      if (part.providerMetadata) calls.set(part.toolCallId, part.providerMetadata);
      yield {
        type: "tool-call",
        id: part.toolCallId,
        name: part.toolName,
        input: inputs.get(part.toolCallId) || (part.input as Json),
      };
    } else if (part.type === "reasoning-start" || part.type === "reasoning-delta" || part.type === "reasoning-end") {
      const text = part.type === "reasoning-delta" ? part.text : "";
      const earlier = reasoning.get(part.id);
      reasoning.set(part.id, {
        text: (earlier?.text ?? "") + text,
        providerOptions: (part.providerMetadata as KeptTurn["calls"][string] | undefined) ?? earlier?.providerOptions,
      });
      if (text !== "") yield { type: "reasoning", text };
    } else if (part.type === "finish") {
      const { rawFinishReason: raw } = part;
      const isOwnReason = part.finishReason === "other" && raw !== undefined && !GAVE_UP.includes(raw);
      const finishReason =
        FINISH_REASONS.get(part.finishReason) ??
        (isOwnReason
          ? (unfinishedBy(raw) ?? "stop")
          : fail(
              "model-failed",
              `The model's stream ended before its reply did (finish reason "${raw ?? part.finishReason}").`,
              "Try again.",
            ));
      const { inputTokens = 0, outputTokens = 0 } = part.totalUsage;
      const kept = JSON.stringify({ aiSdk: { reasoning: [...reasoning.values()], calls: Object.fromEntries(calls) } });
      yield {
        type: "finish",
        finishReason,
        usage: { inputTokens, outputTokens },
        providerData: reasoning.size + calls.size > 0 ? (JSON.parse(kept) as JsonObject) : undefined,
      };
    }
  }
}
