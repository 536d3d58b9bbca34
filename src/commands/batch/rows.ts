// The rows of a batch. JSON Lines are streamed, so that a file of any size takes little memory.
import { localDisk } from "../../loader/disk/local-disk.js";
import type { Draft } from "../../render/draft.js";
import { checkLayout, detectRowFormat, readRows } from "../eval/cases/file.js";
import { ObjectRows } from "../eval/cases/object-rows.js";
import type { FileRow, LayoutOptions } from "../eval/cases/row.js";
import { readLines } from "./lines.js";

export type RowOptions = LayoutOptions;

/** Each call starts again from the first row. */
export type RowSource = () => AsyncGenerator<FileRow>;

export async function openRows(
  path: string,
  draft: Draft,
  { columns, header, quoting, listKey, note }: RowOptions,
): Promise<RowSource> {
  const layout = { columns, header, quoting, listKey, note };
  const options = { ...layout, draft, disk: localDisk, kind: "row" } as const;
  if (detectRowFormat(path, await firstTwoLines(path)) !== "lines") {
    const rows = readRows(path, options);
    return async function* () {
      yield* rows;
    };
  }
  checkLayout(path, "lines", layout);
  const rows = new ObjectRows(path, path, options);
  return async function* () {
    for await (const { number, bytes } of readLines(path)) yield rows.lineRow(number, bytes);
  };
}

async function firstTwoLines(path: string): Promise<Buffer[]> {
  const lines: Buffer[] = [];
  for await (const { bytes } of readLines(path)) if (lines.push(bytes) === 2) break;
  return lines;
}
