// The rows of a CSV or TSV file.
import { fail, PromptError } from "../../../core/errors.js";
import type { Source } from "../../../core/source.js";
import type { Draft } from "../../../render/draft.js";
import { data, dictOf, type Value } from "../../../value/value.js";
import { type ColumnOptions, Columns, type ColumnTarget } from "./columns.js";
import { readTable, type SheetTable } from "./csv.js";
import { atRow, type FileRow, parseRow, type Row } from "./row.js";

interface SheetOptions extends ColumnOptions {
  readonly draft: Draft;
  note?(message: string): void;
}

interface Cell {
  readonly target: ColumnTarget;
  readonly text: string;
}

const isEmpty = ({ text }: Cell): boolean => text.trim() === "";

/** The part of a case that a cell belongs to: `id`, `input`, `args` or `expect`. */
const partOf = ({ target }: Cell): string | undefined => target[0];

const quoteAll = (names: readonly string[]): string => names.map((name) => `"${name}"`).join(", ");

export function sheetRows(source: Source, options: SheetOptions): FileRow[] {
  const { file } = source;
  const columns = new Columns(options.draft, options);
  const table = readTable(source, (cell) => columns.isKnownName(cell));
  if (!table) return [];
  const targets = readHeader(table, columns, source, options);
  return table.records.map(({ line, cells }) => {
    const at = { file, line, column: 1 };
    const used = targets.flatMap((some, index) =>
      some.map((target): Cell => ({ target, text: cells[index] ?? "" })),
    );
    const read = (): Row => {
      if (cells.slice(targets.length).some((cell) => cell.trim() !== ""))
        throwTooManyCells(cells.length, table);
      // An empty cell gives no value, except for an argument that has no default.
      const given = used.filter(
        (cell) => !isEmpty(cell) || (partOf(cell) === "args" && !columns.hasDefault(cell.target)),
      );
      if (!given.some((cell) => partOf(cell) === "input" || partOf(cell) === "args"))
        fail("invalid-value", "This row has no input.", "Fill it in, or remove the row.");
      const emptyCells = used.filter((cell) => partOf(cell) === "expect" && isEmpty(cell)).length;
      const row = parseRow(nestCells(given, 0), options.kind);
      return { ...row, sheet: { delimiter: table.delimiter }, emptyCells };
    };
    // Batch results store a hash of this text, so its form must not change.
    const content = (): string => {
      const sent = used.filter((cell) => partOf(cell) !== "expect");
      return JSON.stringify(sent.map(({ target, text }) => [target, text]).sort());
    };
    return { number: line, at, content, read: () => atRow(at, read) };
  });
}

/** Each column's targets. Throws, at the header's line, if a needed column is missing. */
function readHeader(
  table: SheetTable,
  columns: Columns,
  { file }: Source,
  { kind, note }: SheetOptions,
): ColumnTarget[][] {
  const names = table.header.cells.map((cell) => cell.trim());
  try {
    const targets = columns.targetsOf(names);
    const idField = columns.idFieldOf(targets);
    if (idField) {
      const { index, target } = idField;
      // An expected value may repeat, and then cannot name its case as well.
      const ids = new Set(table.records.map(({ cells }) => cells[index]?.trim()).filter(Boolean));
      targets[index] = ids.size === table.records.length ? [["id"], target] : [target];
      note?.(
        `${file}: the column "${names[index]}" is scored as ${target.join(".")}. If it only names the cases, add \`columns\` id=${names[index]}.`,
      );
    }
    const parts = new Set(targets.flat().map(([part]) => part));
    const unused = names.filter((name, index) => name !== "" && targets[index]?.length === 0);
    const refuse = (what: string, target: string, column = "NAME"): never =>
      fail(
        "invalid-case",
        `No column holds ${what}; the columns are ${quoteAll(names)}.`,
        `Call one "${target}", or name it with \`columns\` "${target}=${column}".`,
      );
    if (!parts.has("input") && !parts.has("args")) refuse("the input", "input", unused[0]);
    if (!parts.has("expect") && kind === "case")
      refuse(
        "what is expected",
        ["expect", ...columns.fields.slice(0, 1)].join("."),
        unused.at(-1),
      );
    if (table.linesAbove > 0)
      note?.(`${file}: the header is on line ${table.header.line}; what is above it is unused.`);
    if (unused.length > 0) note?.(`${file}: unused columns: ${quoteAll(unused)}.`);
    return targets;
  } catch (error) {
    throw error instanceof PromptError
      ? error.withLocation({ file, line: table.header.line, column: 1 })
      : error;
  }
}

function throwTooManyCells(count: number, { header, delimiter }: SheetTable): never {
  const separator = delimiter === "," ? "a comma, such as a decimal comma," : "the separator";
  return fail(
    "invalid-case",
    `This row has ${count} cells, but the header has ${header.cells.length}.`,
    `Put a cell that holds ${separator} in quotation marks.`,
  );
}

/** The cells as nested maps, by the steps of their targets from `depth` on. */
function nestCells(cells: readonly Cell[], depth: number): Value {
  const [first] = cells;
  if (first && first.target.length === depth) return data(first.text);
  const names = new Set(cells.map(({ target }) => target[depth] ?? ""));
  const below = (name: string): Cell[] => cells.filter(({ target }) => target[depth] === name);
  return dictOf([...names].map((name) => [name, nestCells(below(name), depth + 1)]));
}
