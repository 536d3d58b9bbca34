// Keeps a generated file up to date, without ever replacing one that a person wrote.
import { fail } from "../../core/errors.js";
import { DEFAULT_LIMITS } from "../../core/limits.js";
import { localDisk } from "../../loader/disk/local-disk.js";
import { readSource } from "../../loader/disk/read.js";
import { writeText } from "../../project/write.js";

interface Generated {
  /** The line by which a file is known as generated. */
  readonly header: string;
  readonly text: string;
}

function readIfExists(path: string): string | undefined {
  if (!localDisk.kindOf(path)) return undefined;
  const limits = { ...DEFAULT_LIMITS, promptFileBytes: Infinity };
  return readSource(localDisk.resolve(path), { disk: localDisk, limits }).text;
}

/** Throws unless the file already has the generated text. */
export function requireUpToDate(path: string, { text }: Generated): void {
  const current = readIfExists(path);
  if (current === text) return;
  const state = current === undefined ? "missing" : "out of date";
  fail("invalid-value", `${path} is ${state}.`, "Run the same command without `check`.");
}

/** Writes the generated text unless the file already has it. Returns whether it was written. */
export function writeGenerated(path: string, { header, text }: Generated): boolean {
  const current = readIfExists(path);
  if (current === text) return false;
  if (current?.trim() && !current.includes(header))
    fail(
      "file-unwritable",
      `${path} was not written by this command, so it was left as it is.`,
      "Give `out` another file, or delete this one.",
    );
  writeText(path, text);
  return true;
}
