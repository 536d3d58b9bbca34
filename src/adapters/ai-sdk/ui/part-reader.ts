// Checks the parts of a browser's messages, and holds all of them together to the limits.
import { fail, PromptError } from "../../../core/errors.js";
import { excerpt, isRecord, type Json } from "../../../core/json.js";
import { type Limits, utf8Length } from "../../../core/limits.js";
import type { MediaPart } from "../../../core/messages.js";
import { byteCount } from "../../../media/base64.js";
import { readPart } from "../../../media/media.js";
import { kindOf } from "../../../media/media-types.js";
import { copyJson } from "../../../prompts/messages.js";
import { bodyOf } from "../../../render/body.js";
import { POSSIBLE_TITLES } from "../../../render/titles.js";
import { data } from "../../../value/value.js";

/** A part of which only the type has been checked. */
export interface PostedPart {
  readonly type: string;
  /** Its place, such as `messages[2].parts[0]`. */
  readonly path: string;
  readonly fields: Readonly<Record<string, unknown>>;
}

type Size = "expandedBytes" | "attachmentBytes";

/** What each message and each part counts against `expandedBytes`, even if it is empty. */
const BYTES_PER_ITEM = 64;

/** Parts that a page shows, and that are not sent to a model. */
const DISPLAY_ONLY = /^(?:data-.*|source-url|source-document|reasoning|reasoning-file|custom)$/s;

const SEND_AS_POSTED = "Send the message as useChat made it.";

/** `chatHistory` sends messages as given, so text that looks like a section is fenced here. */
export const fenceTitles = (text: string): string => bodyOf(data(text), POSSIBLE_TITLES).text;

export function failMalformed({ path }: Pick<PostedPart, "path">, problem: string): never {
  return fail("invalid-value", `${path} ${problem}.`, SEND_AS_POSTED);
}

export class PartReader {
  readonly #limits: Limits;
  readonly #used: Record<Size, number> = { expandedBytes: 0, attachmentBytes: 0 };

  constructor(limits: Limits) {
    this.#limits = limits;
  }

  parts(parts: readonly unknown[], messagePath: string): PostedPart[] {
    this.#count("expandedBytes", (parts.length + 1) * BYTES_PER_ITEM, messagePath);
    return Array.from(parts, (fields, index) => {
      const path = `${messagePath}.parts[${index}]`;
      if (!isRecord(fields) || typeof fields.type !== "string")
        failMalformed({ path }, "is not a part with a type");
      return { type: fields.type, path, fields };
    });
  }

  /** Passes over a part that is only for display, and refuses any other. */
  skip(part: PostedPart, role: string): void {
    if (DISPLAY_ONLY.test(part.type)) return;
    failMalformed(part, `has the type ${excerpt(part.type)}, which the ${role} cannot send`);
  }

  string(part: PostedPart, key: string): string {
    const text = stringIn(part, key);
    this.#count("expandedBytes", utf8Length(text), part.path);
    return text;
  }

  /** A checked copy of a field's data. A missing field is `null`. */
  json({ fields, path }: PostedPart, key: string): Json {
    const value = withPath(path, () => copyJson(fields[key] ?? null, key, this.#limits));
    this.#count("expandedBytes", utf8Length(JSON.stringify(value)), path);
    return value;
  }

  /** A file comes as a data URL or an http(s) URL. It is never read from a path, or fetched. */
  file(part: PostedPart): MediaPart {
    const url = stringIn(part, "url");
    if (!/^(?:data:|https?:\/\/)/i.test(url))
      failMalformed(part, `has the url ${excerpt(url)}, which is not a data URL or an http(s) URL`);
    // A browser gives an empty type for a file whose extension it does not know.
    const mediaType = this.string(part, "mediaType") || undefined;
    const filename = part.fields.filename === undefined ? undefined : this.string(part, "filename");
    const given = { type: kindOf(mediaType), url, mediaType, filename };
    const media = withPath(part.path, () => readPart(given, this.#limits)) as MediaPart;
    if (media.data === undefined) this.#count("expandedBytes", url.length, part.path);
    else this.#count("attachmentBytes", byteCount(media.data), part.path);
    return media;
  }

  #count(size: Size, bytes: number, path: string): void {
    this.#used[size] += bytes;
    if (this.#used[size] <= this.#limits[size]) return;
    const problem = `With ${path}, the messages are past the ${size} limit of ${this.#limits[size]}.`;
    fail("limit-exceeded", problem, RAISE_LIMIT);
  }
}

const RAISE_LIMIT = "Send less, or raise the limit with fromUIMessages(messages, { limits }).";

function stringIn(part: PostedPart, key: string): string {
  const value = part.fields[key];
  return typeof value === "string" ? value : failMalformed(part, `has no string as its ${key}`);
}

/** Names the part in an error, whose own fix would be for code on the server. */
function withPath<T>(path: string, read: () => T): T {
  try {
    return read();
  } catch (cause) {
    if (!(cause instanceof PromptError)) throw cause;
    const { code, summary } = cause.withFix("");
    const fix = code === "limit-exceeded" ? RAISE_LIMIT : SEND_AS_POSTED;
    throw new PromptError({ code, problem: `${path}: ${summary.trimEnd()}`, fix });
  }
}
