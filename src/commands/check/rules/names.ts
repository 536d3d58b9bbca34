// Warns of keys that have been renamed, and of custom slots that are nearly a standard slot's name.
import { isCustomSlot, STANDARD_SLOTS } from "../../../slots/names.js";
import { child } from "../../../value/value.js";
import { type LintRule, likelyName, warning } from "./rule.js";

/** Names that people guess, and that are too far from the real one for an edit distance to find. */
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

/** `.request` and `.turn` still load, as `.execution`. */
export const oldKeys: LintRule = ({ root }) =>
  [".request", ".turn"].flatMap((name) => {
    const key = root.kind === "dict" ? root.entries.get(name)?.key : undefined;
    return key ? [warning("old-key", `${name} is an old name. Write .execution.`, key.origin)] : [];
  });

/** `instuct:` or `instructions:` makes a custom slot, where `instruct:` was meant. */
export const misspeltSlots: LintRule = ({ assignments }) =>
  assignments.flatMap(({ name, value, origin }) => {
    if (!isCustomSlot(name)) return [];
    const isMessages = name === "messages" && child(child(value, "0"), "role") !== undefined;
    const slot = isMessages
      ? "prompt"
      : (SLOT_SYNONYMS.get(name.toLowerCase()) ?? likelyName(name, STANDARD_SLOTS));
    return slot
      ? [warning("near-slot", `"${name}" makes a custom slot. Did you mean "${slot}"?`, origin)]
      : [];
  });
