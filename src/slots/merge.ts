// Merges two values of one slot into one.
import { type Dict, dict, itemsOf, list, type Value } from "../value/value.js";

/** Merges two maps by key, deeply. If either value is not a map, the later one wins. */
export function mergeMaps(earlier: Value | undefined, later: Value): Value {
  if (earlier?.kind !== "dict" || later.kind !== "dict") return later;
  const entries = new Map(earlier.entries);
  for (const [name, { key, value }] of later.entries)
    entries.set(name, { key, value: mergeMaps(entries.get(name)?.value, value) });
  return dict(entries, later.origin);
}

export function joinItems(earlier: Value | undefined, later: Value): Value {
  return list([...itemsOf(earlier), ...itemsOf(later)], later.origin);
}

/** Two lists are joined and two maps are merged. In any other case the execution's value wins. */
export function mergeScopes(
  agent: Value | undefined,
  execution: Value | undefined,
): Value | undefined {
  if (!agent || !execution) return execution ?? agent;
  if (agent.kind === "list" && execution.kind === "list") return joinItems(agent, execution);
  return mergeMaps(agent, execution);
}

/** Removes the entries that `overrides` has, deeply, and any map that this leaves empty. */
function subtract(kept: Dict, overrides: Dict): Dict {
  const entries = new Map(kept.entries);
  for (const [name, { key, value }] of kept.entries) {
    const override = overrides.entries.get(name)?.value;
    if (!override) continue;
    const rest =
      value.kind === "dict" && override.kind === "dict" ? subtract(value, override) : undefined;
    if (rest?.entries.size) entries.set(name, { key, value: rest });
    else entries.delete(name);
  }
  return dict(entries, kept.origin);
}

/** The agent's info without the entries that the execution's info overrides. */
export function withoutOverridden(
  agent: Value | undefined,
  execution: Value | undefined,
): Value | undefined {
  if (agent?.kind !== "dict" || execution?.kind !== "dict") return agent;
  for (const name of execution.entries.keys())
    if (agent.entries.has(name)) return subtract(agent, execution);
  return agent;
}
