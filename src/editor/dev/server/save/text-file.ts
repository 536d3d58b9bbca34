// Adds text to a user's file in one step, and leaves every other byte as it is.
import { randomUUID } from "node:crypto";
import { accessSync, constants, readFileSync, renameSync, rmSync, statSync } from "node:fs";
import writeFileAtomic from "write-file-atomic";
import { decodeText } from "../../../../core/decode-text.js";
import { fail } from "../../../../core/errors.js";
import type { Disk } from "../../../../loader/disk/disk.js";
import { createSource, displayPath, withFileErrors } from "../../../../loader/disk/read.js";
import { explainWriteFailure, writeText } from "../../../../project/write.js";

export interface Insertion {
  /** An offset into `UserFile.text`. */
  readonly offset: number;
  readonly text: string;
}

/** Inserts whole lines at the start of a line, or at the end of a text that has no final break. */
export function linesAt(text: string, offset: number, lines: string): Insertion {
  const isLineStart = offset === 0 || text[offset - 1] === "\n";
  return { offset, text: `${isLineStart ? "" : "\n"}${lines}\n` };
}

/** A file as it was when it was read. One that does not exist is empty. */
export class UserFile {
  readonly path: string;
  /** What messages call it. */
  readonly name: string;
  /** Without a BOM, and with `\n` as its only line end. */
  readonly text: string;
  readonly #bytes: Buffer | undefined;

  constructor(path: string, disk: Disk) {
    this.path = path;
    this.name = displayPath(path, disk);
    this.#bytes = disk.kindOf(path) && withFileErrors(path, disk, () => readFileSync(path));
    this.text = this.#bytes ? createSource(decodeText(this.#bytes, this.name)).text : "";
  }

  /** The file's content with these insertions, which are in order and get its own line ends. */
  contentWith(insertions: readonly Insertion[]): string {
    const original = this.#bytes?.toString() ?? "";
    const lineEnd = /\r\n?|\n/.exec(original)?.[0] ?? "\n";
    const pieces: string[] = [];
    let copied = 0;
    let index = original.startsWith("\uFEFF") ? 1 : 0;
    let position = 0;
    for (const { offset, text } of insertions) {
      for (; position < offset; position++) index += original.startsWith("\r\n", index) ? 2 : 1;
      pieces.push(original.slice(copied, index), text.replaceAll("\n", lineEnd));
      copied = index;
    }
    return pieces.join("") + original.slice(copied);
  }

  /** Replaces the file, unless it has changed since it was read. */
  save(content: string): void {
    const { path, name } = this;
    const bytes = this.#bytes;
    if (!bytes) {
      writeText(path, content, "wx");
      return;
    }
    const staged = `${path}.${randomUUID()}.tmp`;
    const isSaved = explainWriteFailure(name, () => {
      // A rename would also replace a file that is read-only.
      accessSync(path, constants.W_OK);
      const { mode, uid, gid } = statSync(path);
      try {
        writeFileAtomic.sync(staged, content, { mode, chown: { uid, gid } });
        // The slow work is done, so only the rename follows this comparison.
        const isUnchanged = readFileSync(path).equals(bytes);
        if (isUnchanged) renameSync(staged, path);
        return isUnchanged;
      } finally {
        rmSync(staged, { force: true });
      }
    });
    if (!isSaved)
      fail("file-unwritable", `${name} changed meanwhile, so nothing was written.`, "Save again.");
  }
}
