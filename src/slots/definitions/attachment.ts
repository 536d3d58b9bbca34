// Defines the `attachment` slot, which holds the user message's media.
import { withErrorOrigin } from "../../core/errors.js";
import { isRecord } from "../../core/json.js";
import { MEDIA_KINDS } from "../../core/messages.js";
import { Download } from "../../media/download.js";
import {
  expandPart,
  fileNameOf,
  fromBytes,
  type MediaOptions,
  readPart,
} from "../../media/media.js";
import { detectMediaType, isTextType } from "../../media/media-types.js";
import { mapItems, possibleItems } from "../../value/conditions.js";
import { held, isNull, toJson, type Value } from "../../value/value.js";
import type { FileContext, SlotDefinition } from "../definition.js";
import { checkEach, heldAsData, holdEach, needsResolve, schemaRef } from "./shared.js";

/**
 * Reads an attachment that names a file. One with a placeholder is left alone, because a request's
 * data must never choose which file is read.
 */
function readAttachedFile(item: Value, file: FileContext): Value {
  const json = toJson(item);
  if (!isRecord(json) || item.dynamic) return item;
  const { type, path, mediaType, filename } = expandPart(json);
  const kind = MEDIA_KINDS.find((one) => one === type);
  if (!kind || typeof path !== "string") return item;
  const options = { mediaType, filename: filename ?? fileNameOf(path) } as MediaOptions;
  return withErrorOrigin(item.origin, () => {
    const bytes = file.attached(path);
    // Like git, this treats a file with a NUL byte as binary, so UTF-16 is left unchanged.
    const isText = isTextType(detectMediaType(kind, bytes, options)) && !bytes.includes(0);
    return held(
      fromBytes(kind, isText ? withUnixLineEnds(bytes) : bytes, options, file.limits),
      item.origin,
    );
  });
}

const CR = 13;
const LF = 10;

/** Turns CRLF into LF, as for prompt files, so that the request is the same on every checkout. */
const withUnixLineEnds = (bytes: Uint8Array): Uint8Array =>
  bytes.includes(CR)
    ? bytes.filter((byte, index) => byte !== CR || bytes[index + 1] !== LF)
    : bytes;

export const ATTACHMENT: SlotDefinition = {
  name: "attachment",
  schema: schemaRef("Images, audio, video and files for the user message.", "attachments"),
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
    return { value: mapItems(value, (item) => readAttachedFile(item, file)) };
  },
  check: (value, { limits }, report) =>
    checkEach(value, report, (item) =>
      item.dynamic ? item : held(readPart(toJson(item), limits), item.origin),
    ),
  write(value, exporter) {
    for (const item of possibleItems(exporter.filled(value)))
      if (item.kind === "held" && item.held instanceof Download)
        needsResolve("An attachment is to be downloaded");
    return heldAsData(exporter.filled(value), exporter.limits);
  },
};
