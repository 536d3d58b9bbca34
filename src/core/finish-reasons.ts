// Translates providers' finish reasons into slotwise's four. Any other reason counts as a failure.
import type { FinishReason } from "./model.js";

const NAMES: Readonly<Record<FinishReason, readonly string[]>> = {
  stop: ["stop", "end_turn", "stop_sequence", "eos", "eos_token", "complete", "completed"],
  "tool-calls": ["tool-calls", "tool_calls", "tool_call", "tool_use", "function_call"],
  length: [
    "length",
    "model_length",
    "max_tokens",
    "max_output_tokens",
    "model_context_window_exceeded",
  ],
  refusal: [
    ...["refusal", "content_filter", "content-filter", "content_filtered", "guardrail_intervened"],
    ...["safety", "image_safety", "recitation", "blocklist", "prohibited_content", "spii"],
  ],
};

const MEANINGS = new Map(
  Object.entries(NAMES).flatMap(([meaning, names]) =>
    names.map((name) => [name, meaning as FinishReason] as const),
  ),
);

/** Gemini adds the cause after a colon, as in `content_filter: RECITATION`. */
export function parseFinishReason(reason: unknown): FinishReason | undefined {
  if (typeof reason !== "string") return undefined;
  return MEANINGS.get(reason) ?? MEANINGS.get(reason.split(":", 1).join().trim().toLowerCase());
}

/** `length` or `refusal`, where a provider's finish reason means one of them. */
export function asUnfinishedReason(reason: string | null | undefined): FinishReason | undefined {
  const meaning = parseFinishReason(reason);
  return meaning === "length" || meaning === "refusal" ? meaning : undefined;
}

/** Whether the provider gave a reason that is not known, so that the reply may be incomplete. */
export const isUnknownFinishReason = (reason: string | null | undefined): boolean =>
  Boolean(reason) && !parseFinishReason(reason);
