// Tells prompts from the other YAML and JSON in a repository, and finds each prompt of a file that has several.
import { nearest } from "../core/suggest.js";
import { child, stringOf, type Value } from "../value/value.js";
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

export const SCHEMA_FILE = "prompt.schema.json";

const SLOTS = [...WORDED_SLOTS, ...COMMON_SLOTS];
const AGENT_SLOT = /^\$(?!comment|ref|id)\w/;

function keysOf(node: Value): string[] {
  return node.kind === "dict" ? [...node.entries.keys()] : [];
}

function hasBlocks(node: Value): boolean {
  return keysOf(node).some(
    (key) => BLOCKS.includes(key) || (key.startsWith(".") && key.length > 5 && nearest(key, BLOCKS, 2) !== undefined),
  );
}

/** A slot that holds a sentence or a placeholder, as other tools' settings seldom do. */
const holdsWords = (value: Value | undefined): boolean =>
  /\S\s+\S+\s+\S|\$[{<][a-z]|\p{Lo}{4}/u.test(stringOf(value) ?? "");

/** A bundler's or a pipeline's `input` and `output` are files. */
function namesFiles(value: Value | undefined): boolean {
  if (value?.kind === "list") return value.items.some(namesFiles);
  if (value?.kind === "dict") return [...value.entries.values()].some((entry) => namesFiles(entry.value));
  return /^[\w./*-]{1,200}(?:\.[a-z]\w{0,4}|\/[\w*-]*)$/.test(stringOf(value) ?? "");
}

export function isPromptLike(node: Value): boolean {
  const keys = keysOf(node);
  const schema = stringOf(child(node, "$schema"));
  if (hasBlocks(node) || schema?.includes(SCHEMA_FILE)) return true;
  if (schema !== undefined || keys.some((key) => OTHER_TOOLS.includes(key))) return false;
  const slotOf = (key: string): string | undefined => {
    const name = key.replace(/^\$/, "");
    return SLOTS.includes(name) ? name : name.length > 4 && !name.endsWith("s") ? nearest(name, SLOTS, 1) : undefined;
  };
  const common = keys.filter((key) => COMMON_SLOTS.includes(slotOf(key) ?? ""));
  const output = child(node, "output") ?? child(node, "$output");
  const hasShape = output !== undefined && /type|desc/.test(strayKeyIn(output) ?? "");
  const hasWords = keys.some((key) => (common.includes(key) || AGENT_SLOT.test(key)) && holdsWords(child(node, key)));
  if (hasShape || hasWords || keys.some((key) => WORDED_SLOTS.includes(slotOf(key) ?? ""))) return true;
  const isMostlySlots = common.length > 1 ? keys.length <= 2 * common.length : common.length === 1 && keys.length === 1;
  return isMostlySlots && !common.some((key) => namesFiles(child(node, key)));
}

const hasSlot = (node: Value): boolean => keysOf(node).some((key) => SLOTS.includes(key));

/** The key path of each prompt in a file: `undefined` for the file itself, and nothing for a file without prompts. */
export function promptKeyPaths(root: Value, prefix?: string, depth = 0): (string | undefined)[] {
  if (root.kind !== "dict" || depth > 4 || keysOf(root).some((key) => OTHER_TOOLS.includes(key))) return [];
  const groups = [...root.entries].filter(([key]) => !/^[$.]/.test(key));
  // A prompt in a group may be named like a slot, as in `system: { .agent: ... }`.
  const holdsPrompts = !hasBlocks(root) && groups.some(([, { value }]) => hasBlocks(value));
  const isTelling =
    depth === 0 ||
    hasBlocks(root) ||
    strayKeyIn(root) !== undefined ||
    keysOf(root).some((key) => !COMMON_SLOTS.includes(key) || holdsWords(child(root, key)));
  if (!holdsPrompts && isTelling && isPromptLike(root)) return [prefix];
  if (child(root, "$schema") && !stringOf(child(root, "$schema"))?.includes(SCHEMA_FILE)) return [];
  const pathOf = (key: string): string => (prefix === undefined ? key : `${prefix}.${key}`);
  const found = groups.map(([key, { value }]) => ({
    key,
    value,
    paths: promptKeyPaths(value, pathOf(key), depth + 1),
  }));
  if (found.every(({ paths }) => paths.length === 0)) return [];
  // Beside a prompt, a map with any slot is one too, and a slot's text belongs to none.
  return found.flatMap(({ key, value, paths }) =>
    paths.length > 0 ? paths : hasSlot(value) ? [pathOf(key)] : holdsPrompts && SLOTS.includes(key) ? [prefix] : [],
  );
}
