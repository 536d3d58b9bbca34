// How two values of one slot become one.
import { memoByIdentity } from "../core/memo.js";
import { type Dict, dict, itemsOf, list, type Value } from "../value/value.js";

/** Two maps merge by key, deeply; in any other clash the later value wins. */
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

/** Remembered by pair, so that every execution of one draft gets the same node, and so the same rendered text. */
function memoByPair<A extends Value, B extends Value>(
  compute: (a: A, b: B) => Value,
): (a: A, b: B) => Value {
  const forFirst = memoByIdentity((a: A) => memoByIdentity((b: B) => compute(a, b)));
  return (a, b) => forFirst(a)(b);
}

const mergeCollections = memoByPair((agent, execution) =>
  execution.kind === "list" ? joinItems(agent, execution) : mergeMaps(agent, execution),
);

export function mergeScopes(
  agent: Value | undefined,
  execution: Value | undefined,
): Value | undefined {
  if (!agent || !execution) return execution ?? agent;
  const isMergeable =
    agent.kind === execution.kind && (agent.kind === "list" || agent.kind === "dict");
  return isMergeable ? mergeCollections(agent, execution) : execution;
}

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

const subtractOnce = memoByPair(subtract);

/** The agent's info, less every entry that the execution's overrides. */
export function withoutOverridden(
  agent: Value | undefined,
  execution: Value | undefined,
): Value | undefined {
  if (agent?.kind !== "dict" || execution?.kind !== "dict") return agent;
  for (const name of execution.entries.keys())
    if (agent.entries.has(name)) return subtractOnce(agent, execution);
  return agent;
}
