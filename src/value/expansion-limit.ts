// Limits how much repeated placeholders can expand a value.
import { type Limits, limitError } from "../core/limits.js";
import { memoizeByIdentity } from "../core/memo.js";
import type { Filler } from "./fill-placeholders.js";
import { isScalar, scalarText, type Value } from "./value.js";

/**
 * A value's approximate size as text. It is cached because one value is measured at each repeat.
 */
const sizeOf: (value: Value) => number = memoizeByIdentity((value: Value): number => {
  if (isScalar(value)) return scalarText(value).length + 1;
  if (value.kind === "list") return value.items.reduce((sum, item) => sum + sizeOf(item), 1);
  const entries = value.kind === "dict" ? [...value.entries] : [];
  return entries.reduce((sum, [name, entry]) => sum + name.length + sizeOf(entry.value), 1);
});

/**
 * Wraps a filler so that each repeat of a placeholder counts against `expandedBytes`. Like a YAML
 * alias, a repeated placeholder lets a small file expand to a huge text.
 */
export function withExpansionLimit(filler: Filler, limits: Limits): Filler {
  const seen = new Set<string>();
  let spent = 0;
  return {
    ...filler,
    placeholder(part, isWhole) {
      const found = filler.placeholder(part, isWhole);
      if (found && seen.has(part.name)) spent += sizeOf(found);
      if (spent > limits.expandedBytes)
        throw limitError(
          "expandedBytes",
          limits,
          `The text, with each ${part.text} filled in,`,
          part.origin,
        );
      seen.add(part.name);
      return found;
    },
  };
}
