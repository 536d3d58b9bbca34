// Writes files, and explains a failure.
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { PromptError, reasonOf } from "../core/errors.js";

/** Runs an operation that writes a file, and explains its failure. */
export function writing<T>(path: string, operation: () => T): T {
  try {
    return operation();
  } catch (cause) {
    throw new PromptError({
      code: "file-unwritable",
      problem: `${path} cannot be written: ${reasonOf(cause)}`,
      fix: "Check the path, its permissions and the free space.",
      cause,
    });
  }
}

/** Writes a file, and the folders above it. */
export function writeText(path: string, text: string): void {
  writing(path, () => {
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, text);
  });
}
