// Stores slots in two layers, the agent's and the execution's, and applies assignments to them.
import { fail } from "../core/errors.js";
import type { Origin, Scope } from "../core/source.js";
import {
  type Dict,
  data,
  dict,
  EMPTY_DICT,
  isNull,
  type Text,
  type Value,
} from "../value/value.js";
import { asMap, joinItems, mergeMaps, mergeScopes } from "./merge.js";
import type { SlotKey } from "./names.js";
import { definitionOf } from "./table.js";

/** One slot's state in one layer. */
export interface Slot {
  /** Absent if the slot was removed with `null`. */
  readonly value?: Value;
  /** Whether the agent's value of this slot is left out. */
  readonly hidesAgent: boolean;
  /** A custom slot's name, if it has placeholders. */
  readonly label?: Text;
  readonly origin?: Origin;
  readonly asTurns?: boolean;
  /** What the slot would be if `prompt(name)` had not applied a registered file to it. */
  readonly withoutRegistered?: { readonly slot: Slot | undefined };
}

export type Layer = ReadonlyMap<string, Slot>;

export type Layers = Readonly<Record<Scope, Layer>>;

export const NO_LAYERS: Layers = { agent: new Map(), execution: new Map() };

/** The origins of values that were set in code. They tell such values from those of a file. */
export const CODE_ORIGINS: Readonly<Record<Scope, Origin>> = {
  agent: { scope: "agent" },
  execution: { scope: "execution" },
};

/** One write to a slot, from a setter or from a key in a file. */
export interface Assignment extends SlotKey {
  readonly scope: Scope;
  readonly value: Value;
  readonly mode?: "replace" | "merge";
  readonly label?: Text;
  /** Where its key is. */
  readonly origin?: Origin;
  readonly asTurns?: boolean;
  /** Whether it comes from `prompt(name)`, so that the next such call undoes it. */
  readonly isRegistered?: boolean;
}

/**
 * The maps that a series of assignments has created and nothing else has seen yet. They are changed
 * in place, because copying them for each assignment would take quadratic time.
 */
export type OwnedMaps = Set<ReadonlyMap<string, unknown>>;

function writable<T>(map: ReadonlyMap<string, T>, unshared: OwnedMaps | undefined): Map<string, T> {
  if (unshared?.has(map)) return map as Map<string, T>;
  const copy = new Map(map);
  unshared?.add(copy);
  return copy;
}

/**
 * Returns the layers after one assignment. The given layers are not changed, unless `unshared`
 * holds them.
 */
export function assign(layers: Layers, assignment: Assignment, unshared?: OwnedMaps): Layers {
  const { scope, name } = assignment;
  const slot = slotAfter(layers[scope].get(name), assignment, unshared);
  const layer = writable(layers[scope], unshared).set(name, slot);
  return scope === "agent"
    ? { agent: layer, execution: layers.execution }
    : { agent: layers.agent, execution: layer };
}

/** What an assignment does to the slot's earlier value in the same scope. */
function effectOf({ name, path, value, mode }: Assignment): "remove" | "set" | "add" {
  if (path.length > 0) return "add";
  if (isNull(value)) return "remove";
  if (mode !== undefined) return mode === "merge" ? "add" : "set";
  const { merge } = definitionOf(name);
  return merge === "accumulate" || merge === "by-name" ? "add" : "set";
}

function slotAfter(earlier: Slot | undefined, assignment: Assignment, unshared?: OwnedMaps): Slot {
  const { value, mode, label, origin, asTurns } = assignment;
  const withoutRegistered = unregisteredAfter(earlier, assignment);
  switch (effectOf(assignment)) {
    case "remove":
      return { hidesAgent: true, label, origin, asTurns, withoutRegistered };
    case "set":
      return { value, hidesAgent: mode === "replace", label, origin, asTurns, withoutRegistered };
    case "add":
      return {
        value: addToValue(earlier?.value, assignment, unshared),
        hidesAgent: mode === "replace" || earlier?.hidesAgent === true,
        label,
        origin,
        asTurns: asTurns ?? earlier?.asTurns,
        withoutRegistered,
      };
  }
}

