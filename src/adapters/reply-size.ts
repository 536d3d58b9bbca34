// Enforces the limit on a reply's size while an adapter reads it.
import { DEFAULT_LIMITS, limitError } from "../core/limits.js";
import type { StreamOptions } from "../core/model.js";

export type CountCharacters = (characters: number) => void;

export function failReplyTooLarge(replyBytes: number): never {
  throw limitError("replyBytes", { ...DEFAULT_LIMITS, replyBytes }, "The reply");
}

/** Counts a reply as it arrives, including what an adapter buffers, such as tool arguments. */
export function replySizeCounter(options: StreamOptions): CountCharacters {
  const { replyBytes = DEFAULT_LIMITS.replyBytes, onOutput } = options;
  let size = 0;
  return (characters) => {
    if (size === 0 && characters > 0) onOutput?.();
    size += characters;
    if (size > replyBytes) failReplyTooLarge(replyBytes);
  };
}
