// Gives each column of a sheet its part in a case, and explains a header that lacks one.
import { fail, PromptError } from "../../../core/errors.js";
import { commonExpectOf } from "./case.js";
import { type Columns, type ColumnTarget, isRequestPart } from "./columns.js";
import type { SheetTable } from "./csv.js";
import { expectMapping, inputMapping, looksLikeCase, type UnusedColumn } from "./hints.js";
import { quoteAll } from "./object-rows.js";
import type { RowFileOptions } from "./row.js";

/** A hint is chosen by this many first rows. */
const ROWS_EXAMINED = 200;

/** Each column's targets. Throws, at the header's line, if a needed column is missing. */
export function readHeader(
  table: SheetTable,
  columns: Columns,
  file: string,
  options: RowFileOptions,
): ColumnTarget[][] {
  const { kind, draft, note } = options;
  const names = table.header.cells.map((cell) => cell.trim());
  try {
    if (!options.header && !names.some((name) => columns.isKnownName(name)))
      refuseMissingHeader(withValuesOf(table, names), columns);
    const targets = columns.targetsOf(names);
    const idField = columns.idFieldOf(targets);
    if (idField) {
      const { index, target } = idField;
      // An expected value may repeat, and then cannot name its case as well.
      targets[index] = isUnique(table, index) ? [["id"], target] : [target];
      note?.(
        `${file}: the column "${names[index]}" is scored as ${target.join(".")}. If it only names the cases, add \`columns\` id=${names[index]}.`,
      );
    }

    const parts = targets.flat().map(([part]) => part);
    const unused = names.filter((name, index) => name !== "" && targets[index]?.length === 0);
    const refuse = (what: string, target: string, mapping = `${target}=NAME`): never =>
      fail(
        "invalid-case",
        `No column holds ${what}; the columns are ${quoteAll(names)}.`,
        `Call one "${mapping.replace(/=.*/s, "")}", or name it with \`columns\` "${mapping}".`,
      );
    if (!parts.some(isRequestPart))
      refuse("the input", "input", inputMapping(withValuesOf(table, unused)));
    if (kind === "case" && !parts.includes("expect") && !commonExpectOf(draft)) {
      const shapes = columns.expectedShapes;
      const [target = "expect"] = shapes.keys();
      refuse("what is expected", target, expectMapping(withValuesOf(table, unused), shapes));
    }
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

function refuseMissingHeader(firstRow: readonly UnusedColumn[], columns: Columns): void {
  const { expectedShapes } = columns;
  if (!looksLikeCase(firstRow, expectedShapes)) return;
  // A hint is a pair of a target and a column's name, and here the name is the column's place.
  const numbered = firstRow.map(({ name, values }, index) => ({
    name: String(index),
    values: [name, ...values],
  }));
  const hints = [inputMapping(numbered), expectMapping(numbered, expectedShapes)];
  const names = numbered.map(
    ({ name }) => hints.find((hint) => hint?.endsWith(`=${name}`))?.replace(/=\d+$/, "") ?? "NAME",
  );
  fail(
    "invalid-case",
    "The sheet seems to have no header: its first row holds values, and no column's name.",
    `Add a first row that names the columns, or name them in order with \`header: ${names.join(",")}\`.`,
  );
}

/** The columns of these names, with their first values. */
function withValuesOf(table: SheetTable, names: readonly string[]): UnusedColumn[] {
  const rows: (readonly string[])[] = [];
  for (const { cells } of table.records()) if (rows.push(cells) === ROWS_EXAMINED) break;
  return table.header.cells.flatMap((cell, index) => {
    const name = cell.trim();
    const values = rows.map((cells) => cells[index]?.trim() ?? "").filter(Boolean);
    return names.includes(name) ? { name, values } : [];
  });
}

/** Whether every row has a value of its own in a column. */
function isUnique(table: SheetTable, index: number): boolean {
  const seen = new Set([""]);
  for (const { cells } of table.records()) {
    const value = cells[index]?.trim() ?? "";
    if (seen.has(value)) return false;
    seen.add(value);
  }
  return true;
}
