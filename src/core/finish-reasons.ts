import type { FinishReason } from "./model.js";

/** Providers' names for a reply that was cut off or declined. */
const UNFINISHED = new Map<string, FinishReason>([
  ["length", "length"],
  ["model_length", "length"],
  ["max_tokens", "length"],
  ["max_output_tokens", "length"],
  ["model_context_window_exceeded", "length"],
  ["refusal", "refusal"],
  ["content_filter", "refusal"],
  ["content-filter", "refusal"],
]);

/** With these the server says that it gave up, so the reply is incomplete. */
export const GAVE_UP = ["error", "abort", "insufficient_system_resource"];

/** `length` or `refusal`, where a provider's finish reason means one of them. */
export const unfinishedBy = (reason: string | null | undefined): FinishReason | undefined =>
  typeof reason === "string" ? UNFINISHED.get(reason.toLowerCase()) : undefined;
