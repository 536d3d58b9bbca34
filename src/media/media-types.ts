// Detects a media type from the declared type, the bytes and the file name. Each may be wrong.
import { decodeText } from "../core/decode-text.js";
import { loadExtensionTypes, loadSignatureTypes } from "../core/lazy-packages.cjs";
import { MEDIA_KINDS, type MediaPart } from "../core/messages.js";
import { decodeBase64, decodeBase64Start } from "./base64.js";

type Kind = MediaPart["type"];

interface Hints {
  readonly mediaType?: string;
  readonly filename?: string;
  /** What to assume where neither the bytes nor a declaration tell. */
  readonly expected?: string;
}

const SNIFFED_BYTES = 600;
/** Types that only say that the sender did not know. */
const UNSPECIFIC = ["", "application/octet-stream", "binary/octet-stream", "application/binary"];
/** Providers check these types against the bytes, so a wrong one is corrected. */
const WEB_IMAGES = ["image/jpeg", "image/jpg", "image/png", "image/gif", "image/webp"];
/** Containers for both audio and video, whose signature and extension do not say which. */
const SHARED_CONTAINERS = ["ogg", "webm", "mp4", "x-matroska"];

export const kindOf = (mediaType: unknown): Kind =>
  MEDIA_KINDS.find((kind) => String(mediaType).startsWith(`${kind}/`)) ?? "file";

export const isTextType = (mediaType = ""): boolean =>
  /^text\/|[/+](?:json|xml|yaml)$/.test(mediaType);

/** `video/webm` becomes `audio/webm` if it is attached as audio, and the other way round. */
function forKind(kind: Kind, mediaType: string): string {
  const container = mediaType.slice(mediaType.indexOf("/") + 1);
  const isAudioOrVideo = kind === "audio" || kind === "video";
  return isAudioOrVideo && SHARED_CONTAINERS.includes(container)
    ? `${kind}/${container}`
    : mediaType;
}

/** A header's or a browser's type, such as `audio/webm;codecs=opus`, without its parameters. */
export function declaredType(kind: Kind, declared: string | null | undefined): string | undefined {
  const bare = String(declared ?? "")
    .split(";", 1)
    .join()
    .trim()
    .toLowerCase();
  return UNSPECIFIC.includes(bare) ? undefined : forKind(kind, bare);
}

export const typeByName = (kind: Kind, name: string | undefined): string | undefined =>
  name?.includes(".") ? declaredType(kind, loadExtensionTypes().lookup(name)) : undefined;

function utf16Of([first, second]: Uint8Array): string | undefined {
  if (first === 0xff && second === 0xfe) return "utf-16le";
  return first === 0xfe && second === 0xff ? "utf-16be" : undefined;
}

/**
 * Text has no control characters but white space and a terminal's escapes. A PDF may start with
 * plain text, and is not text.
 */
function looksLikeText(bytes: Uint8Array): boolean {
  const decoder = new TextDecoder(utf16Of(bytes));
  const start = decoder.decode(bytes.subarray(0, SNIFFED_BYTES), { stream: true });
  // biome-ignore lint/suspicious/noControlCharactersInRegex: they are what is looked for
  return start !== "" && !/^%PDF-|[\x00-\x08\x0e-\x1a\x1c-\x1f\ufffd]/.test(start);
}

/**
 * The type that the first bytes show. Formats share signatures, as `.docx` does with every ZIP
 * file, so the name chooses among those that match.
 */
function typeBySignature(kind: Kind, bytes: Uint8Array, filename = ""): string | undefined {
  const start = bytes.subarray(0, SNIFFED_BYTES);
  const matches = loadSignatureTypes()
    .filetypeinfo(start)
    .flatMap(({ mime, extension }) =>
      mime ? [{ mediaType: declaredType(kind, mime) ?? mime, extension }] : [],
    );
  const named = typeByName(kind, filename);
  const byName = matches.find(({ extension }) => filename.toLowerCase().endsWith(`.${extension}`));
  if (byName) return named ?? byName.mediaType;
  const types = matches.map(({ mediaType }) => mediaType);
  if (named && types.some((type) => forKind(kindOf(named), type) === named)) return named;
  // WebM is Matroska that says so in its header.
  const webm = types.find(
    (type) => type.endsWith("/webm") && String.fromCharCode(...start).includes("webm"),
  );
  return webm ?? types.find((type) => kindOf(type) === kind) ?? types[0];
}

/**
 * The declared type is used unless the bytes plainly contradict it. The name counts only where the
 * bytes do not tell.
 */
export function detectMediaType(kind: Kind, bytes: Uint8Array, hints: Hints): string | undefined {
  const declared = declaredType(kind, hints.mediaType);
  if (kind === "file" && looksLikeText(bytes)) {
    // The extension .ts, for one, would make TypeScript source a video stream.
    const claimed = declared ?? hints.expected ?? typeByName(kind, hints.filename);
    const isPlausible =
      isTextType(claimed) || (declared !== undefined && kindOf(declared) === "file");
    return isPlausible ? claimed : "text/plain";
  }
  if (declared && !WEB_IMAGES.includes(declared)) return declared;
  const found = typeBySignature(kind, bytes, hints.filename);
  if (declared) return found && !looksLikeText(bytes) ? found : declared;
  const assumed = hints.expected ?? typeByName(kind, hints.filename) ?? hints.mediaType;
  // Text in another encoding can start like a short signature: "BM" is a bitmap, and "G" a video
  // stream.
  const isWeakSignature =
    isTextType(found) || (isTextType(assumed) && !bytes.subarray(0, SNIFFED_BYTES).includes(0));
  if (isWeakSignature && found !== "application/pdf") return assumed ?? found;
  return found ?? assumed;
}

/** The text of an attached file, if it holds text. */
export function attachedText({ data, mediaType, filename }: MediaPart): string | undefined {
  if (data === undefined || mediaType === "application/pdf") return undefined;
  if (!isTextType(mediaType) && !looksLikeText(decodeBase64Start(data))) return undefined;
  const bytes = decodeBase64(data);
  return decodeText(bytes, filename ?? "The attached file", utf16Of(bytes));
}
