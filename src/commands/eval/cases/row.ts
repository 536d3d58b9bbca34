// One row of a file of cases or inputs, in any format.

import { decodeText } from "../../../core/decode-text.js";
import { fail, PromptError } from "../../../core/errors.js";
import type { Json } from "../../../core/json.js";
import type { Limits } from "../../../core/limits.js";
import type { SourceLocation } from "../../../core/source.js";
import { Budget } from "../../../loader/load-limits.js";
import { parseJson } from "../../../loader/parse-json.js";
import { child, isNull, toJson, type Value } from "../../../value/value.js";
import type { Sheet } from "../score/kinds.js";
import type { RequestValues } from "./case.js";
import { misspeltKey, ROW_KEYS } from "./keys.js";

export interface Row extends RequestValues {
  readonly id?: Json;
  readonly expect?: Json;
  readonly sheet?: Sheet;
  readonly emptyCells?: number;
  /** All of its keys, where it was written as an object. */
  readonly keys: readonly string[];
}

/** A row that has been found but not read, so that one with a fault fails alone. */
export interface FileRow {
  /** Its line or, in a JSON or YAML list, its place. Both count from 1. */
  readonly number: number;
  readonly at: SourceLocation;
  /** Changes when the row does. */
  content(): string;
  read(): Row;
}

export function parseRow(value: Value): Row {
  const keys = value.kind === "dict" ? [...value.entries.keys()] : [];
  const slip = misspeltKey(keys, ROW_KEYS);
  if (slip)
    fail("unknown-key", `"${slip.key}" is not a key of a row.`, `Did you mean "${slip.meant}"?`);
  const [input, args] = ROW_KEYS.map((key) => child(value, key)).map((one) =>
    one && isNull(one) ? undefined : one,
  );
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
  const [id, expect] = ["id", "expect"]
    .map((key) => child(value, key))
    .map((one) => one && toJson(one));
  return { id, input, args, expect, keys };
}

/** Runs `read`, and puts any error at the row. */
export function atRow(at: SourceLocation, read: () => Row): Row {
  try {
    return read();
  } catch (error) {
    if (!(error instanceof PromptError)) throw error;
    throw error.movedTo({ ...at, column: error.at?.column ?? at.column });
  }
}

/** A line of JSON Lines. The loader's reader keeps the order of keys and the digits of long ids. */
export function lineRow(number: number, bytes: Buffer, file: string, limits: Limits): FileRow {
  const at = { file, line: number, column: 1 };
  return {
    number,
    at,
    content: () => bytes.toString().trim(),
    read: () =>
      atRow(at, () =>
        parseRow(parseJson({ text: decodeText(bytes, "This row") }, new Budget(limits))),
      ),
  };
}
