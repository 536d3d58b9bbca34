// Detects a parsed file's format: a slotwise prompt, a plain list of messages, or another tool's.
import { child, dictOf, type Value } from "../value/value.js";
import { type ForeignFormat, foreignError, formatByKeys } from "./foreign-formats.js";

/** The keys that give a prompt file its structure. */
export const BLOCK_KEYS = [
  ".agent",
  ".execution",
  ".request",
  ".turn",
  ".alias",
  ".samples",
  ".extends",
  "$ensure_all_keys",
];
/** A file with one of these keys is a slotwise prompt, whatever else it holds. */
export const SLOTWISE_KEYS = [
  ...BLOCK_KEYS,
  ".meta",
  ".cases",
  ".labels",
  ".expect",
  ".budget",
  ".types",
  ".model",
  "instruct",
  "$instruct",
  "$system",
  "$role",
  "$info",
];

/** Keys that only describe a list of messages, so that ignoring them changes no request. */
const DESCRIPTIVE_KEYS = [
  "$schema",
  "id",
  "name",
  "title",
  "description",
  "version",
  "author",
  "authors",
  "tags",
];
/** If `messages` has only these keys beside it, it is a custom slot, such as a chat to sum up. */
const SECTION_KEYS = ["role", "info", "input", "output", "examples"];

export const mapKeys = (node: Value): string[] =>
  node.kind === "dict" ? [...node.entries.keys()] : [];

const hasSlotwiseKey = (node: Value): boolean => SLOTWISE_KEYS.some((key) => child(node, key));

const isMessageList = (node: Value | undefined): boolean =>
  node?.kind === "list" && child(node.items[0], "role") !== undefined;

const keysBesideMessages = (node: Value): string[] =>
  mapKeys(node).filter((key) => key !== "messages" && !DESCRIPTIVE_KEYS.includes(key));

/** The messages of a file that holds nothing else: a list, or `messages:`. */
export function plainMessages(node: Value): Value | undefined {
  const messages = node.kind === "dict" ? child(node, "messages") : node;
  return isMessageList(messages) && keysBesideMessages(node).length === 0 ? messages : undefined;
}

/** The other tool's format that a map's keys show, if any. */
export function detectForeignFormat(node: Value): ForeignFormat | undefined {
  if (node.kind !== "dict" || hasSlotwiseKey(node)) return undefined;
  const format = formatByKeys((key) => node.entries.has(key));
  if (format || !isMessageList(child(node, "messages"))) return format;
  const setting = keysBesideMessages(node).find((key) => !SECTION_KEYS.includes(key));
  if (setting === undefined) return undefined;
  return {
    what: `a chat request or a GitHub Models prompt, with "${setting}" beside its messages`,
    fix: "Rename messages to prompt, and move settings under options. If these are custom slots, put them under .execution.",
  };
}

/** A prompt as a map of slots. Plain messages become the `prompt` slot; a foreign format throws. */
export function toSlotMap(node: Value): Value {
  const format = detectForeignFormat(node);
  if (format) throw foreignError(format, node.origin);
  const messages = plainMessages(node);
  return messages ? dictOf([["prompt", messages]], node.origin) : node;
}
