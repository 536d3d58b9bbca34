// Turns the AI SDK's stream into events, and collects what must go back to the provider later.
import type { LanguageModelUsage, TextStreamPart, ToolSet } from "ai";
import { fail } from "../../core/errors.js";
import { parseFinishReason } from "../../core/finish-reasons.js";
import { type Json, type JsonObject, withoutUndefined } from "../../core/json.js";
import type { FinishReason, ModelEvent, ResponseDetails, Usage } from "../../core/model.js";
import { totalUsage } from "../../core/usage.js";
import type { CountCharacters } from "../reply-size.js";
import {
  isCommentary,
  type ProviderOptions,
  type StoredPart,
  type TextOrReasoningPart,
} from "./stored-turn.js";

type Part = TextStreamPart<ToolSet>;
type PartOf<Type> = Extract<Part, { type: Type }>;
type TextStreamEvent = PartOf<`${"text" | "reasoning"}-${"start" | "delta" | "end"}`>;

/** The SDK makes up an id where the provider gave none. */
const MADE_UP_ID = "aitxt-";

const optionsOf = (part: object): ProviderOptions | undefined => Object(part).providerMetadata;

/** One turn of the model. Where the provider pauses it, it spans several requests. */
export class TurnReader {
  details: ResponseDetails = {};
  /** The provider's own word for how its last response ended. */
  rawReason: string | undefined;
  #sdkReason: string | undefined;
  readonly #count: CountCharacters;
  readonly #parts: StoredPart[] = [];
  readonly #open = new Map<string, TextOrReasoningPart>();
  /** The arguments as written, since parsing them rounds long numbers. */
  readonly #inputs = new Map<string, string>();
  /** The names of the calls whose arguments are streamed as events, by their ids. */
  readonly #streamedCalls = new Map<string, string>();
  readonly #sendsDeltas: boolean;
  text = "";

  constructor(count: CountCharacters, sendsDeltas: boolean) {
    this.#sendsDeltas = sendsDeltas;
    this.#count = count;
  }

  /** `undefined` unless the turn is known to be whole, cut off at the token limit, or refused. */
  get finishReason(): FinishReason | undefined {
    const own = parseFinishReason(this.rawReason);
    const mapped = parseFinishReason(this.#sdkReason);
    if (mapped === "length" || mapped === "refusal") return mapped;
    if (!mapped) return this.#sdkReason === "other" ? own : undefined;
    if (own === "length" || own === "refusal") return own;
    // OpenAI's provider says "tool-calls" of any response that has a call, however it ended.
    return mapped === "tool-calls" && this.rawReason !== undefined && !own ? undefined : mapped;
  }

  /** `undefined` if the reply has only plain text and calls, which the message already holds. */
  get providerData(): JsonObject | undefined {
    const isPlain = (part: StoredPart): boolean =>
      !part.providerOptions &&
      (part.type === "text" || (part.type === "tool-call" && !part.providerExecuted));
    return this.#parts.every(isPlain)
      ? undefined
      : JSON.parse(JSON.stringify({ aiSdk: { parts: this.#parts } }));
  }

  read(part: Part): ModelEvent | undefined {
    switch (part.type) {
      case "error":
        throw part.error;
      case "abort":
        return fail(
          "timeout",
          "The AI SDK stopped the request before it finished.",
          "Raise its timeout.",
        );
      case "start":
        this.#open.clear();
        this.rawReason = undefined;
        this.#sdkReason = undefined;
        return undefined;
      case "text-start":
      case "text-delta":
      case "text-end":
        return this.#readText("text", part);
      case "reasoning-start":
      case "reasoning-delta":
      case "reasoning-end":
        return this.#readText("reasoning", part);
      case "tool-input-start":
        if (this.#sendsDeltas && !part.providerExecuted)
          this.#streamedCalls.set(part.id, part.toolName);
        return undefined;
      case "tool-input-delta":
        return this.#readInput(part);
      case "tool-call":
        return this.#readCall(part);
      case "tool-result":
      case "tool-error":
        return this.#readProviderResult(part);
      case "finish-step":
        return this.#readFinish(part);
      default:
        return undefined;
    }
  }

  #readText(type: TextOrReasoningPart["type"], part: TextStreamEvent): ModelEvent | undefined {
    const key = `${type} ${part.id}`;
    const open = part.type.endsWith("start") ? undefined : this.#open.get(key);
    const kept = open ?? this.#begin(key, { type, text: "" });
    kept.providerOptions = optionsOf(part) ?? kept.providerOptions;
    if (!("text" in part) || part.text === "") return undefined;
    this.#count(part.text.length);
    kept.text += part.text;
    if (type === "reasoning" || isCommentary(kept)) return { type: "reasoning", text: part.text };
    this.text += part.text;
    return { type, text: part.text };
  }

  #begin(key: string, part: TextOrReasoningPart): TextOrReasoningPart {
    this.#open.set(key, part);
    this.#parts.push(part);
    return part;
  }

  #readInput({ id, delta }: PartOf<"tool-input-delta">): ModelEvent | undefined {
    this.#count(delta.length);
    this.#inputs.set(id, (this.#inputs.get(id) ?? "") + delta);
    const name = this.#streamedCalls.get(id);
    return id && name && delta ? { type: "tool-delta", id, name, delta } : undefined;
  }

  #readCall(part: PartOf<"tool-call">): ModelEvent | undefined {
    const { type, toolCallId, toolName, providerExecuted } = part;
    const input = part.input as Json;
    const providerOptions = optionsOf(part);
    const inputText = this.#inputs.get(toolCallId);
    this.#inputs.delete(toolCallId);
    if (providerExecuted) {
      this.#parts.push({ type, toolCallId, toolName, input, providerExecuted, providerOptions });
      return undefined;
    }
    this.#parts.push({ type, providerOptions });
    return { type, id: toolCallId, name: toolName, input: inputText || input };
  }

  #readProviderResult(part: PartOf<"tool-result" | "tool-error">): undefined {
    if (!part.providerExecuted) return;
    const { toolCallId, toolName } = part;
    const output =
      part.type === "tool-result"
        ? ({ type: "json", value: part.output as Json } as const)
        : ({ type: "error-json", value: part.error as Json } as const);
    this.#parts.push({
      type: "tool-result",
      toolCallId,
      toolName,
      output,
      providerOptions: optionsOf(part),
    });
  }

  #readFinish({
    response,
    usage,
    finishReason,
    rawFinishReason,
  }: PartOf<"finish-step">): undefined {
    this.rawReason = rawFinishReason ?? undefined;
    this.#sdkReason = finishReason;
    const usages = [this.details.usage, usageOf(usage)].filter((one) => one !== undefined);
    this.details = withoutUndefined({
      model: response.modelId,
      responseId: response.id.startsWith(MADE_UP_ID) ? undefined : response.id,
      usage: usages.length > 0 ? totalUsage(usages) : undefined,
    });
  }
}

function usageOf(usage: LanguageModelUsage): Usage | undefined {
  const { inputTokens, outputTokens, inputTokenDetails, outputTokenDetails } = usage;
  if (inputTokens === undefined && outputTokens === undefined) return undefined;
  return {
    inputTokens: inputTokens ?? 0,
    outputTokens: outputTokens ?? 0,
    cachedTokens: inputTokenDetails?.cacheReadTokens,
    cacheWriteTokens: inputTokenDetails?.cacheWriteTokens,
    reasoningTokens: outputTokenDetails?.reasoningTokens,
  };
}
