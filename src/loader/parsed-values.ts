// What the YAML and JSON parsers share in building a document.
import { fail } from "../core/errors.js";
import { excerpt } from "../core/json.js";
import { utf8Length } from "../core/limits.js";
import type { Origin } from "../core/source.js";
import { type Data, data, type Entry, type Value, written } from "../value/value.js";
import type { Budget } from "./load-limits.js";

export function stringValue(text: string, { span }: Origin, budget: Budget): Data {
  const origin = span && {
    span: { source: span.source, start: span.start, end: span.end, decoded: text },
  };
  budget.spend(/[^\0-\x7F]/.test(text) ? utf8Length(text) : text.length, origin);
  return data(text, origin);
}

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

export function addEntry(entries: Map<string, Entry>, key: Data, value: Value): void {
  const name = written(key);
  if (entries.has(name))
    fail(
      "syntax-error",
      `The key ${excerpt(name)} is given twice.`,
      "Remove or rename one of them.",
      key.origin,
    );
  entries.set(name, { key, value });
}
