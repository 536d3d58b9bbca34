// Finds the rows of a file of cases or inputs: JSON Lines, JSON, YAML, CSV or TSV.
import { isUtf8 } from "node:buffer";
import { fail, PromptError } from "../../../core/errors.js";
import { displayPath, withFileErrors } from "../../../loader/disk/read.js";
import { linesOf, type TextFile } from "./csv.js";
import { listRows } from "./list.js";
import { ObjectRows } from "./object-rows.js";
import type { FileRow, LayoutOptions, RowFileOptions } from "./row.js";
import { sheetRows } from "./sheet.js";

/** `lines` is JSON Lines, `list` is a JSON or YAML list, and `sheet` is CSV or TSV. */
export type RowFormat = "lines" | "list" | "sheet";

const MAX_MEGABYTES = 64;
/** The id of each case stays in memory, so that one which is given twice is found. */
const MAX_CASES = 1_000_000;

const isWholeObject = (line: string): boolean => line.startsWith("{") && line.endsWith("}");

/** Decides by the file's extension, and by its first two lines that are not blank. */
export function detectRowFormat(file: string, [first, second]: readonly Buffer[]): RowFormat {
  if (/\.(?:xlsx?|ods|numbers)$/i.test(file))
    fail(
      "invalid-value",
      `${file} is a workbook, which cannot be read.`,
      "Export the sheet as CSV in UTF-8.",
    );
  if (first?.includes(0))
    fail(
      "invalid-encoding",
      `${file} is not UTF-8 text; it looks like UTF-16.`,
      "Save it as UTF-8.",
    );
  const line = first?.toString().trim() ?? "";
  if (/\.json5?$/i.test(file)) return isWholeObject(line) && second ? "lines" : "list";
  if (isWholeObject(line)) return "lines";
  if (/\.(?:csv|tsv|tab)$/i.test(file)) return "sheet";
  if (/\.ya?ml$/i.test(file)) return "list";
  if (line.startsWith("[") || line === "{")
    fail(
      "syntax-error",
      `${file} is JSON, not JSON Lines.`,
      "Name it .json, or put one whole object on each line, without brackets or commas around them.",
    );
  // A spreadsheet saves tab-separated text as .txt.
  return line.startsWith("{") || /\.(?:jsonl|ndjson)$/i.test(file) ? "lines" : "sheet";
}

/** Throws if an option is for another format, and so would have no effect. */
export function checkLayout(file: string, format: RowFormat, layout: LayoutOptions): void {
  const refuse = (what: string, option: string): never =>
    fail("invalid-value", `${file} is not ${what}.`, `Leave out \`${option}\`.`);
  if (format !== "sheet" && layout.header) refuse("CSV or TSV", "header");
  if (format !== "sheet" && layout.quoting) refuse("CSV or TSV", "quoting");
  if (format !== "list" && layout.listKey !== undefined)
    refuse("one JSON or YAML value", "listKey");
}

/** Whether a line, read as Latin-1, has only a byte order mark and spaces. */
export const isBlankLine = (latin1: string): boolean => /^(?:\xEF\xBB\xBF)?[ \t]*$/.test(latin1);

/**
 * Opens a file. Its rows can be walked several times. Those of a sheet or of JSON Lines are parsed
 * as they are walked, and are not kept.
 */
export function readRows(named: string, options: RowFileOptions): Iterable<FileRow> {
  const { disk, kind } = options;
  const path = disk.resolve(named);
  const file = displayPath(path, disk);
  if (withFileErrors(path, disk, () => disk.size(path)) > MAX_MEGABYTES * 1024 * 1024)
    fail("limit-exceeded", `${file} is larger than ${MAX_MEGABYTES} MB.`, "Split it.");
  const bytes = withPlainLines(withFileErrors(path, disk, () => disk.read(path)));
  const [first, second] = filledLines(bytes);
  const format = detectRowFormat(
    file,
    [first, second].flatMap((line) => line?.bytes ?? []),
  );
  checkLayout(file, format, options);
  if (format === "list") return listRows(path, file, options);

  const source = { file, bytes };
  if (format === "sheet") requireUtf8(source);
  const rows =
    format === "sheet" ? sheetRows(path, source, options) : lineRows(path, source, options);
  // Counting lines is much quicker than counting rows, and settles nearly every file.
  if (kind === "case" && hasMoreThan(MAX_CASES, linesOf(bytes)) && hasMoreThan(MAX_CASES, rows))
    fail(
      "limit-exceeded",
      `${file} has more than ${MAX_CASES.toLocaleString("en")} cases.`,
      "Split it.",
    );
  return rows;
}

/** Drops a BOM and normalises line ends. As single bytes, a wrong encoding can still be named. */
function withPlainLines(bytes: Uint8Array): Buffer {
  const text = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length).toString("latin1");
  return Buffer.from(text.replace(/^\xEF\xBB\xBF/, "").replace(/\r\n?/g, "\n"), "latin1");
}

function* filledLines(bytes: Buffer): Generator<{ line: number; bytes: Buffer }> {
  for (const { line, offset, end } of linesOf(bytes))
    if (!isBlankLine(bytes.toString("latin1", offset, end)))
      yield { line, bytes: bytes.subarray(offset, end) };
}

function lineRows(path: string, source: TextFile, options: RowFileOptions): Iterable<FileRow> {
  const rows = new ObjectRows(path, source.file, options);
  return {
    *[Symbol.iterator]() {
      for (const { line, bytes } of filledLines(source.bytes)) yield rows.lineRow(line, bytes);
    },
  };
}

function hasMoreThan(most: number, items: Iterable<unknown>): boolean {
  let count = 0;
  for (const _ of items) if (++count > most) return true;
  return false;
}

function requireUtf8({ file, bytes }: TextFile): void {
  if (isUtf8(bytes)) return;
  for (const { line, offset, end } of linesOf(bytes)) {
    if (isUtf8(bytes.subarray(offset, end))) continue;
    throw new PromptError({
      code: "invalid-encoding",
      problem: "This line is not UTF-8 text.",
      fix: 'Save the file as UTF-8; spreadsheets call that "CSV UTF-8".',
      at: { file, line, column: 1 },
    });
  }
}
