// Keeps data as data when it is written to a file of cases.
import { isDataDirective } from "../../../../loader/directives.js";
import { dictOf, list, type Value } from "../../../../value/value.js";

export const asVerbatim = (value: Value): Value => dictOf([["$verbatim", value]]);

/** A reply such as `{"$include": "notes.txt"}` would otherwise be read back as that file's text. */
export function escapeDirectives(value: Value): Value {
  if (value.kind === "list") return list(value.items.map(escapeDirectives));
  if (value.kind !== "dict") return value;
  if (isDataDirective(value)) return asVerbatim(value);
  return dictOf([...value.entries].map(([name, entry]) => [name, escapeDirectives(entry.value)]));
}
