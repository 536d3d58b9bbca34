// Tells prompt files from the other YAML and JSON in a repository, and finds the prompts in a file
// that has several.
import { nearestName } from "../core/suggest.js";
import { parseToken } from "../output/shape/type-tokens.js";
import { child, itemsOf, stringOf, type Value } from "../value/value.js";
import { BLOCK_KEYS, detectForeignFormat, mapKeys, SLOTWISE_KEYS } from "./detect-format.js";
import { findMisplacedKey, isShapeKey } from "./misplaced-keys.js";

/** Few other tools use these names, so one of them suggests a prompt. */
const DISTINCTIVE_SLOTS = [
  "system",
  "developer",
  "instruct",
  "prompt",
  "chat_history",
  "chatHistory",
];
/** Other tools use these names too, so one alone says little. */
const COMMON_SLOTS = ["role", "info", "input", "output", "examples"];
const SLOTS = [...DISTINCTIVE_SLOTS, ...COMMON_SLOTS];
/**
 * Keys of well-known configuration files. A prompt may have a custom slot of such a name, so they
 * only outweigh weak evidence.
 */
const CONFIGURATION_KEYS = [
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

/** An agent's slot such as `$role`, but not a key of a JSON Schema, a shape or a condition. */
const AGENT_SLOT = /^\$(?!(?:comment|ref|id|schema|type|desc|include|if|then|else)$)\w/;
/** A possibly misspelt block such as `.agnet`, but not a path such as `./agent`. */
const DOTTED_WORD = /^\.[a-z]{5,}$/i;
/** Deeper than this, only the keys of `hasPromptOnlyKey` mark a prompt. */
const MAX_GUESS_DEPTH = 4;

/** The slot that a key names, or misspells. */
function slotOf(key: string): string | undefined {
  const name = key.replace(/^\$/, "");
  if (SLOTS.includes(name)) return name;
  // A short word or a plural, such as "rule" or "inputs", is more likely meant than misspelt.
  const mayBeTypo = name.length > 4 && name.length < 14 && !name.endsWith("s");
  return mayBeTypo ? nearestName(name, SLOTS, 1) : undefined;
}

function isBlock(key: string): boolean {
  if (!/^[.$]/.test(key)) return false;
  return (
    SLOTWISE_KEYS.includes(key) ||
    (DOTTED_WORD.test(key) && nearestName(key, BLOCK_KEYS, 2) !== undefined)
  );
}

/** Every rule below needs such a key, so a file without one need not be parsed. */
export const isPromptKey = (key: string): boolean =>
  isBlock(key) || AGENT_SLOT.test(key) || slotOf(key) !== undefined;

const hasBlocks = (node: Value): boolean => mapKeys(node).some(isBlock);
const hasSlot = (node: Value): boolean => mapKeys(node).some((key) => SLOTS.includes(key));

/**
 * Three words, a placeholder or four letters of a script without spaces, as settings rarely are.
 */
function isProse(value: Value | undefined): boolean {
  return /\S\s+\S+\s+\S|\$[{<][a-z]|\p{Lo}{4}/u.test(stringOf(value) ?? "");
}

/** A bundler's or a pipeline's `input` and `output` are files. */
function namesFiles(value: Value | undefined): boolean {
  if (value?.kind === "list") return value.items.some(namesFiles);
  if (value?.kind === "dict")
    return [...value.entries.values()].some((entry) => namesFiles(entry.value));
  return /^[\w./*-]{1,200}(?:\.[a-z]\w{0,4}|\/[\w*-]*)$/.test(stringOf(value) ?? "");
}

/** A slot that is a condition, or a list with one in it. */
const hasCondition = (value: Value | undefined): boolean =>
  itemsOf(value).some((item) => child(item, "$if") !== undefined);

/**
 * Whether a map has what only a prompt has: `.agent:`, `instruct: Be brief.` or `output: { a: {
 * $type: str } }`.
 */
function hasPromptOnlyKey(node: Value): boolean {
  if (hasBlocks(node) || stringOf(child(node, "$schema"))?.includes(SCHEMA_FILE)) return true;
  if (mapKeys(node).some((key) => slotOf(key) && hasCondition(child(node, key)))) return true;
  const instruct = child(node, "instruct");
  if (child(instruct, "$include") || itemsOf(instruct).some((item) => stringOf(item))) return true;
  const output = child(node, "output") ?? child(node, "$output");
  if (child(output, "$include") || child(child(output, "$json_schema"), "$include")) return true;
  return output !== undefined && isShapeKey(findMisplacedKey(output) ?? "");
}

/** `role: You sort the mail.` */
function hasProseInSlot(node: Value): boolean {
  return mapKeys(node).some((key) => {
    const slot = slotOf(key);
    if (slot && DISTINCTIVE_SLOTS.includes(slot))
      return messageContents(child(node, key)).some(isProse);
    return (slot !== undefined || AGENT_SLOT.test(key)) && isProse(child(node, key));
  });
}

const messageContents = (value: Value | undefined): Value[] =>
  itemsOf(value).map((item) => child(item, "content") ?? item);

/** `system: x`, or `input: a` with `output: b`: mostly slots, whose values are not file names. */
function hasSlotNames(node: Value): boolean {
  const keys = mapKeys(node);
  if (keys.some((key) => DISTINCTIVE_SLOTS.includes(slotOf(key) ?? ""))) return true;
  const common = keys.filter((key) => slotOf(key) !== undefined);
  const isMostlySlots =
    common.length > 1 ? keys.length <= 2 * common.length : common.length === 1 && keys.length === 1;
  return isMostlySlots && !common.some((key) => namesFiles(child(node, key)));
}

/** A file that follows another schema, or is itself one that a prompt may include. */
function hasOtherSchema(node: Value): boolean {
  const schema = stringOf(child(node, "$schema"));
  if (schema !== undefined) return !schema.includes(SCHEMA_FILE);
  return stringOf(child(node, "type")) === "object" && child(node, "properties") !== undefined;
}

/** `role: str` or `prompt: { $type: str }`: a shape's field that is named like a slot. */
function isField(node: Value, key: string): boolean {
  const [value] = itemsOf(child(node, key));
  const isTyped =
    parseToken(stringOf(value) ?? "") !== undefined || child(value, "$type") !== undefined;
  return isTyped && SLOTS.includes(key) && key !== "output";
}

const hasConfigurationKey = (node: Value): boolean =>
  CONFIGURATION_KEYS.some((key) => child(node, key));

/** Whether a map is a prompt. The rules go from the strongest evidence to the weakest. */
export function isPromptLike(node: Value): boolean {
  if (hasPromptOnlyKey(node)) return true;
  if (hasOtherSchema(node) || detectForeignFormat(node)) return false;
  if (hasProseInSlot(node)) return true;
  if (mapKeys(node).some((key) => isField(node, key))) return false;
  return !hasConfigurationKey(node) && hasSlotNames(node);
}

/** In a nested map, a bare `input` and `output` are more often a pipeline's step or test data. */
function isNestedPrompt(node: Value): boolean {
  const saysMore = (key: string): boolean =>
    !COMMON_SLOTS.includes(key) || isProse(child(node, key));
  return (
    (findMisplacedKey(node) !== undefined || mapKeys(node).some(saysMore)) && isPromptLike(node)
  );
}

/**
 * The key path of each prompt in a file. It is `[undefined]` for a file that is one prompt, and
 * empty for a file without prompts.
 */
export function promptKeyPaths(root: Value): (string | undefined)[] {
  return pathsIn(root, [], true);
}

function isPromptAt(node: Value, depth: number, mayGuess: boolean): boolean {
  if (depth === 0) return isPromptLike(node);
  return mayGuess ? isNestedPrompt(node) : hasPromptOnlyKey(node);
}

/** `mayGuess` is false deep in a file, and inside the configuration of another tool. */
function pathsIn(node: Value, steps: readonly string[], mayGuess: boolean): (string | undefined)[] {
  if (node.kind !== "dict") return [];
  const here = steps.length > 0 ? steps.join(".") : undefined;
  const groups = [...node.entries].filter(([key]) => !/^[$.]/.test(key));
  // A prompt in a group may be named like a slot, as in `system: { .agent: ... }`.
  const holdsPrompts = !hasBlocks(node) && groups.some(([, { value }]) => hasBlocks(value));
  if (!holdsPrompts && isPromptAt(node, steps.length, mayGuess)) return [here];
  const isOtherKind =
    hasOtherSchema(node) || hasConfigurationKey(node) || detectForeignFormat(node) !== undefined;
  const mayGuessBelow = mayGuess && !isOtherKind && steps.length < MAX_GUESS_DEPTH;
  const found = groups.map(([key, { value }]) => ({
    key,
    value,
    paths: pathsIn(value, [...steps, key], mayGuessBelow),
  }));
  if (found.every(({ paths }) => paths.length === 0)) return [];
  return found.flatMap(({ key, value, paths }) => {
    if (paths.length > 0) return paths;
    // A sibling of a prompt is a prompt too if it has any slot. A slot beside the prompts belongs
    // to none of them, so the map that holds it is listed, and loading that reports the mistake.
    if (hasSlot(value) && !detectForeignFormat(value)) return [[...steps, key].join(".")];
    return holdsPrompts && SLOTS.includes(key) ? [here] : [];
  });
}
