import { createHash } from "node:crypto";
import { fail, PromptError } from "../../core/errors.js";
import type { Limits } from "../../core/limits.js";
import { nearest } from "../../core/suggest.js";
import { Budget } from "../../files/budget.js";
import { parseJson } from "../../files/parse-json.js";
import { decodeText } from "../../io/read.js";
import { child, isNull, type Value } from "../../value/value.js";
import type { FileLine } from "../batch/lines.js";

export interface Row {
  readonly id?: Value;
  readonly input?: Value;
  readonly args?: Value;
}

const KEYS = ["input", "args"];

export const shortHash = (text: string): string => createHash("sha256").update(text).digest("hex").slice(0, 8);

/** Tells on resuming whether a row is still the one that was run. */
export const fingerprintOf = ({ bytes }: FileLine): string => shortHash(bytes.toString().trim());

/** The loader's JSON reader keeps the order of keys and the digits of long ids, which `JSON.parse` would not. */
export function readRow({ number, bytes }: FileLine, file: string, limits: Limits): Row {
  try {
    const row = parseJson({ text: decodeText(bytes, "This row") }, new Budget(limits));
    const keys = row.kind === "dict" ? [...row.entries.keys()] : [];
    const misspelt = keys.find(
      (key) =>
        !KEYS.includes(key) &&
        nearest(
          key,
          KEYS.filter((known) => !keys.includes(known)),
          1,
        ),
    );
    if (misspelt)
      fail("unknown-key", `"${misspelt}" is not a key of a row.`, `Did you mean "${nearest(misspelt, KEYS, 1)}"?`);
    const [input, args] = KEYS.map((key) => child(row, key)).map((value) =>
      value && isNull(value) ? undefined : value,
    );
    if (!input && !args)
      fail(
        "invalid-value",
        "This row has neither input nor args.",
        'Write each line as {"input": ..., "args": {...}}.',
      );
    if (args && args.kind !== "dict")
      fail("invalid-value", "The args of this row are not an object.", 'Write "args": {"name": "value"}.');
    return { id: child(row, "id"), input, args };
  } catch (error) {
    if (!(error instanceof PromptError)) throw error;
    throw error.movedTo({ file, line: number, column: error.at?.column ?? 1 });
  }
}
