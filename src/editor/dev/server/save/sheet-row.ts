// Writes one more row into a CSV or TSV file, and any column that the row needs.
import { CellReader } from "../../../../commands/eval/cases/cell-values.js";
import { Columns, type ColumnTarget } from "../../../../commands/eval/cases/columns.js";
import { readTable, type SheetRecord } from "../../../../commands/eval/cases/csv.js";
import type { RowFileOptions } from "../../../../commands/eval/cases/row.js";
import { isTotal } from "../../../../commands/eval/cases/sheet.js";
import { readHeader } from "../../../../commands/eval/cases/sheet-header.js";
import { tryOrReport } from "../../../../core/errors.js";
import { isSameJson, tryParseJson } from "../../../../core/json.js";
import { child, isScalar, scalarText, toJson, type Value } from "../../../../value/value.js";
import { valueToJsonText } from "../../../../value/write-json.js";
import { asVerbatim, escapeDirectives } from "./escape.js";
import { type Insertion, linesAt, type UserFile } from "./text-file.js";

/** What a spreadsheet takes for the start of a formula, also in the full-width forms. */
const FORMULA = /^\s*[=+\-@＝＋－＠]/;
const NEGATIVE_NUMBER = /^-\d+(?:\.\d+)?$/;

/** An expected cell with this text stands for null, a matcher, a list or another tool's check. */
const NOT_PLAIN_TEXT = /^\s*(?:[[{]|(?:null|nan|none|<na>)\s*$)/i;

export function sheetInsertions(file: UserFile, row: Value, options: RowFileOptions): Insertion[] {
  const { text, name } = file;
  const columns = new Columns(options.draft, options);
  const source = { file: name, bytes: Buffer.from(text) };
  const table = readTable(source, (cell) => columns.isKnownName(cell), options);
  const delimiter = table?.delimiter ?? (/\.csv$/i.test(name) ? "," : "\t");
  // The column "id" may also be the output's field, which is then its last target.
  const existing = table ? readHeader(table, columns, name, options).map((all) => all.at(-1)) : [];
  const added = missingColumns(row, [], existing).filter(([part]) => part !== "id");
  const names = added.map((target) => target.join("."));

  const reader = new CellReader(name, columns, delimiter, options);
  const cells = [...existing, ...added].map((target) => {
    const value = target?.reduce<Value | undefined>(child, row);
    return target && value ? cellText(target, value, delimiter, reader) : "";
  });
  const line = joinCells(cells, delimiter);
  if (!table) return [linesAt(text, text.length, `${joinCells(names, delimiter)}\n${line}`)];

  const lineStarts = [0, ...Array.from(text.matchAll(/\n/g), ({ index }) => index + 1)];
  const endOf = (record: SheetRecord): number => {
    const lastLine = record.line + record.cells.join("").split("\n").length - 1;
    return (lineStarts[lastLine] ?? text.length + 1) - 1;
  };
  const records = [...table.records()];
  const insertions: Insertion[] = [];
  if (added.length > 0) {
    insertions.push({ offset: endOf(table.header), text: joinCells(["", ...names], delimiter) });
    for (const record of records) {
      const lacking = Math.max(0, cells.length - record.cells.length);
      insertions.push({ offset: endOf(record), text: delimiter.repeat(lacking) });
    }
  }
  // A total stays the last row, and so stays out of the cases.
  const hasTotal = records.length > 1 && existing.length > 1 && records.slice(-1).every(isTotal);
  const above = records.at(hasTotal ? -2 : -1) ?? table.header;
  insertions.push({ offset: endOf(above), text: `\n${line}` });
  return insertions.sort((a, b) => a.offset - b.offset);
}

/** The parts of a value that no column holds. Each argument and expected field gets its own. */
function missingColumns(
  value: Value,
  path: ColumnTarget,
  existing: readonly (ColumnTarget | undefined)[],
): ColumnTarget[] {
  const inside = existing.filter((target) => target && path.every((step, i) => target[i] === step));
  if (path.length > 0 && inside.some((target) => target?.length === path.length)) return [];
  const isSplit = inside.length > 0 || ["", "args", "expect"].includes(path.join("."));
  if (value.kind !== "dict" || !isSplit) return [path];
  return [...value.entries].flatMap(([name, entry]) =>
    missingColumns(entry.value, [...path, name], inside),
  );
}

/** The value as plain text where that is safe and reads back the same, and else as `$verbatim`. */
function cellText(
  target: ColumnTarget,
  value: Value,
  delimiter: string,
  reader: CellReader,
): string {
  const json = toJson(value);
  const text = isScalar(value) && json !== null ? scalarText(value) : valueToJsonText(value);
  if (target[0] === "id") return text;
  const read = tryOrReport(
    () => {},
    () => reader.read({ target, column: "", text }),
  );
  const readsBack =
    target[0] === "expect"
      ? read && isPlainExpectation(value, text, delimiter)
      : read && isSameJson(toJson(read), toJson(escapeDirectives(value)));
  return readsBack && isSafeCell(text, delimiter) ? text : valueToJsonText(asVerbatim(value));
}

/** In a sheet with semicolons, the point of `1.500` may group thousands. */
function isPlainExpectation(value: Value, text: string, delimiter: string): boolean {
  const json = toJson(value);
  if (typeof json === "string") return !NOT_PLAIN_TEXT.test(text);
  if (typeof json === "number") return delimiter !== ";" || Number.isInteger(json);
  return isSameJson(tryParseJson(text), toJson(escapeDirectives(value)));
}

function isSafeCell(text: string, delimiter: string): boolean {
  if (FORMULA.test(text) && !NEGATIVE_NUMBER.test(text)) return false;
  // Plain TSV has no quoting, and one quoted cell could change how the other rows are read.
  if (delimiter === "\t" && /[\t\n]|^"/.test(text)) return false;
  return text !== "" && text === text.trim() && !/[\r\0]/.test(text) && !/\p{Cs}/u.test(text);
}

function joinCells(cells: readonly string[], delimiter: string): string {
  const quote = (cell: string): string =>
    delimiter !== "\t" && /[",;|\t\n]/.test(cell) ? `"${cell.replaceAll('"', '""')}"` : cell;
  return cells.map(quote).join(delimiter);
}
