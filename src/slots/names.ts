import { fail } from "../core/errors.js";
import { excerpt } from "../core/json.js";
import type { Origin } from "../core/source.js";

export const TEXT_SLOTS = ["role", "system", "developer", "info", "instruct", "examples", "input"] as const;

export const STANDARD_SLOTS = [
  ...TEXT_SLOTS,
  "output",
  "prompt",
  "chat_history",
  "follow_up",
  "attachment",
  "tools",
  "tool_choice",
  "options",
  "args",
  "metadata",
  "ensure_keys",
  "ensure_all_keys",
  "validate",
] as const;

/** Memory has a name that no key can spell, so `memory` stays free for a custom slot. */
export const MEMORY_SLOT = ".memory";

const camelCase = (name: string): string => name.replace(/_(\w)/g, (_, letter: string) => letter.toUpperCase());

const SPELLINGS = new Map<string, string>(
  STANDARD_SLOTS.flatMap(
    (name) =>
      [
        [name, name],
        [camelCase(name), name],
      ] as const,
  ),
);

export const isCustomSlot = (name: string): boolean => !SPELLINGS.has(name) && name !== MEMORY_SLOT;

export const isTextSlot = (name: string): boolean =>
  (TEXT_SLOTS as readonly string[]).includes(name) || isCustomSlot(name);

/** The standard name for either spelling of a slot, such as `chat_history` for `chatHistory`. */
export const standardName = (name: string): string | undefined => SPELLINGS.get(name);

export interface SlotKey {
  readonly name: string;
  /** The entry that a dotted key sets; empty for the whole slot. */
  readonly path: readonly string[];
}

export function parseSlotKey(key: string, origin?: Origin): SlotKey {
  const [name = "", ...path] = typeof key === "string" ? key.split(".") : [];
  if (path.includes(""))
    fail("invalid-value", `The key ${excerpt(key)} has an empty step.`, 'Write it as "slot" or "slot.entry".', origin);
  return { name: standardName(name) ?? checkSlotName(name, origin), path };
}

/** A custom slot's name becomes its title, which must stay one line in one pair of brackets. */
export function checkSlotName(name: string, origin?: Origin): string {
  if (name.trim() !== "" && !/[[\].\p{Cc}\u2028\u2029]|^\$(?![{<])/u.test(name)) return name;
  return fail(
    "invalid-value",
    `${excerpt(name)} cannot name a slot.`,
    "Use a non-empty name without brackets, dots, line breaks or a leading $.",
    origin,
  );
}
