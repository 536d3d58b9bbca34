// Streams the lines of a file.
import { createReadStream } from "node:fs";
import { createInterface } from "node:readline";
import { localDisk } from "../../loader/disk/local-disk.js";
import { withFileErrors } from "../../loader/disk/read.js";
import { isBlankLine } from "../eval/cases/file.js";

export interface FileLine {
  /** Counted from 1, blank lines included. */
  readonly number: number;
  readonly bytes: Buffer;
}

/** The lines that are not blank, as bytes, so that one in the wrong encoding fails alone. */
export async function* readLines(path: string): AsyncGenerator<FileLine> {
  withFileErrors(path, localDisk, () => localDisk.size(path));
  const input = createReadStream(path, "latin1");
  let number = 0;
  try {
    for await (const line of createInterface({ input, crlfDelay: Infinity })) {
      number++;
      if (!isBlankLine(line)) yield { number, bytes: Buffer.from(line, "latin1") };
    }
  } finally {
    input.destroy();
  }
}
