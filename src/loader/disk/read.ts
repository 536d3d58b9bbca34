// Reads files as text within the limits, and explains a failure.
import { decodeText } from "../../core/decode-text.js";
import { describeCause, fail, PromptError } from "../../core/errors.js";
import { type Limits, limitError } from "../../core/limits.js";
import type { Origin, Source } from "../../core/source.js";
import type { Disk } from "./disk.js";

export interface ReadOptions {
  readonly disk: Disk;
  readonly limits: Limits;
  readonly encoding?: string;
}

/** A path as messages show it: relative to the working directory where it is inside. */
export function displayPath(path: string, disk: Disk): string {
  return disk.stepsFrom(disk.resolve("."), path)?.join("/") || (disk.nameOutside?.(path) ?? path);
}

/** Runs a file operation, and explains its failure. */
export function withFileErrors<T>(path: string, disk: Disk, operation: () => T): T {
  try {
    return operation();
  } catch (cause) {
    if (cause instanceof PromptError) throw cause;
    const name = displayPath(path, disk);
    if (["ENOENT", "ENOTDIR"].includes((cause as { code?: string }).code ?? "")) {
      fail(
        "file-not-found",
        `${name} was not found.`,
        `Check the path; it was looked for at ${path}.`,
      );
    }
    const problem = `${name} cannot be read: ${describeCause(cause)}`;
    throw new PromptError({
      code: "file-unreadable",
      problem,
      fix: "Check the path and its permissions.",
      cause,
    });
  }
}

/** Reads a file, unless its size is over the named limit. */
export function readBytes(
  path: string,
  limit: "promptFileBytes" | "attachmentBytes",
  { disk, limits }: ReadOptions,
): Uint8Array {
  return withFileErrors(path, disk, () => {
    if (disk.size(path) > limits[limit]) throw limitError(limit, limits, displayPath(path, disk));
    return disk.read(path);
  });
}

/** Drops a BOM and normalises line ends, so that a prompt is the same on every checkout. */
export function createSource(text: string, file?: string): Source {
  return { file, text: text.replace(/^\uFEFF/, "").replace(/\r\n?/g, "\n") };
}

/** An origin that spans the whole file. */
export function wholeOrigin(source: Source): Origin {
  return { span: { source, start: 0, end: source.text.length, decoded: source.text } };
}

/** Reads and decodes a text file. */
export function readSource(path: string, options: ReadOptions): Source {
  const name = displayPath(path, options.disk);
  return createSource(
    decodeText(readBytes(path, "promptFileBytes", options), name, options.encoding),
    name,
  );
}
