// Says which files a search for prompts skipped, and why.
import { groupBy } from "./collections.js";
import type { Skipped } from "./find-files.js";
import { printableLine } from "./printable.js";

const MAX_NAMES_SHOWN = 8;

/** One sentence for each reason, with the first few names. */
export function describeSkipped(skipped: readonly Skipped[]): string[] {
  const byReason = groupBy(skipped, ({ reason }) => reason);
  return [...byReason].map(([reason, group]) => {
    const files = [...new Set(group.map(({ file }) => file))].sort();
    const shown = files.slice(0, MAX_NAMES_SHOWN);
    const rest = files.length > shown.length ? ` and ${files.length - shown.length} more` : "";
    return printableLine(`Skipped (${reason}): ${shown.join(", ")}${rest}.`);
  });
}
