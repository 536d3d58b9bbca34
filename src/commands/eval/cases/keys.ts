// The keys of a case and of a batch's row. Other keys, such as notes, are allowed unless misspelt.
import { fail } from "../../../core/errors.js";
import { nearestName } from "../../../core/suggest.js";
import { REQUEST_KEYS } from "../../../loader/request-values.js";
import { caseError } from "./case.js";

/** A row of a batch has only an id, an input and arguments. */
export type RowKind = "case" | "row";

export const KNOWN_KEYS: Readonly<Record<RowKind, readonly string[]>> = {
  case: ["id", ...REQUEST_KEYS, "expect"],
  row: ["id", "input", "args"],
};

/** What other tools call these keys. */
const SYNONYMS = new Map([
  ["expected", "expect"],
  ["output", "expect"],
  ["vars", "args"],
  ["arguments", "args"],
]);

/**
 * Returns the keys that are not known. Throws if one seems to stand for a known key that is absent,
 * as `inptu` does for `input`. A case from code has no line in a file, so its error names its `id`.
 */
export function checkKeys(keys: readonly string[], kind: RowKind, id?: string | number): string[] {
  const known = KNOWN_KEYS[kind];
  const unknown = keys.filter((key) => !known.includes(key));
  // Many short names, such as `idx`, are one letter away from `id`.
  const absent = known.filter((key) => key !== "id" && !keys.includes(key));
  for (const key of unknown) {
    const meant = SYNONYMS.get(key) ?? nearestName(key, absent, 1);
    if (!meant || !absent.includes(meant)) continue;
    const problem = `"${key}" is not a key of a ${kind}.`;
    const fix = `Did you mean "${meant}"?`;
    if (id !== undefined) throw caseError({ id }, problem, fix);
    fail(
      kind === "case" ? "invalid-case" : "unknown-key",
      problem,
      `${fix} Rename it, or add \`columns\` "${meant}=${key}".`,
    );
  }
  return unknown;
}
