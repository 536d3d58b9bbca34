// Catches a misspelt key of a case. Other keys, such as notes, are left alone.
import { nearest } from "../../core/suggest.js";
import { caseError, type WrittenCase } from "../rows.js";

const KEYS = ["input", "args", "expect"];

/** What other tools and habits call them. */
const OTHER_NAMES = new Map([
  ["expected", "expect"],
  ["output", "expect"],
  ["vars", "args"],
  ["arguments", "args"],
]);

export function checkKeys(keys: readonly string[], one: Pick<WrittenCase, "id" | "at">): void {
  const lacking = KEYS.filter((key) => !keys.includes(key));
  for (const key of keys.filter((name) => !KEYS.includes(name) && name !== "id")) {
    const meant = OTHER_NAMES.get(key) ?? nearest(key, lacking, 1);
    if (meant && lacking.includes(meant))
      throw caseError(one, `"${key}" is not a key of a case.`, `Did you mean "${meant}"?`);
  }
}
