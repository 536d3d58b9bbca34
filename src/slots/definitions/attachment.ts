// The slot that holds the user message's media.
import { atOrigin } from "../../core/errors.js";
import { isRecord } from "../../core/json.js";
import { MEDIA_KINDS } from "../../core/messages.js";
import { needsResolve } from "../../core/needs-resolve.js";
import { Download } from "../../media/download.js";
import {
  expandPart,
  fileNameOf,
  fromBytes,
  type MediaOptions,
  readPart,
} from "../../media/media.js";
import { isTextType, mediaTypeOf } from "../../media/media-types.js";
import { held, isNull, itemsOf, list, toJson, type Value } from "../../value/value.js";
import type { FileContext, SlotDefinition } from "../definition.js";
import { checkEach, described, heldAsData, holdEach } from "./parts.js";

/**
 * Reads an attachment that names a file. One with a placeholder is left alone: a request's data
 * never picks a file.
 */
function withFileRead(item: Value, file: FileContext): Value {
  const json = toJson(item);
  if (!isRecord(json) || item.dynamic) return item;
  const { type, path, mediaType, filename } = expandPart(json);
  const kind = MEDIA_KINDS.find((one) => one === type);
  if (!kind || typeof path !== "string") return item;
  const options = { mediaType, filename: filename ?? fileNameOf(path) } as MediaOptions;
  return atOrigin(item.origin, () => {
    const bytes = file.attached(path);
    // Like git, this takes a file with a NUL byte for binary, which leaves UTF-16 as it is.
    const isText = isTextType(mediaTypeOf(kind, bytes, options)) && !bytes.includes(0);
    return held(
      fromBytes(kind, isText ? withUnixLineEnds(bytes) : bytes, options, file.limits),
      item.origin,
    );
  });
}

const [CR, LF] = [13, 10];

/** As for a prompt file's own text, so that the request is the same on every checkout. */
const withUnixLineEnds = (bytes: Uint8Array): Uint8Array =>
  bytes.includes(CR)
    ? bytes.filter((byte, index) => byte !== CR || bytes[index + 1] !== LF)
    : bytes;

export const ATTACHMENT: SlotDefinition = {
  name: "attachment",
  schema: described("Images, audio, video and files for the user message.", "attachments"),
  options: ["download"],
  fromCode: (input, { limits, origin, options }) =>
    holdEach(input, origin, (item) => {
      const part = readPart(item, limits);
      return options?.download && part.type !== "text" && part.url
        ? new Download(part, options.download)
        : part;
    }),
  fromFile(node, file) {
    const value = file.authored(node);
    if (isNull(value) || value.kind === "text") return { value };
    const items = itemsOf(value).map((item) => withFileRead(item, file));
    return { value: list(items, value.origin) };
  },
  check: (value, { limits }, report) =>
    checkEach(value, report, (item) =>
      item.dynamic ? item : held(readPart(toJson(item), limits), item.origin),
    ),
  write(value, exporter) {
    for (const item of itemsOf(value))
      if (item.kind === "held" && item.held instanceof Download)
        needsResolve("An attachment is to be downloaded");
    return heldAsData(exporter.filled(value), exporter.limits);
  },
};
