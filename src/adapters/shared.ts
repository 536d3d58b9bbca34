// What the provider adapters have in common.

import { fail } from "../core/errors.js";
import type { MediaPart, Message } from "../core/messages.js";
import type { ModelOptions } from "../core/model.js";
import { describeMedia } from "../media/media.js";

const SNAKE_CASE = new Map([
  ["top_p", "topP"],
  ["top_k", "topK"],
  ["max_tokens", "maxTokens"],
  ["presence_penalty", "presencePenalty"],
  ["frequency_penalty", "frequencyPenalty"],
]);

/** Renames the options for a provider. The standard ones may be spelt in snake case, and `stop` is always a list. */
export function renameOptions(options: ModelOptions, names: Readonly<Record<string, string>>): Record<string, unknown> {
  const renamed = Object.entries(options).map(([written, value]) => {
    const name = SNAKE_CASE.get(written) ?? written;
    return [Object.hasOwn(names, name) ? names[name] : name, name === "stop" ? [value].flat() : value];
  });
  return Object.fromEntries(renamed);
}

export function cannotCarry(provider: string, part: MediaPart, fix: string): never {
  return fail("unsupported-media", `${provider} cannot carry ${describeMedia(part)}.`, fix);
}

export const DOWNLOAD_FIX = "Attach its bytes, or fetch it with attachment(..., { download: { hosts } }).";

/** The text of a message in a role that takes no media. */
export function onlyText({ role, content }: Message, provider: string): string {
  if (typeof content === "string") return content;
  return content
    .map((part) =>
      part.type === "text"
        ? part.text
        : cannotCarry(provider, part, `Move it from the ${role} message to a user message.`),
    )
    .join("\n\n");
}
