// One row of a file of cases or inputs, in any format.

import { fail, PromptError } from "../../../core/errors.js";
import type { Json } from "../../../core/json.js";
import type { SourceLocation } from "../../../core/source.js";
import type { Disk } from "../../../loader/disk/disk.js";
import { LinkedFiles } from "../../../loader/linked-files.js";
import {
  type DataReader,
  type RequestValues,
  readRequestValues,
} from "../../../loader/request-values.js";
import { SlotReader } from "../../../loader/slot-reader.js";
import { requireAnsweredTools } from "../../../project/tool-results.js";
import type { Draft } from "../../../render/draft.js";
import { child, data, dictOf, isNull, toJson, type Value } from "../../../value/value.js";
import { readLabel } from "../judge/label.js";
import type { Sheet } from "../score/common.js";
import type { ColumnOptions, ColumnTarget } from "./columns.js";
import type { TableOptions } from "./csv.js";

/** How a user says that a file is laid out, where the file does not tell. */
export interface LayoutOptions extends Pick<ColumnOptions, "columns">, TableOptions {
  /** The key path of the list, in a JSON or YAML file that has several. */
  readonly listKey?: string;
}

export interface RowFileOptions extends LayoutOptions, ColumnOptions {
  readonly disk: Disk;
  readonly draft: Draft;
  /** The folder that a case's paths may not leave. The default is as for a prompt file. */
  readonly root?: string;
  /** Whether every row must be a label of a judge. Otherwise only those that look like one are. */
  readonly onlyLabels?: boolean;
}

export interface Row extends RequestValues {
  readonly id?: Json;
  readonly expect?: Json;
  readonly sheet?: Sheet;
  readonly emptyCells?: number;
  /** All of its keys, where it was written as an object. */
  readonly keys: readonly string[];
}

/** A row that has been found but not yet parsed, so that an invalid row fails alone. */
export interface FileRow {
  /** Its line or, in a JSON or YAML list, its place. Both count from 1. */
  readonly number: number;
  readonly at: SourceLocation;
  /** The row's text, which a batch hashes to notice that the row has changed. */
  content(): string;
  read(): Row;
}

/** Reads a map that has only the keys of a case, or of a batch's row. */
export type RowParser = (parts: Value) => Row;

/** The parser for the rows of the file at `path`, to which their own paths are relative. */
export function rowParser(path: string, options: RowFileOptions): RowParser {
  const { draft, kind } = options;
  // A batch's rows may come from anyone, so they never name a file.
  if (kind === "row")
    return (parts) =>
      toRow(parts, { input: nonNullChild(parts, "input"), args: nonNullChild(parts, "args") });

  const { settings } = draft;
  const newReader = dataReaders(path, options);
  return (parts) => {
    const file = newReader();
    const values = readRequestValues(parts, file, settings);
    requireAnsweredTools(draft, values.toolResults);
    const expect = child(parts, "expect");
    return { ...toRow(parts, values), expect: expect && toJson(file.data(expect)) };
  };
}

/** The parser for labels, each of which it reads as a case of the judge's prompt. */
export function labelParser(path: string, options: RowFileOptions): RowParser {
  const { settings } = options.draft;
  const newReader = dataReaders(path, options);
  return (label) => {
    const readValues = (): RequestValues => readRequestValues(label, newReader(), settings);
    const { input, expect } = readLabel(label, readValues, settings.limits);
    return { ...toRow(label, { input }), expect };
  };
}

/** Each row has its own reader, so that the limit on included text holds for one row. */
function dataReaders(path: string, { disk, draft, root }: RowFileOptions): () => DataReader {
  const { settings } = draft;
  const document = { root: data(null), source: { text: "" }, path, bytes: 0 };
  const files = new LinkedFiles(document, { disk, root, limits: settings.limits });
  return () => new SlotReader(settings, files).dataReader(document);
}

function toRow(parts: Value, values: RequestValues): Row {
  if (values.args && values.args.kind !== "dict")
    fail(
      "invalid-value",
      "The args of this row are not an object.",
      'Write "args": {"name": "value"}.',
    );
  const id = child(parts, "id");
  const keys = parts.kind === "dict" ? [...parts.entries.keys()] : [];
  return { ...values, id: id && toJson(id), keys };
}

export function nonNullChild(value: Value, key: string): Value | undefined {
  const found = child(value, key);
  return found && isNull(found) ? undefined : found;
}

/** A value, and the part of a case that it is. */
export interface PlacedValue {
  readonly target: ColumnTarget;
  readonly value: Value;
}

/** The values as nested maps, by the steps of their targets from `depth` on. */
export function nestValues(placed: readonly PlacedValue[], depth = 0): Value {
  const [first] = placed;
  if (first && first.target.length === depth) return first.value;
  const names = new Set(placed.map(({ target }) => target[depth] ?? ""));
  const below = (name: string): PlacedValue[] =>
    placed.filter(({ target }) => target[depth] === name);
  return dictOf([...names].map((name) => [name, nestValues(below(name), depth + 1)]));
}

/** Runs `read`, and gives any error the row's location. */
export function atRow(at: SourceLocation, read: () => Row): Row {
  try {
    return read();
  } catch (error) {
    if (!(error instanceof PromptError)) throw error;
    throw error.withLocation({ ...at, column: error.at?.column ?? at.column });
  }
}
