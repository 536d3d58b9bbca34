// Reads a map of `$if`, `$then` and `$else` from a prompt file.
import { fail } from "../core/errors.js";
import type { Origin } from "../core/source.js";
import { nearestName } from "../core/suggest.js";
import { conditional, readTests } from "../value/conditions.js";
import { child, type Dict, isNull, type Value } from "../value/value.js";

export const CONDITION_KEYS = ["$if", "$then", "$else"];

function checkKeys({ entries }: Dict): void {
  const stray = [...entries].find(([name]) => !CONDITION_KEYS.includes(name));
  const missingKeys = CONDITION_KEYS.filter((name) => !entries.has(name));
  const meant = stray && nearestName(stray[0], missingKeys, 2);
  if (stray && (meant || entries.has("$if")))
    fail(
      "unknown-key",
      `"${stray[0]}" is not a key of a condition.`,
      meant ? `Did you mean "${meant}"?` : "Move it under $then or $else.",
      stray[1].key.origin,
    );
  const branchKey = ["$then", "$else"].find((name) => entries.has(name));
  if (branchKey && !entries.has("$if"))
    fail(
      "invalid-value",
      `${branchKey} has no $if beside it.`,
      "Add $if with an argument's name to the same map. If this is data, put it under $verbatim.",
      entries.get(branchKey)?.key.origin,
    );
}

/** `convert` expands one branch. A branch that is null counts as missing. */
export function readConditional(
  map: Dict,
  origin: Origin,
  convert: (branch: Value) => Value,
): Value {
  checkKeys(map);
  const tests = readTests(child(map, "$if") as Value);
  const [whenTrue, whenFalse] = ["$then", "$else"].map((key) => {
    const branch = child(map, key);
    return branch && !isNull(branch) ? convert(branch) : undefined;
  });
  if (!whenTrue && !whenFalse)
    fail("invalid-value", "$if has no value to choose.", "Add $then, $else or both beside it.");
  return conditional(tests, whenTrue, whenFalse, origin);
}
