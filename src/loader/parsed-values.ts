// What the YAML and JSON parsers share in building a document.
import { fail } from "../core/errors.js";
import { excerpt } from "../core/json.js";
import { utf8Length } from "../core/limits.js";
import type { Origin } from "../core/source.js";
import { type Data, data, type Entry, scalarText, type Value } from "../value/value.js";
import type { LoadLimits } from "./load-limits.js";

/** A string that counts against the limits. Its origin also keeps the decoded text. */
export function stringValue(text: string, { span }: Origin, loadLimits: LoadLimits): Data {
  const origin = span && {
    span: { source: span.source, start: span.start, end: span.end, decoded: text },
  };
  loadLimits.addBytes(/[^\0-\x7F]/.test(text) ? utf8Length(text) : text.length, origin);
  return data(text, origin);
}

/** A number, where `source` is its spelling in the file. */
export function numberValue(value: number, source: string, origin: Origin): Data {
  if (!Number.isFinite(value))
    fail(
      "invalid-value",
      `${source} is a number that JSON cannot hold.`,
      "Put it in quotes.",
      origin,
    );
  // A long id would be rounded as a number, so it stays as it was written.
  const isRounded =
    /^-?\d+$/.test(source) && !Number.isSafeInteger(value) && String(value) !== source;
  return data(isRounded ? source : value, origin);
}

/** Adds an entry to a map, and refuses a key that the map already has. */
export function addEntry(entries: Map<string, Entry>, key: Data, value: Value): void {
  const name = scalarText(key);
  if (entries.has(name))
    fail(
      "syntax-error",
      `The key ${excerpt(name)} is given twice.`,
      "Remove or rename one of them.",
      key.origin,
    );
  entries.set(name, { key, value });
}
