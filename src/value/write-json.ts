// A value tree as JSON text.
import { toJson, type Value } from "./value.js";

/**
 * JSON in the author's key order, which `JSON.stringify` would change for keys that look like
 * integers.
 */
export function writeJson(value: Value, step = "", indent = ""): string {
  const inner = indent + step;
  const wrap = (open: string, members: string[], close: string): string =>
    step === "" || members.length === 0
      ? open + members.join(",") + close
      : `${open}\n${inner}${members.join(`,\n${inner}`)}\n${indent}${close}`;
  if (value.kind === "list")
    return wrap(
      "[",
      value.items.map((item) => writeJson(item, step, inner)),
      "]",
    );
  if (value.kind !== "dict") return JSON.stringify(toJson(value));
  const members = [...value.entries].map(
    ([name, entry]) =>
      `${JSON.stringify(name)}:${step && " "}${writeJson(entry.value, step, inner)}`,
  );
  return wrap("{", members, "}");
}
