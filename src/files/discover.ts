// Tells prompts from the other YAML and JSON in a repository, and finds each prompt of a file that has several.
import { nearest } from "../core/suggest.js";
import { child, stringOf, type Value } from "../text/value.js";
import { EXECUTION_BLOCKS, strayKeyIn } from "./entries.js";

export const BLOCKS = [".agent", ...EXECUTION_BLOCKS, ".alias", ".samples", ".extends", "$ensure_all_keys"];
export const WORDED_SLOTS = ["system", "developer", "instruct", "prompt", "chat_history", "chatHistory"];
/** Other tools use these names too, so one alone says little. */
export const COMMON_SLOTS = ["role", "info", "input", "output", "examples"];
export const OTHER_TOOLS = [
  "openapi",
  "swagger",
  "asyncapi",
  "apiVersion",
  "jobs",
  "services",
  "dependencies",
  "devDependencies",
  "compilerOptions",
  "lockfileVersion",
];

function keysOf(node: Value): string[] {
  return node.kind === "dict" ? [...node.entries.keys()] : [];
}

function hasBlocks(node: Value): boolean {
  return keysOf(node).some(
    (key) => BLOCKS.includes(key) || (key.startsWith(".") && key.length > 5 && nearest(key, BLOCKS, 2) !== undefined),
  );
}

export function isPromptLike(node: Value): boolean {
  const keys = keysOf(node);
  const schema = stringOf(child(node, "$schema"));
  if (hasBlocks(node) || schema?.includes("prompt.schema.json")) return true;
  if (schema !== undefined || keys.some((key) => OTHER_TOOLS.includes(key))) return false;
  const slots = keys.map((key) => key.replace(/^\$/, ""));
  const common = slots.filter((slot) => COMMON_SLOTS.includes(slot));
  const output = child(node, "output") ?? child(node, "$output");
  const hasShape = output !== undefined && /type|desc/.test(strayKeyIn(output) ?? "");
  return (
    hasShape ||
    slots.some((slot) => WORDED_SLOTS.includes(slot) || nearest(slot, ["instruct"], 1)) ||
    (common.length > 0 && (common.length > 1 ? keys.length <= 2 * common.length : keys.length === 1))
  );
}

/** The key path of each prompt in a file: `undefined` for the file itself, and nothing for a file without prompts. */
export function promptKeyPaths(root: Value, prefix?: string, depth = 0): (string | undefined)[] {
  if (root.kind !== "dict" || depth > 4 || keysOf(root).some((key) => OTHER_TOOLS.includes(key))) return [];
  const groups = [...root.entries].filter(([key]) => !/^[$.]/.test(key));
  // A prompt in a group may be named like a slot, as in `system: { .agent: ... }`.
  const holdsPrompts = !hasBlocks(root) && groups.some(([, { value }]) => hasBlocks(value));
  if (
    !holdsPrompts &&
    isPromptLike(root) &&
    (depth === 0 || hasBlocks(root) || keysOf(root).some((key) => !COMMON_SLOTS.includes(key) || strayKeyIn(root)))
  )
    return [prefix];
  if (child(root, "$schema") && !stringOf(child(root, "$schema"))?.includes("prompt.schema.json")) return [];
  return groups.flatMap(([key, { value }]) =>
    promptKeyPaths(value, prefix === undefined ? key : `${prefix}.${key}`, depth + 1),
  );
}
