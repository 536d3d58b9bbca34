// Writes files, and explains a failure.
import { lstatSync, mkdirSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { describeCause, fail, PromptError } from "../core/errors.js";

/** Runs an operation that writes a file, and explains its failure. */
export function explainWriteFailure<T>(path: string, operation: () => T): T {
  try {
    return operation();
  } catch (cause) {
    throw new PromptError({
      code: "file-unwritable",
      problem: `${path} cannot be written: ${describeCause(cause)}`,
      fix: "Check the path, its permissions and the free space.",
      cause,
    });
  }
}

/** Writes a file, and the folders above it. */
export function writeText(path: string, text: string, flag: "w" | "wx" = "w"): void {
  explainWriteFailure(path, () => {
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, text, { flag });
  });
}

/** Writes new files. If one of the paths is taken, even by a broken link, nothing is written. */
export function createAll(files: ReadonlyMap<string, string>, fix: string): void {
  const taken = [...files.keys()].find((path) =>
    explainWriteFailure(path, () => lstatSync(path, { throwIfNoEntry: false })),
  );
  if (taken !== undefined)
    fail("file-unwritable", `${taken} exists already, so nothing was written.`, fix);
  for (const [path, text] of files) writeText(path, text, "wx");
}
