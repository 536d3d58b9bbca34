// Finds the name that a misspelt one was meant to be, for the "Did you mean" of an error.
import { distance } from "fastest-levenshtein";

const LONGEST_NAME = 200;

/** The candidate that `name` is most likely a misspelling of. */
export function nearestName(
  name: string,
  candidates: Iterable<string>,
  maxTypos = Math.ceil(name.length / 3),
): string | undefined {
  if (name.length > LONGEST_NAME) return undefined;

  const typed = name.toLowerCase();
  let best: string | undefined;
  // The half makes the limit inclusive, while a tie keeps the first candidate.
  let fewestTypos = maxTypos + 0.5;
  for (const candidate of candidates) {
    const known = candidate.toLowerCase();
    if (Math.abs(known.length - typed.length) > fewestTypos) continue;
    const edits = distance(typed, known);
    // Two swapped letters are one typo, although they are two edits.
    const isSwap = edits === 2 && [...known].sort().join() === [...typed].sort().join();
    const typos = isSwap ? 1 : edits;
    if (typos < fewestTypos) {
      best = candidate;
      fewestTypos = typos;
    }
  }
  return best;
}

/** The fix for an unknown name: the nearest one, or else the choices. */
export function suggestName(name: string, candidates: Iterable<string>): string {
  const names = [...candidates];
  const match = nearestName(name, names);
  if (match !== undefined) return `Did you mean "${match}"?`;
  if (names.length === 0) return "There is none to choose from.";
  return `Use one of: ${names.slice(0, 20).join(", ")}${names.length > 20 ? ", ..." : "."}`;
}
