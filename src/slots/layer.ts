// The slots of the two scopes, and what one write does to them.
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
import { joinItems, mergeMaps, mergeScopes } from "./merge.js";
import type { SlotKey } from "./names.js";
import { definitionOf } from "./table.js";

export interface Slot {
  /** Absent where the slot was removed with `null`. */
  readonly value?: Value;
  /** Whether the agent's value of this slot is left out. */
  readonly hidesAgent: boolean;
  /** A custom slot's name, where it has placeholders. */
  readonly label?: Text;
  readonly origin?: Origin;
  readonly asTurns?: boolean;
  /** What the slot would be without the registered prompt file that wrote to it. */
  readonly withoutRegistered?: { readonly slot: Slot | undefined };
}

export type Layer = ReadonlyMap<string, Slot>;

export type Layers = Readonly<Record<Scope, Layer>>;

export const NO_LAYERS: Layers = { agent: new Map(), execution: new Map() };

/** The origin of all that code sets, by which it can be told from what a file holds. */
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
  /** Whether it comes from `prompt(name)`, so that the next such call takes it back. */
  readonly isRegistered?: boolean;
}

/**
 * The maps that a series of assignments has made and nothing else has seen. Copying them again each
 * time would be quadratic.
 */
export type Unshared = Set<ReadonlyMap<string, unknown>>;

function writable<T>(map: ReadonlyMap<string, T>, unshared: Unshared | undefined): Map<string, T> {
  if (unshared?.has(map)) return map as Map<string, T>;
  const copy = new Map<string, T>();
  // Every setter comes through here, and this is quicker than both the constructor and a loop over
  // entries.
  map.forEach((kept, key) => {
    copy.set(key, kept);
  });
  unshared?.add(copy);
  return copy;
}

export function assign(layers: Layers, assignment: Assignment, unshared?: Unshared): Layers {
  const { scope, name } = assignment;
  const slot = slotAfter(layers[scope].get(name), assignment, unshared);
  const layer = writable(layers[scope], unshared).set(name, slot);
  return scope === "agent"
    ? { agent: layer, execution: layers.execution }
    : { agent: layers.agent, execution: layer };
}

function slotAfter(earlier: Slot | undefined, assignment: Assignment, unshared?: Unshared): Slot {
  const { name, path, value, mode, label, origin, asTurns, isRegistered } = assignment;
  const { merge } = definitionOf(name);
  const accumulates = mode === undefined && (merge === "accumulate" || merge === "by-name");
  const isRemoval = path.length === 0 && isNull(value);
  const isAdding = !isRemoval && (path.length > 0 || mode === "merge" || accumulates);
  const unregistered = earlier?.withoutRegistered;
  return {
    value: isRemoval
      ? undefined
      : isAdding
        ? addToValue(earlier?.value, assignment, unshared)
        : value,
    hidesAgent: isRemoval || mode === "replace" || (isAdding && earlier?.hidesAgent === true),
    label,
    origin,
    asTurns: asTurns ?? (isAdding ? earlier?.asTurns : undefined),
    withoutRegistered: isRegistered
      ? (unregistered ?? { slot: earlier })
      : unregistered && isAdding
        ? { slot: slotAfter(unregistered.slot, assignment) }
        : undefined,
  };
}

/** The layers as they would be had `prompt(name)` never applied a file to them. */
export function withoutRegistered(layers: Layers): Layers {
  const restored = (layer: Layer): Layer => {
    const slots = new Map<string, Slot>();
    for (const [name, current] of layer) {
      const slot = current.withoutRegistered ? current.withoutRegistered.slot : current;
      if (slot) slots.set(name, slot);
    }
    return slots;
  };
  return { agent: restored(layers.agent), execution: restored(layers.execution) };
}

function addToValue(
  earlier: Value | undefined,
  { name, path, value, mode }: Assignment,
  unshared?: Unshared,
): Value {
  if (path.length > 0)
    return withEntry(
      earlier,
      path,
      name,
      (old) => (mode === "merge" ? combine(old, value) : value),
      unshared,
    );
  const { merge } = definitionOf(name);
  if (merge === "never") return value;
  if (merge === "by-name" && earlier?.kind === "dict" && value.kind === "dict")
    return dict(new Map([...earlier.entries, ...value.entries]));
  return combine(earlier, value);
}

function combine(earlier: Value | undefined, later: Value): Value {
  if (!earlier) return later;
  return earlier.kind === "dict" && later.kind === "dict"
    ? mergeMaps(earlier, later)
    : joinItems(earlier, later);
}

function withEntry(
  holder: Value | undefined,
  [step = "", ...rest]: readonly string[],
  where: string,
  update: (old: Value | undefined) => Value,
  unshared?: Unshared,
): Dict {
  const map = holder ?? EMPTY_DICT;
  if (map.kind !== "dict") {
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
  prepare?: (value: Value) => Value | undefined,
): Value | undefined {
  const own = layers.execution.get(name);
  let agent = own?.hidesAgent ? undefined : layers.agent.get(name)?.value;
  let execution = own?.value;
  if (prepare) execution &&= prepare(execution);
  if (!agent || (execution && definitionOf(name).merge === "never")) return execution;
  if (prepare) agent = prepare(agent);
  return mergeScopes(agent, execution);
}

/** Whether the examples are sent as turns. The execution's word counts first. */
export function sendsTurns({ agent, execution }: Layers): boolean {
  const own = execution.get("examples");
  return own?.asTurns ?? (!own?.hidesAgent && agent.get("examples")?.asTurns === true);
}
