// Whose prompt a parsed file is: ours by its keys, a plain list of messages, or another tool's.

import { child, dictOf, type Value } from "../value/value.js";
import { type ForeignFormat, foreignError, toolWithKeys } from "./disk/foreign.js";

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
/** No other tool has these, whatever else the file holds. */
export const SLOTWISE_KEYS = [
  ...BLOCK_KEYS,
  ".meta",
  ".cases",
  ".budget",
  "instruct",
  "$instruct",
  "$system",
  "$role",
  "$info",
];

/** These say what a list of messages is, and would change no request. */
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
/** Beside only these, `messages` is a custom slot, such as a conversation to sum up. */
const SECTION_KEYS = ["role", "info", "input", "output", "examples"];

export const keysOf = (node: Value): string[] =>
  node.kind === "dict" ? [...node.entries.keys()] : [];

const hasOwnKey = (node: Value): boolean => SLOTWISE_KEYS.some((key) => child(node, key));

const isMessageList = (node: Value | undefined): boolean =>
  node?.kind === "list" && child(node.items[0], "role") !== undefined;

const keysBesideMessages = (node: Value): string[] =>
  keysOf(node).filter((key) => key !== "messages" && !DESCRIPTIVE_KEYS.includes(key));

/** The messages of a file that holds nothing else: a list, or `messages:`. */
export function plainMessages(node: Value): Value | undefined {
  const messages = node.kind === "dict" ? child(node, "messages") : node;
  return isMessageList(messages) && keysBesideMessages(node).length === 0 ? messages : undefined;
}

export function otherToolOf(node: Value): ForeignFormat | undefined {
  if (node.kind !== "dict" || hasOwnKey(node)) return undefined;
  const tool = toolWithKeys((key) => node.entries.has(key));
  if (tool || !isMessageList(child(node, "messages"))) return tool;
  const setting = keysBesideMessages(node).find((key) => !SECTION_KEYS.includes(key));
  if (setting === undefined) return undefined;
  return {
    what: `a chat request or a GitHub Models prompt, with "${setting}" beside its messages`,
    fix: "Rename messages to prompt, and move settings under options. If these are custom slots, put them under .execution.",
  };
}

/** A prompt as a map of slots. Another tool's is refused. */
export function toSlotMap(node: Value): Value {
  const tool = otherToolOf(node);
  if (tool) throw foreignError(tool, node.origin);
  const messages = plainMessages(node);
  return messages ? dictOf([["prompt", messages]], node.origin) : node;
}
