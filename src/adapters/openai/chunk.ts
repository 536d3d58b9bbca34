// One chunk of a streamed completion, with the fields that compatible servers add.
import { type Json, type JsonObject, withoutUndefined } from "../../core/json.js";
import type { Usage } from "../../core/model.js";

export interface CallDelta {
  readonly index?: number | null;
  readonly id?: string | null;
  readonly function?: { readonly name?: string | null; readonly arguments?: Json } | null;
  /** Gemini's thought signature for this tool call. */
  readonly extra_content?: Json;
}

/** Mistral's reasoning models stream these in place of a string. */
export interface ContentChunk {
  readonly type?: string;
  readonly text?: string;
  readonly thinking?: string | readonly ContentChunk[];
}

export interface Delta {
  readonly content?: string | readonly ContentChunk[] | null;
  readonly refusal?: string | null;
  readonly reasoning_content?: unknown;
  readonly reasoning?: unknown;
  readonly reasoning_details?: readonly JsonObject[] | null;
  readonly tool_calls?: readonly CallDelta[] | null;
}

interface WireUsage {
  readonly prompt_tokens?: number;
  readonly completion_tokens?: number;
  readonly total_tokens?: number;
  readonly prompt_tokens_details?: {
    readonly cached_tokens?: number;
    readonly cache_write_tokens?: number;
  } | null;
  readonly completion_tokens_details?: { readonly reasoning_tokens?: number } | null;
  /** DeepSeek's name for the cached tokens. */
  readonly prompt_cache_hit_tokens?: number;
}

export interface Chunk {
  readonly id?: string;
  readonly model?: string;
  readonly object?: string;
  readonly system_fingerprint?: string | null;
  readonly error?: unknown;
  readonly usage?: WireUsage | null;
  readonly choices?: readonly {
    readonly delta?: Delta | null;
    readonly finish_reason?: string | null;
    readonly error?: unknown;
  }[];
}

export function toUsage(usage: WireUsage): Usage {
  const inputTokens = usage.prompt_tokens ?? 0;
  const completionTokens = usage.completion_tokens ?? 0;
  // Gemini counts its thinking only in the total.
  const unlistedReasoning = usage.prompt_tokens
    ? Math.max(0, (usage.total_tokens ?? 0) - inputTokens - completionTokens)
    : 0;
  return withoutUndefined({
    inputTokens,
    outputTokens: completionTokens + unlistedReasoning,
    cachedTokens:
      usage.prompt_tokens_details?.cached_tokens ?? usage.prompt_cache_hit_tokens ?? undefined,
    cacheWriteTokens: usage.prompt_tokens_details?.cache_write_tokens ?? undefined,
    reasoningTokens:
      usage.completion_tokens_details?.reasoning_tokens ?? (unlistedReasoning || undefined),
  });
}
