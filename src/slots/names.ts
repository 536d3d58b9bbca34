// Parses the keys that name slots, and checks the names of custom slots.
import { fail } from "../core/errors.js";
import { excerpt } from "../core/json.js";
import type { Origin } from "../core/source.js";
import { DEFINITIONS, definitionOf, isSetting } from "./table.js";

export { MEMORY_SLOT } from "./definitions/messages.js";

/** The slots that a key can name. */
export const STANDARD_SLOTS: readonly string[] = DEFINITIONS.map(({ name }) => name).filter(
  (name) => !isSetting(name),
);

export const camelCase = (name: string): string =>
  name.replace(/_(\w)/g, (_, letter: string) => letter.toUpperCase());

const SPELLINGS = new Map<string, string>();
for (const name of STANDARD_SLOTS) SPELLINGS.set(name, name).set(camelCase(name), name);

export const isCustomSlot = (name: string): boolean => !SPELLINGS.has(name) && !isSetting(name);

/** Whether a slot becomes a section of a message, as every custom slot does. */
export const isTextSlot = (name: string): boolean => definitionOf(name).isText === true;

/** The standard name for either spelling of a slot, such as `chat_history` for `chatHistory`. */
export const standardName = (name: string): string | undefined => SPELLINGS.get(name);

export interface SlotKey {
  readonly name: string;
  /** The entry that a dotted key sets; empty for the whole slot. */
  readonly path: readonly string[];
}

/** Parses a key such as `info.prices` into the slot and the path inside it. */
export function parseSlotKey(key: string, origin?: Origin): SlotKey {
  const [name = "", ...path] = typeof key === "string" ? key.split(".") : [];
  if (path.includes(""))
    fail(
      "invalid-value",
      `The key ${excerpt(key)} has an empty step.`,
      'Write it as "slot" or "slot.entry".',
      origin,
    );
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
