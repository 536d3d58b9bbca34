// Keys that are old, or nearly a slot's name.
import { isCustomSlot, STANDARD_SLOTS } from "../../../slots/names.js";
import { child } from "../../../value/value.js";
import { near, type Rule, warning } from "./rule.js";

/** Names that people reach for, and that are too far from the real one for an edit distance. */
const SLOT_SYNONYMS = new Map([
  ["instruction", "instruct"],
  ["instructions", "instruct"],
  ["history", "chat_history"],
  ["system_prompt", "system"],
  ["agent", ".agent"],
  ["execution", ".execution"],
  ["extends", ".extends"],
  ["samples", ".samples"],
]);

export const oldKeys: Rule = ({ root }) =>
  [".request", ".turn"].flatMap((name) => {
    const key = root.kind === "dict" ? root.entries.get(name)?.key : undefined;
    return key ? [warning("old-key", `${name} is an old name. Write .execution.`, key.origin)] : [];
  });

export const misspeltSlots: Rule = ({ assignments }) =>
  assignments.flatMap(({ name, value, origin }) => {
    if (!isCustomSlot(name)) return [];
    const isMessages = name === "messages" && child(child(value, "0"), "role") !== undefined;
    const slot = isMessages
      ? "prompt"
      : (SLOT_SYNONYMS.get(name.toLowerCase()) ?? near(name, STANDARD_SLOTS));
    return slot
      ? [warning("near-slot", `"${name}" makes a custom slot. Did you mean "${slot}"?`, origin)]
      : [];
  });
