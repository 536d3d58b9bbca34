// Merges two values of one slot into one.

import { spreadConditional, withBranches } from "../value/conditions.js";
import {
  child,
  type Dict,
  dict,
  EMPTY_DICT,
  type Entry,
  list,
  type Value,
} from "../value/value.js";

/** Merges two maps by key, deeply. If either value is not a map, the later one wins. */
export function mergeMaps(earlier: Value | undefined, later: Value): Value {
  if (!earlier) return later;
  const earlierMap = asMap(earlier);
  const laterMap = earlierMap && asMap(later);
  if (!earlierMap || !laterMap) return withFallback(later, earlier);
  const entries = new Map(earlierMap.entries);
  for (const [name, { key, value }] of laterMap.entries)
    entries.set(name, { key, value: mergeMaps(entries.get(name)?.value, value) });
  return dict(entries, later.origin);
}

/** A value as a map, where a condition around maps becomes the same condition around each entry. */
export function asMap(value: Value): Dict | undefined {
  if (value.kind !== "conditional") return value.kind === "dict" ? value : undefined;
  const ifTrue = asMap(value.whenTrue ?? EMPTY_DICT);
  const ifFalse = asMap(value.whenFalse ?? EMPTY_DICT);
  if (!ifTrue || !ifFalse) return undefined;
  const entries = new Map<string, Entry>();
  for (const [name, { key }] of [...ifTrue.entries, ...ifFalse.entries])
    entries.set(name, {
      key,
      value: withBranches(value, child(ifTrue, name), child(ifFalse, name)),
    });
  return dict(entries, value.origin);
}

/** Where a condition has no branch, the earlier value stays. */
function withFallback(later: Value | undefined, earlier: Value): Value {
  if (later?.kind !== "conditional") return later ?? earlier;
  const { whenTrue, whenFalse } = later;
  return withBranches(later, withFallback(whenTrue, earlier), withFallback(whenFalse, earlier));
}

export function joinItems(earlier: Value | undefined, later: Value): Value {
  return list([...spreadConditional(earlier), ...spreadConditional(later)], later.origin);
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
