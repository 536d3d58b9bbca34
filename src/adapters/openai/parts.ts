// A user message's text and media, as Chat Completions takes them.
import { type MediaPart, type Message, type TextPart, textOf } from "../../core/messages.js";
import { DOWNLOAD_FIX, failUnsupportedMedia, normalizeFilePart } from "../messages.js";

/** One part of a user message's content. */
export type OpenAIPart =
  | { type: "text"; text: string }
  | { type: "image_url"; image_url: { url: string } }
  | { type: "input_audio"; input_audio: { data: string; format: "wav" | "mp3" } }
  | { type: "file"; file: { file_data: string; filename: string } };

export const CHAT_COMPLETIONS = "Chat Completions";

const AUDIO_FORMATS = new Map<string | undefined, "wav" | "mp3">([
  ["audio/wav", "wav"],
  ["audio/wave", "wav"],
  ["audio/x-wav", "wav"],
  ["audio/vnd.wave", "wav"],
  ["audio/mpeg", "mp3"],
  ["audio/mp3", "mp3"],
]);

export function userContent(
  content: Message["content"],
  takesVideo = false,
): string | OpenAIPart[] {
  if (typeof content === "string") return content;
  const parts = content.map(normalizeFilePart);
  // A text-only server may refuse a list of parts.
  return parts.every(({ type }) => type === "text")
    ? textOf(parts)
    : parts.map((part) => toOpenAIPart(part, takesVideo));
}

function toOpenAIPart(part: TextPart | MediaPart, takesVideo: boolean): OpenAIPart {
  if (part.type === "text") return { ...part };
  const url = part.url ?? `data:${part.mediaType};base64,${part.data}`;
  if (part.type === "image") return { type: "image_url", image_url: { url } };
  if (part.type === "video") {
    if (!takesVideo)
      failUnsupportedMedia(
        CHAT_COMPLETIONS,
        part,
        "Pass { video: true } if the server knows video_url.",
      );
    return { type: "video_url", video_url: { url } } as never;
  }
  if (part.data === undefined) failUnsupportedMedia(CHAT_COMPLETIONS, part, DOWNLOAD_FIX);
  if (part.type === "file") {
    if (part.mediaType !== "application/pdf")
      failUnsupportedMedia(CHAT_COMPLETIONS, part, "Convert it to PDF or text.");
    return { type: "file", file: { file_data: url, filename: part.filename ?? "file.pdf" } };
  }
  const format =
    AUDIO_FORMATS.get(part.mediaType) ??
    failUnsupportedMedia(CHAT_COMPLETIONS, part, "Convert it to WAV or MP3.");
  return { type: "input_audio", input_audio: { data: part.data, format } };
}
