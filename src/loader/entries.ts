// Which slot, in which scope, each key of a prompt writes.
import { fail } from "../core/errors.js";
import { excerpt } from "../core/json.js";
import type { Scope } from "../core/source.js";
import { nearest, suggest } from "../core/suggest.js";
import { STANDARD_SLOTS, standardName } from "../slots/names.js";
import {
  child,
  type Dict,
  data,
  type Entry,
  isNull,
  itemsOf,
  stringOf,
  toJson,
  type Value,
  written,
} from "../value/value.js";

export interface SlotEntry extends Entry {
  readonly scope: Scope;
  /** Whether the key is data, and so has no placeholders. */
  readonly isVerbatim?: boolean;
}

export const EXECUTION_BLOCKS = [".execution", ".request", ".turn"];

const ENSURE_ALL = "$ensure_all_keys";

const SCOPE_SETTERS = new Map<string, Scope>([
  ["set_agent_prompt", "agent"],
  ["set_execution_prompt", "execution"],
  ["set_request_prompt", "execution"],
  ["set_turn_prompt", "execution"],
]);

export const isPlaceholderKey = (name: string): boolean => /^\$[{<]/.test(name);

/** The slots that one top-level key sets. Keys that set none, such as `.samples`, give nothing. */
export function slotEntriesOf({ key, value }: Entry): SlotEntry[] {
  const name = written(key);
  if (name === ".agent") return blockEntries("agent", "system", key, value);
  if (EXECUTION_BLOCKS.includes(name)) return blockEntries("execution", "input", key, value);
  if (name === ".alias")
    return value.kind === "dict" ? [...value.entries.values()].map(aliasEntry) : [];
  if (name.startsWith(".") || name === "$schema") return [];
  if (/^\$(?:format|output_format|native)$/.test(name))
    fail(
      "unknown-key",
      `"${name}" belongs to the output.`,
      "Move it to the top of the output's shape.",
      key.origin,
    );
  if (/^\$(?:verbatim|join|include|template)$/.test(name))
    fail(
      "unknown-key",
      `${name} stands for a value, not for a whole prompt.`,
      "Put it under a slot; to share slots, use .extends.",
      key.origin,
    );
  if (name.startsWith("$") && !standardName(name.slice(1)) && nearest(name, [ENSURE_ALL], 5))
    fail(
      "unknown-key",
      `"${name}" is not a key of a prompt file.`,
      `Did you mean "${ENSURE_ALL}"?`,
      key.origin,
    );
  const isAgents = name.startsWith("$") && !isPlaceholderKey(name);
  return [
    {
      scope: isAgents ? "agent" : "execution",
      key: isAgents ? data(name.slice(1), key.origin) : key,
      value,
    },
  ];
}

function blockEntries(
  scope: Scope,
  bareSlot: string,
  key: Entry["key"],
  block: Value,
): SlotEntry[] {
  if (isNull(block)) return [];
  const isText =
    block.kind !== "dict" ||
    ["$verbatim", "$join", "$include", "$template"].some((name) => block.entries.has(name));
  if (isText) return [{ scope, key: data(bareSlot, key.origin), value: block }];
  const pairs = child(block, "$entries");
  if (pairs) return itemsOf(pairs).map((pair) => pairEntry(scope, pair));
  return [...(block as Dict).entries].map(([name, entry]) => ({
    scope,
    key: name === ENSURE_ALL ? data(name.slice(1), entry.key.origin) : entry.key,
    value: entry.value,
  }));
}

function pairEntry(scope: Scope, pair: Value): SlotEntry {
  const [key, value, extra] = pair.kind === "list" ? pair.items : [];
  const sealed = child(key, "$verbatim");
  const name = stringOf(sealed ?? key);
  if (name === undefined || !value || extra)
    fail(
      "invalid-value",
      "A slot's key and value are needed here.",
      "Write [key, value].",
      pair.origin,
    );
  return { scope, key: data(name, key?.origin), value, isVerbatim: sealed !== undefined };
}

function aliasEntry({ key, value: call }: Entry): SlotEntry {
  const method = written(key).replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`);
  const args = child(call, ".args");
  const scope = SCOPE_SETTERS.get(method);
  if (scope) return pairEntry(scope, args ?? call);
  if (!standardName(method))
    fail(
      "unknown-key",
      `${excerpt(written(key))} is not a slot setter, and .alias calls nothing else.`,
      suggest(method, [...SCOPE_SETTERS.keys(), ...STANDARD_SLOTS]),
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

/** The first key of a shape or of a whole prompt inside a custom slot, where it shows a mistake. */
export function findMisplacedKey(value: Value): string | undefined {
  const members =
    value.kind === "list"
      ? value.items.map((item) => ["", item] as const)
      : value.kind === "dict"
        ? [...value.entries].map(([name, entry]) => [name, entry.value] as const)
        : [];
  for (const [name, member] of members) {
    const stray =
      name === "$verbatim"
        ? undefined
        : /^(?:[$.](?:type|desc)|\.(?:agent|execution|request|turn))$/.test(name)
          ? name
          : findMisplacedKey(member);
    if (stray) return stray;
  }
  return undefined;
}