/** Keeps a slot's `withoutRegistered` up to date, so that undoing a file keeps later additions. */
function unregisteredAfter(
  earlier: Slot | undefined,
  assignment: Assignment,
): Slot["withoutRegistered"] {
  const unregistered = earlier?.withoutRegistered;
  if (assignment.isRegistered) return unregistered ?? { slot: earlier };
  if (!unregistered || effectOf(assignment) !== "add") return undefined;
  return { slot: slotAfter(unregistered.slot, assignment) };
}

/** The layers as they would be had `prompt(name)` never applied a file to them. */
export function withoutRegistered(layers: Layers): Layers {
  const restore = (layer: Layer): Layer => {
    const slots = new Map<string, Slot>();
    for (const [name, current] of layer) {
      const slot = current.withoutRegistered ? current.withoutRegistered.slot : current;
      if (slot) slots.set(name, slot);
    }
    return slots;
  };
  return { agent: restore(layers.agent), execution: restore(layers.execution) };
}

function addToValue(
  earlier: Value | undefined,
  { name, path, value, mode }: Assignment,
  unshared?: OwnedMaps,
): Value {
  if (path.length > 0) {
    const update = (old: Value | undefined): Value =>
      mode === "merge" ? combine(old, value) : value;
    return withEntry(earlier, path, name, update, unshared);
  }
  const { merge } = definitionOf(name);
  if (merge === "never") return value;
  if (merge === "by-name" && earlier?.kind === "dict" && value.kind === "dict")
    return dict(new Map([...earlier.entries, ...value.entries]));
  return combine(earlier, value);
}

/** Two maps are merged, and anything else is joined into a list. */
function combine(earlier: Value | undefined, later: Value): Value {
  if (!earlier) return later;
  return asMap(earlier) && asMap(later) ? mergeMaps(earlier, later) : joinItems(earlier, later);
}

/** A map with the entry at a dotted path updated. `where` names `holder` in errors. */
function withEntry(
  holder: Value | undefined,
  [step = "", ...rest]: readonly string[],
  where: string,
  update: (old: Value | undefined) => Value,
  unshared?: OwnedMaps,
): Dict {
  const map = asMap(holder ?? EMPTY_DICT);
  if (!map) {
    fail(
      "invalid-value",
      `"${where}.${step}" cannot be set, because "${where}" is not a map.`,
      `Make "${where}" a map, or set it whole.`,
    );
  }
  const old = map.entries.get(step)?.value;
  const value =
    rest.length > 0 ? withEntry(old, rest, `${where}.${step}`, update, unshared) : update(old);
  const entries = writable(map.entries, unshared).set(step, {
    key: data(step, value.origin),
    value,
  });
  const origin = map.origin ?? value.origin;
  // `dict` looks at every entry, which is only needed when a placeholder may have been removed.
  return old?.dynamic && !value.dynamic
    ? dict(entries, origin)
    : { kind: "dict", entries, dynamic: map.dynamic || value.dynamic, origin };
}

/** The agent's value of a slot, unless the execution hides it. */
export function agentValue(layers: Layers, name: string): Value | undefined {
  const value = layers.agent.get(name)?.value;
  return value && layers.execution.get(name)?.hidesAgent ? undefined : value;
}

/**
 * A slot's value across both scopes. `prepare` fills each side first, since a placeholder may turn
 * into a map or list.
 */
export function mergedValue(
  layers: Layers,
  name: string,
  prepare: (value: Value) => Value | undefined = (value) => value,
): Value | undefined {
  const own = layers.execution.get(name)?.value;
  const execution = own && prepare(own);
  const agent = agentValue(layers, name);
  if (!agent || (execution && definitionOf(name).merge === "never")) return execution;
  return mergeScopes(prepare(agent), execution);
}

/** Whether the examples are sent as turns. The execution's choice wins over the agent's. */
export function sendsExamplesAsTurns({ agent, execution }: Layers): boolean {
  const own = execution.get("examples");
  return own?.asTurns ?? (!own?.hidesAgent && agent.get("examples")?.asTurns === true);
}
