// Works out which slots each top-level key of a prompt sets, and in which scope.
import { fail } from "../core/errors.js";
import { excerpt } from "../core/json.js";
import type { Scope } from "../core/source.js";
import { nearestName, suggestName } from "../core/suggest.js";
import { STANDARD_SLOTS, standardName } from "../slots/names.js";
import {
  child,
  data,
  type Entry,
  isNull,
  itemsOf,
  scalarText,
  stringOf,
  toJson,
  type Value,
} from "../value/value.js";
import { CONDITION_KEYS } from "./read-conditional.js";

export interface SlotEntry extends Entry {
  readonly scope: Scope;
  /** Whether the key is data, and so has no placeholders. */
  readonly isVerbatim?: boolean;
}

export const EXECUTION_BLOCKS = [".execution", ".request", ".turn"];

const ENSURE_ALL = "$ensure_all_keys";

/** The directives that give one value, unlike `$entries`, which can give a block of slots. */
const VALUE_DIRECTIVES = ["$verbatim", "$join", "$include", "$template"];

const OUTPUT_KEYS = ["$format", "$output_format", "$native"];

/** The methods that `.alias` may call with a key and a value. */
const SCOPE_SETTERS = new Map<string, Scope>([
  ["set_agent_prompt", "agent"],
  ["set_execution_prompt", "execution"],
  ["set_request_prompt", "execution"],
  ["set_turn_prompt", "execution"],
]);

/** Whether a key starts with a placeholder, as `${name}` and `$<name>` do. */
export const isPlaceholderKey = (name: string): boolean => /^\$[{<]/.test(name);

/** The slots that one top-level key sets. Keys that set none, such as `.samples`, give nothing. */
export function slotEntriesOf({ key, value }: Entry): SlotEntry[] {
  const name = scalarText(key);
  if (name === ".agent") return blockEntries("agent", "system", key, value);
  if (EXECUTION_BLOCKS.includes(name)) return blockEntries("execution", "input", key, value);
  if (name === ".alias")
    return value.kind === "dict" ? [...value.entries.values()].map(aliasEntry) : [];
  if (name.startsWith(".") || name === "$schema") return [];
  checkTopLevelKey(name, key);
  const isAgentSlot = name.startsWith("$") && !isPlaceholderKey(name);
  if (isAgentSlot) return [{ scope: "agent", key: data(name.slice(1), key.origin), value }];
  return [{ scope: "execution", key, value }];
}

/** Refuses the `$` keys that would otherwise become custom slots of the agent. */
function checkTopLevelKey(name: string, key: Entry["key"]): void {
  if (OUTPUT_KEYS.includes(name))
    fail(
      "unknown-key",
      `"${name}" belongs to the output.`,
      "Move it to the top of the output's shape.",
      key.origin,
    );
  if (VALUE_DIRECTIVES.includes(name) || CONDITION_KEYS.includes(name))
    fail(
      "unknown-key",
      `${name} stands for a value, not for a whole prompt.`,
      "Put it under a slot; to share slots, use .extends.",
      key.origin,
    );
  if (name.startsWith("$") && !standardName(name.slice(1)) && nearestName(name, [ENSURE_ALL], 5))
    fail(
      "unknown-key",
      `"${name}" is not a key of a prompt file.`,
      `Did you mean "${ENSURE_ALL}"?`,
      key.origin,
    );
}

/** The slots of `.agent` or `.execution`. A block that is not a map of slots sets `textSlot`. */
function blockEntries(
  scope: Scope,
  textSlot: string,
  key: Entry["key"],
  block: Value,
): SlotEntry[] {
  if (isNull(block)) return [];
  if (block.kind !== "dict" || VALUE_DIRECTIVES.some((name) => block.entries.has(name)))
    return [{ scope, key: data(textSlot, key.origin), value: block }];
  const pairs = child(block, "$entries");
  if (pairs) return itemsOf(pairs).map((pair) => pairEntry(scope, pair));
  return [...block.entries].map(([name, entry]) => ({
    scope,
    key: name === ENSURE_ALL ? data(name.slice(1), entry.key.origin) : entry.key,
    value: entry.value,
  }));
}

function pairEntry(scope: Scope, pair: Value): SlotEntry {
  const [key, value, extra] = pair.kind === "list" ? pair.items : [];
  const verbatimKey = child(key, "$verbatim");
  const name = stringOf(verbatimKey ?? key);
  if (name === undefined || !value || extra)
    fail(
      "invalid-value",
      "A slot's key and value are needed here.",
      "Write [key, value].",
      pair.origin,
    );
  return { scope, key: data(name, key?.origin), value, isVerbatim: verbatimKey !== undefined };
}

/** One call under `.alias`, such as `set_agent_prompt: { .args: [role, "..."] }`. */
function aliasEntry({ key, value: call }: Entry): SlotEntry {
  const method = scalarText(key).replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`);
  const args = child(call, ".args");
  const scope = SCOPE_SETTERS.get(method);
  if (scope) return pairEntry(scope, args ?? call);
  if (!standardName(method))
    fail(
      "unknown-key",
      `${excerpt(scalarText(key))} is not a slot setter, and .alias calls nothing else.`,
      suggestName(method, [...SCOPE_SETTERS.keys(), ...STANDARD_SLOTS]),
      key.origin,
    );
  const [value, extra] = args?.kind === "list" ? args.items : [];
  if (!value || extra)
    fail("invalid-value", `${method} takes one value.`, "Write .args: [value].", call.origin);
  const always = child(call, "always");
  return {
    scope: always && toJson(always) === true ? "agent" : "execution",
    key: data(method, key.origin),
    value,
  };
}
