// Finds keys such as `$type` and `.agent` inside a custom slot. They show that the slot is really
// a misspelt `output`, or one of several prompts in the file.
import { fail } from "../core/errors.js";
import type { Value } from "../value/value.js";

const SHAPE_KEY = /^[$.](?:type|desc)$/;
const BLOCK_KEY = /^\.(?:agent|execution|request|turn)$/;

/** `$type` or `$desc`, in either spelling. */
export const isShapeKey = (name: string): boolean => SHAPE_KEY.test(name);

/** Whether only a shape or a whole prompt may have this key. */
export const isReservedKey = (name: string): boolean => isShapeKey(name) || BLOCK_KEY.test(name);

/** The first reserved key at any depth, outside `$verbatim`. */
export function findMisplacedKey(node: Value): string | undefined {
  if (node.kind === "list") return node.items.map(findMisplacedKey).find(Boolean);
  if (node.kind !== "dict") return undefined;
  for (const [name, { value }] of node.entries) {
    if (name === "$verbatim") continue;
    const found = isReservedKey(name) ? name : findMisplacedKey(value);
    if (found) return found;
  }
  return undefined;
}

/** Throws if the value of the custom slot `slot` has a reserved key. */
export function refuseMisplacedKey(
  slot: string,
  node: Value,
  promptKeyPath: string | undefined,
): void {
  const key = findMisplacedKey(node);
  if (!key) return;
  if (isShapeKey(key))
    fail(
      "unknown-key",
      `The slot "${slot}" holds ${key}, as only an output does.`,
      'Did you mean "output"? If this is one of several prompts in the file, choose it with `promptKeyPath`.',
    );
  const steps = [slot, ...(pathToMapWith(key, node) ?? [])];
  const path = (promptKeyPath ? [promptKeyPath, ...steps] : steps).join(".");
  fail(
    "key-path-not-found",
    `"${path}" holds a prompt of its own, so this file has several.`,
    `Use \`promptKeyPath: ${path}\` to choose one.`,
  );
}

/** The keys that lead to the first map that has `key`. */
function pathToMapWith(key: string, node: Value): string[] | undefined {
  if (node.kind !== "dict") return undefined;
  if (node.entries.has(key)) return [];
  for (const [name, { value }] of node.entries) {
    const steps = pathToMapWith(key, value);
    if (steps) return [name, ...steps];
  }
  return undefined;
}
