// The rows of a batch. JSON Lines are streamed, so that a file of any size takes little memory.
import { localDisk } from "../../loader/disk/local-disk.js";
import type { Draft } from "../../render/draft.js";
import { detectRowFormat, readRows, rejectColumnMappings } from "../eval/cases/file.js";
import { type FileRow, lineRow } from "../eval/cases/row.js";
import { readLines } from "./lines.js";

export interface RowOptions {
  readonly columns?: readonly string[];
  note?(message: string): void;
}

/** Each call starts again from the first row. */
export type RowSource = () => AsyncGenerator<FileRow>;

export async function openRows(
  path: string,
  draft: Draft,
  { columns, note }: RowOptions,
): Promise<RowSource> {
  const options = { columns, note, draft, disk: localDisk, kind: "row" } as const;
  if (detectRowFormat(path, await firstLineOf(path)) !== "lines") {
    const rows = readRows(path, options);
    return async function* () {
      yield* rows;
    };
  }
  rejectColumnMappings(path, options);
  return async function* () {
    for await (const { number, bytes } of readLines(path))
      yield lineRow(number, bytes, { file: path, kind: "row", limits: draft.settings.limits });
  };
}

async function firstLineOf(path: string): Promise<Buffer> {
  for await (const { bytes } of readLines(path)) return bytes;
  return Buffer.alloc(0);
}
