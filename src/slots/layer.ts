import { fail } from "../core/errors.js";
import type { Origin, Scope } from "../core/source.js";
import { type Dict, data, dict, EMPTY_DICT, isNull, type Text, type Value } from "../value/value.js";
import { joinItems, mergeMaps, mergeScopes } from "./merge.js";
import type { SlotKey } from "./names.js";

export interface Slot {
  /** Absent where the slot was removed with `null`. */
  readonly value?: Value;
  /** Whether the agent's value of this slot is left out. */
  readonly hidesAgent: boolean;
  /** A custom slot's name, where it has placeholders. */
  readonly label?: Text;
  readonly origin?: Origin;
}

export type Layer = ReadonlyMap<string, Slot>;

export interface Layers extends Readonly<Record<Scope, Layer>> {
  /** One object for all the layers that differ only in their input, on which the renderer keeps what they share. */
  readonly family: { kept?: unknown };
}

export const NO_LAYERS: Layers = { agent: new Map(), execution: new Map(), family: {} };

/** One write to a slot, from a setter or from a key in a file. */
export interface Assignment extends SlotKey {
  readonly scope: Scope;
  readonly value: Value;
  readonly mode?: "replace" | "merge";
  readonly label?: Text;
  /** Where its key is. */
  readonly origin?: Origin;
}

const ACCUMULATING = new Set(["args", "metadata", "options", "validate", "ensure_keys"]);
const NEVER_MERGED = new Set(["output", "prompt", "tool_choice"]);

/** The maps that a series of assignments has made and nothing else has seen. Copying them again each time would be quadratic. */
export type Unshared = Set<ReadonlyMap<string, unknown>>;

function writable<T>(map: ReadonlyMap<string, T>, unshared: Unshared | undefined): Map<string, T> {
  if (unshared?.has(map)) return map as Map<string, T>;
  const copy = new Map<string, T>();
  for (const [key, kept] of map) copy.set(key, kept);
  unshared?.add(copy);
  return copy;
}

export function assign(layers: Layers, assignment: Assignment, unshared?: Unshared): Layers {
  const { scope, name, path, value, mode, label, origin } = assignment;
  const earlier = layers[scope].get(name);
  const isAdding = path.length > 0 || mode === "merge" || (mode === undefined && ACCUMULATING.has(name));
  const isRemoval = path.length === 0 && isNull(value);
  const slot: Slot = {
    value: isRemoval ? undefined : isAdding ? added(earlier?.value, assignment, unshared) : value,
    hidesAgent: isRemoval || mode === "replace" || (isAdding && earlier?.hidesAgent === true),
    label,
    origin,
  };
  const layer = writable(layers[scope], unshared).set(name, slot);
  return {
    agent: scope === "agent" ? layer : layers.agent,
    execution: scope === "agent" ? layers.execution : layer,
    family: name === "input" ? layers.family : {},
  };
}

function added(earlier: Value | undefined, { name, path, value, mode }: Assignment, unshared?: Unshared): Value {
  if (path.length > 0)
    return withEntry(earlier, path, name, (old) => (mode === "merge" ? combined(old, value) : value), unshared);
  if (NEVER_MERGED.has(name)) return value;
  // One request's object must not blend with another's, so a repeated argument is replaced whole.
  if (name === "args" && earlier?.kind === "dict" && value.kind === "dict")
    return dict(new Map([...earlier.entries, ...value.entries]));
  return combined(earlier, value);
}

function combined(earlier: Value | undefined, later: Value): Value {
  if (!earlier) return later;
  return earlier.kind === "dict" && later.kind === "dict" ? mergeMaps(earlier, later) : joinItems(earlier, later);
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
  const value = rest.length > 0 ? withEntry(old, rest, `${where}.${step}`, update, unshared) : update(old);
  const entries = writable(map.entries, unshared).set(step, { key: data(step, value.origin), value });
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

/** A slot's value across both scopes. `prepare` fills each side first, since a placeholder may turn into a map or list. */
export function mergedValue(
  layers: Layers,
  name: string,
  prepare?: (value: Value) => Value | undefined,
): Value | undefined {
  const own = layers.execution.get(name);
  let agent = own?.hidesAgent ? undefined : layers.agent.get(name)?.value;
  let execution = own?.value;
  if (!agent && !execution) return undefined;
  if (prepare) {
    execution = execution && prepare(execution);
    agent = agent && !(execution && NEVER_MERGED.has(name)) ? prepare(agent) : undefined;
  }
  return execution && NEVER_MERGED.has(name) ? execution : mergeScopes(agent, execution);
}
