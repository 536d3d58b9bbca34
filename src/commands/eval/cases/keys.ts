// Catches a misspelt key of a case or of a batch's row. Other keys, such as notes, are allowed.
import { fail } from "../../../core/errors.js";
import { nearestName } from "../../../core/suggest.js";
import { caseError } from "./case.js";

/** A row of a batch has no `expect`. */
export type RowKind = "case" | "row";

const KNOWN_KEYS: Readonly<Record<RowKind, readonly string[]>> = {
  case: ["input", "args", "expect"],
  row: ["input", "args"],
};

/** What other tools call these keys. */
const SYNONYMS = new Map([
  ["expected", "expect"],
  ["output", "expect"],
  ["vars", "args"],
  ["arguments", "args"],
]);

/**
 * Throws if a key seems to stand for a known key that is absent, as `inptu` does for `input`.
 * A case from code has no line in a file, so its error names its `id`.
 */
export function checkKeys(keys: readonly string[], kind: RowKind, id?: string | number): void {
  const known = KNOWN_KEYS[kind];
  const absent = known.filter((key) => !keys.includes(key));
  for (const key of keys.filter((name) => !known.includes(name))) {
    const meant = SYNONYMS.get(key) ?? nearestName(key, absent, 1);
    if (!meant || !absent.includes(meant)) continue;
    const problem = `"${key}" is not a key of a ${kind}.`;
    const fix = `Did you mean "${meant}"?`;
    if (id !== undefined) throw caseError({ id }, problem, fix);
    fail(kind === "case" ? "invalid-case" : "unknown-key", problem, fix);
  }
}
