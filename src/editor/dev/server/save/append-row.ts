// Adds a row to a file of cases or labels, once it is known to read back.
import { detectRowFormat, readRows } from "../../../../commands/eval/cases/file.js";
import { findRowList } from "../../../../commands/eval/cases/list.js";
import type { Row, RowFileOptions } from "../../../../commands/eval/cases/row.js";
import { fail, tryOrReport } from "../../../../core/errors.js";
import { withUnsavedText } from "../../../../project/disks.js";
import type { Value } from "../../../../value/value.js";
import { valueToJsonText } from "../../../../value/write-json.js";
import { escapeDirectives } from "./escape.js";
import { listInsertions } from "./list-item.js";
import { sheetInsertions } from "./sheet-row.js";
import type { RowFile } from "./target.js";
import { type Insertion, linesAt, UserFile } from "./text-file.js";

export interface NewRow {
  readonly onlyLabels?: boolean;
  /** `earlier` has `undefined` for a row that is invalid. */
  make(earlier: readonly (Row | undefined)[]): Value;
  /** Whether the row, as it is read from the new file, is the one that was meant. It may throw. */
  isSame(read: Row): boolean;
}

const ignoreError = (): void => {};

const contentOf = (row: Row | undefined): string =>
  JSON.stringify(row && { ...row, keys: [], emptyCells: 0 }, withoutOrigins);

/** Where a value was written may move. A map's entries are made visible. */
function withoutOrigins(key: string, value: unknown): unknown {
  if (key === "origin") return undefined;
  return value instanceof Map ? [...value] : value;
}

export function appendRow({ path, reading }: RowFile, { onlyLabels, make, isSame }: NewRow): void {
  const file = new UserFile(path, reading.disk);
  const optionsWith = (text: string): RowFileOptions => {
    const disk = withUnsavedText(reading.disk, new Map([[path, text]]));
    return { ...reading, disk, kind: "case", onlyLabels };
  };
  const options = optionsWith(file.text);
  const earlier = Array.from(readRows(path, options), ({ read }) => tryOrReport(ignoreError, read));
  const content = file.contentWith(insertionsFor(file, make(earlier), options));

  const refuse = (problem: string): never =>
    fail(
      "invalid-case",
      `${file.name} cannot hold this: ${problem}. Nothing was written.`,
      "Add it by hand, or use a .jsonl file, which holds any value.",
    );
  const rows = [...readRows(path, optionsWith(content))];
  const added = rows.pop();
  const keepsOthers =
    rows.length === earlier.length &&
    rows.every(
      ({ read }, i) => contentOf(tryOrReport(ignoreError, read)) === contentOf(earlier[i]),
    );
  if (!keepsOthers) refuse("its other rows would be read differently");
  if (!added || !isSame(added.read())) refuse("it would not read back the same");
  file.save(content);
}

function insertionsFor(file: UserFile, row: Value, options: RowFileOptions): Insertion[] {
  const { path, name, text } = file;
  const firstLines = text.split("\n").filter((line) => line.trim() !== "");
  const format = detectRowFormat(
    name,
    firstLines.slice(0, 2).map((line) => Buffer.from(line)),
  );
  if (format === "sheet") return sheetInsertions(file, row, options);
  const item = escapeDirectives(row);
  const found = format === "list" ? findRowList(path, name, options) : undefined;
  if (format === "lines" || found?.kind === "dict")
    return [linesAt(text, text.length, valueToJsonText(item))];
  return listInsertions(file, found, item);
}
