// Writes a value tree as JSON text.
import { toJson, type Value } from "./value.js";

/**
 * Writes JSON with keys in the author's order. `JSON.stringify` would move keys that look like
 * integers to the front. `step` is one level of indentation; without it the JSON is compact.
 */
export function valueToJsonText(value: Value, step = "", indent = ""): string {
  const inner = indent + step;
  const enclose = (open: string, members: string[], close: string): string => {
    if (step === "" || members.length === 0) return open + members.join(",") + close;
    return `${open}\n${inner}${members.join(`,\n${inner}`)}\n${indent}${close}`;
  };
  if (value.kind === "list") {
    const items = value.items.map((item) => valueToJsonText(item, step, inner));
    return enclose("[", items, "]");
  }
  if (value.kind === "dict") {
    const colon = step === "" ? ":" : ": ";
    const entries = [...value.entries].map(
      ([name, entry]) => JSON.stringify(name) + colon + valueToJsonText(entry.value, step, inner),
    );
    return enclose("{", entries, "}");
  }
  return JSON.stringify(toJson(value));
}
