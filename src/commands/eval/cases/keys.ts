// Catches a misspelt key of a case or of a batch's row. Other keys, such as notes, are left alone.
import { nearest } from "../../../core/suggest.js";
import { caseError, type ParsedCase } from "./case.js";

export const ROW_KEYS = ["input", "args"];
const CASE_KEYS = [...ROW_KEYS, "expect"];

/** What other tools and habits call them. */
const OTHER_NAMES = new Map([
  ["expected", "expect"],
  ["output", "expect"],
  ["vars", "args"],
  ["arguments", "args"],
]);

/** The first of `keys` that seems to stand for a known key which is absent. */
export function misspeltKey(
  keys: readonly string[],
  known: readonly string[],
): { key: string; meant: string } | undefined {
  const absent = known.filter((key) => !keys.includes(key));
  for (const key of keys.filter((name) => !known.includes(name))) {
    const meant = OTHER_NAMES.get(key) ?? nearest(key, absent, 1);
    if (meant && absent.includes(meant)) return { key, meant };
  }
  return undefined;
}

export function checkKeys(keys: readonly string[], one: Pick<ParsedCase, "id" | "at">): void {
  const slip = misspeltKey(keys, CASE_KEYS);
  if (slip)
    throw caseError(one, `"${slip.key}" is not a key of a case.`, `Did you mean "${slip.meant}"?`);
}
