// Converts the content and the roles of messages in the ways that several providers need.
import { fail } from "../core/errors.js";
import type { MediaPart, Message, TextPart } from "../core/messages.js";
import { describeMedia } from "../media/media.js";
import { attachedText, kindOf } from "../media/media-types.js";
import { describeTextFile } from "../output/instructions/text-files.js";

export function failUnsupportedMedia(provider: string, part: MediaPart, fix: string): never {
  return fail("unsupported-media", `${provider} cannot carry ${describeMedia(part)}.`, fix);
}

export const DOWNLOAD_FIX =
  "Attach its bytes, or fetch it with attachment(..., { download: { hosts } }).";

/** The text of a message in a role that takes no media. */
export function requireText({ role, content }: Message, provider: string): string {
  if (typeof content === "string") return content;
  return content
    .map(normalizeFilePart)
    .map((part) =>
      part.type === "text"
        ? part.text
        : failUnsupportedMedia(
            provider,
            part,
            `Move it from the ${role} message to a user message.`,
          ),
    )
    .join("\n\n");
}

/** Turns a text file into a text part, which every server takes, and a picture into an image. */
export function normalizeFilePart(part: TextPart | MediaPart): TextPart | MediaPart {
  if (part.type !== "file") return part;
  const text = attachedText(part);
  if (text === undefined) return { ...part, type: kindOf(part.mediaType) };
  return { type: "text", text: describeTextFile(text, part.filename) };
}

/**
 * Turns developer messages into system messages, for servers that lack the role. Many of them allow
 * only one system message, so one that directly follows the first system message is joined to it.
 */
export function withoutDeveloperRole(messages: readonly Message[], provider: string): Message[] {
  const result: Message[] = [];
  for (const message of messages) {
    const [first] = result;
    if (message.role !== "developer") result.push(message);
    else if (result.length === 1 && first?.role === "system")
      result[0] = {
        role: "system",
        content: `${requireText(first, provider)}\n\n${requireText(message, provider)}`,
      };
    else result.push({ ...message, role: "system" });
  }
  return result;
}
