// What the provider adapters have in common.

import { fail } from "../core/errors.js";
import { DEFAULT_LIMITS, limitError } from "../core/limits.js";
import type { MediaPart, Message, TextPart } from "../core/messages.js";
import type { ModelOptions, StreamOptions } from "../core/model.js";
import { describeMedia } from "../media/media.js";
import { kindOf, textIn } from "../media/media-types.js";

const OTHER_SPELLINGS = new Map([
  ["top_p", "topP"],
  ["top_k", "topK"],
  ["max_tokens", "maxTokens"],
  ["presence_penalty", "presencePenalty"],
  ["frequency_penalty", "frequencyPenalty"],
  ["maxOutputTokens", "maxTokens"],
  ["stopSequences", "stop"],
]);

const AI_SDK_SETTINGS = ["providerOptions", "headers", "maxRetries"];

/** A fallback gives every model the same options. These are no parameters of any API, and headers may hold a key. */
export function withoutAiSdkSettings(options: ModelOptions): ModelOptions {
  return Object.fromEntries(
    Object.entries(options).filter(([name]) => !AI_SDK_SETTINGS.includes(name)),
  );
}

/** Renames the options for a provider. The standard ones may be in snake case or the AI SDK's, and `stop` is always a list. */
export function renameOptions(
  options: ModelOptions,
  names: Readonly<Record<string, string>>,
): Record<string, unknown> {
  const renamed = Object.entries(options).map(([written, value]) => {
    const name = OTHER_SPELLINGS.get(written) ?? written;
    return [
      Object.hasOwn(names, name) ? names[name] : name,
      name === "stop" ? [value].flat() : value,
    ];
  });
  return Object.fromEntries(renamed);
}

export function cannotCarry(provider: string, part: MediaPart, fix: string): never {
  return fail("unsupported-media", `${provider} cannot carry ${describeMedia(part)}.`, fix);
}

export const DOWNLOAD_FIX =
  "Attach its bytes, or fetch it with attachment(..., { download: { hosts } }).";

/** The text of a message in a role that takes no media. */
export function onlyText({ role, content }: Message, provider: string): string {
  if (typeof content === "string") return content;
  return content
    .map(byContent)
    .map((part) =>
      part.type === "text"
        ? part.text
        : cannotCarry(provider, part, `Move it from the ${role} message to a user message.`),
    )
    .join("\n\n");
}

/** A file as what it holds: text as text, which every server takes, and a picture as an image. */
export function byContent(part: TextPart | MediaPart): TextPart | MediaPart {
  if (part.type !== "file") return part;
  const text = textIn(part);
  if (text === undefined) return { ...part, type: kindOf(part.mediaType) };
  // The fence is longer than any in the file, so the file cannot close it and pose as the prompt.
  const longestRun = (text.match(/`{3,}/g) ?? []).reduce(
    (longest, run) => Math.max(longest, run.length),
    2,
  );
  const fence = "`".repeat(longestRun + 1);
  const title = part.filename ? `File ${JSON.stringify(part.filename)}:` : "File:";
  return {
    type: "text",
    text: `${title}\n${fence}\n${text}${text.endsWith("\n") ? "" : "\n"}${fence}`,
  };
}

/** For servers without the developer role. Many of them allow only one system message, so those at the top join. */
export function withoutDeveloperRole(messages: readonly Message[], provider: string): Message[] {
  const result: Message[] = [];
  for (const message of messages) {
    const [first] = result;
    if (message.role !== "developer") result.push(message);
    else if (result.length === 1 && first?.role === "system")
      result[0] = {
        role: "system",
        content: `${onlyText(first, provider)}\n\n${onlyText(message, provider)}`,
      };
    else result.push({ ...message, role: "system" });
  }
  return result;
}

/** Counts a reply as it arrives, the parts that an adapter holds back included. */
export function replySizeCounter({
  replyBytes = DEFAULT_LIMITS.replyBytes,
  onOutput,
}: StreamOptions): CountCharacters {
  let size = 0;
  return (characters) => {
    if (size === 0 && characters > 0) onOutput?.();
    size += characters;
    if (size > replyBytes)
      throw limitError("replyBytes", { ...DEFAULT_LIMITS, replyBytes }, "The reply");
  };
}

export type CountCharacters = (characters: number) => void;
