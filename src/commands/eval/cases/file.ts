// Finds the rows of a file of cases or inputs: JSON Lines, JSON, YAML, CSV or TSV.
import { isUtf8 } from "node:buffer";
import { fail, PromptError } from "../../../core/errors.js";
import { locate } from "../../../core/source.js";
import type { Disk } from "../../../loader/disk/disk.js";
import { createSource, displayPath, withFileErrors } from "../../../loader/disk/read.js";
import { readDocument } from "../../../loader/document.js";
import type { Draft } from "../../../render/draft.js";
import { isNull, type Value } from "../../../value/value.js";
import { valueToJsonText } from "../../../value/write-json.js";
import type { ColumnOptions } from "./columns.js";
import { atRow, type FileRow, lineRow, parseRow } from "./row.js";
import { sheetRows } from "./sheet.js";

export interface RowFileOptions extends ColumnOptions {
  readonly disk: Disk;
  readonly draft: Draft;
  /** Receives warnings, such as that a column is unused. */
  note?(message: string): void;
}

/** `lines` is JSON Lines, `list` is a JSON or YAML list, and `sheet` is CSV or TSV. */
export type RowFormat = "lines" | "list" | "sheet";

const MAX_MEGABYTES = 64;

const isWholeObject = (line: string): boolean => line.startsWith("{") && line.endsWith("}");

/** Decides by the file's extension, unless its first line that is not blank is a JSON object. */
export function detectRowFormat(file: string, firstLine: Buffer): RowFormat {
  if (/\.(?:xlsx?|ods|numbers)$/i.test(file))
    fail(
      "invalid-value",
      `${file} is a workbook, which cannot be read.`,
      "Export the sheet as CSV in UTF-8.",
    );
  if (firstLine.includes(0))
    fail(
      "invalid-encoding",
      `${file} is not UTF-8 text; it looks like UTF-16.`,
      "Save it as UTF-8.",
    );
  const line = firstLine.toString().trim();
  if (isWholeObject(line)) return "lines";
  if (/\.(?:csv|tsv|tab)$/i.test(file)) return "sheet";
  if (/\.ya?ml$/i.test(file)) return "list";
  const isJson = line.startsWith("[") || line === "{";
  if (/\.json5?$/i.test(file)) return isJson || line.startsWith("/") ? "list" : "lines";
  if (isJson)
    fail(
      "syntax-error",
      `${file} is JSON, not JSON Lines.`,
      "Name it .json, or put one whole object on each line, without brackets or commas around them.",
    );
  return "lines";
}

/** Whether a line, read as Latin-1, has only a byte order mark and spaces. */
export const isBlankLine = (latin1: string): boolean => /^(?:\xEF\xBB\xBF)?[ \t]*$/.test(latin1);

/** Reads the whole file. */
export function readRows(named: string, options: RowFileOptions): FileRow[] {
  const { disk, draft, kind } = options;
  const { limits } = draft.settings;
  const path = disk.resolve(named);
  const file = displayPath(path, disk);
  if (withFileErrors(path, disk, () => disk.size(path)) > MAX_MEGABYTES * 1024 * 1024)
    fail("limit-exceeded", `${file} is larger than ${MAX_MEGABYTES} MB.`, "Split it.");
  const bytes = Buffer.from(withFileErrors(path, disk, () => disk.read(path)));
  // As single bytes, so that a line in the wrong encoding can be named.
  const lines = bytes.toString("latin1").split(/\r\n?|\n/);
  const format = detectRowFormat(
    file,
    Buffer.from(lines.find((line) => !isBlankLine(line)) ?? "", "latin1"),
  );
  if (format === "sheet")
    return sheetRows(createSource(sheetText(bytes, lines, file), file), options);
  rejectColumnMappings(file, options);
  if (format === "list") return listRows(path, file, options);
  return lines.flatMap((line, index) =>
    isBlankLine(line)
      ? []
      : lineRow(index + 1, Buffer.from(line, "latin1"), { file, kind, limits }),
  );
}

/** Throws if column mappings were given for a file that has no columns. */
export function rejectColumnMappings(file: string, { columns = [] }: ColumnOptions): void {
  if (columns.length > 0)
    fail(
      "invalid-value",
      `${file} is not CSV or TSV, so it has no columns to name.`,
      "Leave out `columns`.",
    );
}

function sheetText(bytes: Buffer, lines: readonly string[], file: string): string {
  if (isUtf8(bytes)) return bytes.toString();
  throw new PromptError({
    code: "invalid-encoding",
    problem: "This line is not UTF-8 text.",
    fix: 'Save the file as UTF-8; spreadsheets call that "CSV UTF-8".',
    at: {
      file,
      line: lines.findIndex((line) => !isUtf8(Buffer.from(line, "latin1"))) + 1,
      column: 1,
    },
  });
}

function listRows(path: string, file: string, { disk, draft, kind }: RowFileOptions): FileRow[] {
  const { limits } = draft.settings;
  let root: Value;
  try {
    root = readDocument(path, {
      disk,
      limits: { ...limits, promptFileBytes: limits.expandedBytes },
    }).root;
  } catch (error) {
    if (!(error instanceof PromptError && error.code === "limit-exceeded")) throw error;
    return fail(
      "limit-exceeded",
      `${file} is too large or too deep to read as one list.`,
      "Write it as JSON Lines.",
    );
  }
  if (isNull(root)) return [];
  if (root.kind !== "list")
    fail(
      "invalid-value",
      `${file} is not a list.`,
      "Write a list of { id, input, args, expect }.",
      root.origin,
    );
  return root.items.map((item, index) => {
    const at = locate(item.origin) ?? { file, line: 1, column: 1 };
    return {
      number: index + 1,
      at,
      content: () => valueToJsonText(item),
      read: () => atRow(at, () => parseRow(item, kind)),
    };
  });
}
