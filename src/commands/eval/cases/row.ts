// One row of a file of cases or inputs, in any format.

import { decodeText } from "../../../core/decode-text.js";
import { fail, PromptError } from "../../../core/errors.js";
import type { Json } from "../../../core/json.js";
import type { Limits } from "../../../core/limits.js";
import type { SourceLocation } from "../../../core/source.js";
import { LoadLimits } from "../../../loader/load-limits.js";
import { parseJson } from "../../../loader/parse-json.js";
import type { RequestValues } from "../../../loader/request-values.js";
import { child, isNull, toJson, type Value } from "../../../value/value.js";
import type { Sheet } from "../score/common.js";
import { checkKeys, type RowKind } from "./keys.js";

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

export function parseRow(value: Value, kind: RowKind): Row {
  const keys = value.kind === "dict" ? [...value.entries.keys()] : [];
  checkKeys(keys, kind);
  const input = nonNullChild(value, "input");
  const args = nonNullChild(value, "args");
  if (!input && !args)
    fail(
      "invalid-value",
      "This row has neither input nor args.",
      'Write each row as {"input": ..., "args": {...}}.',
    );
  if (args && args.kind !== "dict")
    fail(
      "invalid-value",
      "The args of this row are not an object.",
      'Write "args": {"name": "value"}.',
    );
  const id = child(value, "id");
  const expect = child(value, "expect");
  return { id: id && toJson(id), input, args, expect: expect && toJson(expect), keys };
}

function nonNullChild(value: Value, key: string): Value | undefined {
  const found = child(value, key);
  return found && isNull(found) ? undefined : found;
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

/** A line of JSON Lines. The loader's reader keeps the order of keys and the digits of long ids. */
export function lineRow(
  number: number,
  bytes: Buffer,
  { file, kind, limits }: { file: string; kind: RowKind; limits: Limits },
): FileRow {
  const at = { file, line: number, column: 1 };
  return {
    number,
    at,
    content: () => bytes.toString().trim(),
    read: () =>
      atRow(at, () =>
        parseRow(parseJson({ text: decodeText(bytes, "This row") }, new LoadLimits(limits)), kind),
      ),
  };
}
