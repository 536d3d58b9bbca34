// The rows of a CSV or TSV file.
import { fail } from "../../../core/errors.js";
import { CellReader, type SheetCell } from "./cell-values.js";
import { Columns, isRequestPart } from "./columns.js";
import { readTable, type SheetRecord, type SheetTable, type TextFile } from "./csv.js";
import {
  atRow,
  type FileRow,
  nestValues,
  type Row,
  type RowFileOptions,
  rowParser,
} from "./row.js";
import { readHeader } from "./sheet-header.js";

const isEmpty = ({ text }: SheetCell): boolean => text.trim() === "";

/** The part of a case that a cell belongs to, such as `input`, `args` or `expect`. */
const partOf = ({ target }: SheetCell): string | undefined => target[0];

export function sheetRows(
  path: string,
  source: TextFile,
  options: RowFileOptions,
): Iterable<FileRow> {
  const { file } = source;
  const columns = new Columns(options.draft, options);
  const table = readTable(source, (cell) => columns.isKnownName(cell), options);
  if (!table) return [];
  const targets = readHeader(table, columns, file, options);
  const parse = rowParser(path, options);
  const cellReader = new CellReader(file, columns, table.delimiter, options);
  const sheet = { delimiter: table.delimiter };

  const toRow = ({ line, cells }: SheetRecord): FileRow => {
    const at = { file, line, column: 1 };
    const used = targets.flatMap((some, index) => {
      const column = table.header.cells[index]?.trim() ?? "";
      return some.map((target): SheetCell => ({ target, column, text: cells[index] ?? "" }));
    });
    const read = (): Row => {
      if (cells.slice(targets.length).some((cell) => cell.trim() !== ""))
        throwTooManyCells(cells.length, table);
      // An empty cell gives no value, except for an argument that is required.
      const given = used.filter(
        (cell) => !isEmpty(cell) || (partOf(cell) === "args" && !columns.isOptional(cell.target)),
      );
      if (!given.some((cell) => isRequestPart(partOf(cell))))
        fail("invalid-value", "This row has no input.", "Fill it in, or remove the row.");
      const emptyCells = used.filter((cell) => partOf(cell) === "expect" && isEmpty(cell)).length;
      const placed = given.map((cell) => ({ target: cell.target, value: cellReader.read(cell) }));
      return { ...parse(nestValues(placed)), sheet, emptyCells };
    };
    // Batch results store a hash of this text, so its form must not change.
    const content = (): string => {
      const sent = used.filter((cell) => partOf(cell) !== "expect");
      return JSON.stringify(sent.map(({ target, text }) => [target, text]).sort());
    };
    return { number: line, at, content, read: () => atRow(at, read) };
  };

  let hasNamedTotal = false;
  return {
    *[Symbol.iterator]() {
      // Each record waits for the next, since only the last can be a total.
      let last: SheetRecord | undefined;
      let count = 0;
      for (const record of table.records()) {
        if (last) yield toRow(last);
        last = record;
        count++;
      }
      if (!last) return;
      if (count === 1 || targets.length === 1 || !isTotal(last)) yield toRow(last);
      else if (!hasNamedTotal) {
        hasNamedTotal = true;
        options.note?.(
          `${file}:${last.line}: the last row is a total, and is left out. If it is not, move it up.`,
        );
      }
    },
  };
}

const TOTAL_LABEL =
  /^(?:(?:grand |sub)?totals?|sum|summe|gesamt|totale|totaal|итого|合计|总计|合計)(?![\p{L}\p{N}])/iu;

/** A row such as `Total,,12` or `Total: 12 tickets,`. It has a label, and else only numbers. */
export function isTotal({ cells }: SheetRecord): boolean {
  const isNumberOrFormula = (text: string): boolean => !/\p{L}/u.test(text) || text.startsWith("=");
  const isCount = (text: string): boolean => /^\d+ \p{L}+$/u.test(text);
  const [label, other] = cells
    .map((cell) => cell.trim())
    .filter((text) => !isNumberOrFormula(text) && !isCount(text));
  if (label === undefined || other !== undefined || !TOTAL_LABEL.test(label)) return false;
  const rest = label.replace(TOTAL_LABEL, "").replace(/^[:\s]+/, "");
  return /^\d*$/.test(rest) || isCount(rest);
}

function throwTooManyCells(count: number, { header, delimiter }: SheetTable): never {
  const separator = delimiter === "," ? "a comma, such as a decimal comma," : "the separator";
  return fail(
    "invalid-case",
    `This row has ${count} cells, but the header has ${header.cells.length}.`,
    `Put a cell that holds ${separator} in quotation marks.`,
  );
}
