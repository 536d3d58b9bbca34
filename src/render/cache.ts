// Caches what is rendered from values that did not change, so that a new input costs little.
//
// Values are immutable, so a result can be kept by a value's identity, for as long as the value
// lives. `createCachedFill` keeps that identity stable for a value that has placeholders.
import type { Limits } from "../core/limits.js";
import { withExpansionLimit } from "../value/expansion-limit.js";
import { type Filler, fill } from "../value/fill-placeholders.js";
import { eachDynamic, isPlaceholder, type Value } from "../value/value.js";

/**
 * Holds the latest result for each key, together with the other inputs that it was computed from.
 */
export class RenderCache<Result> {
  readonly #entries = new WeakMap<object, { inputs: readonly unknown[]; result: Result }>();

  /** The cached result if every input is identical to last time's, and otherwise a new one. */
  get(key: object, inputs: readonly unknown[], compute: () => Result): Result {
    const entry = this.#entries.get(key);
    if (entry?.inputs.every((input, index) => input === inputs[index])) return entry.result;
    const result = compute();
    this.#entries.set(key, { inputs, result });
    return result;
  }
}

/** Makes a `fill` that returns the same object again while each placeholder gets the same value. */
export function createCachedFill(): (value: Value, filler: Filler, limits: Limits) => Value {
  const cache = new RenderCache<Value>();
  return (value, filler, limits) => {
    const fillNow = (): Value => fill(value, withExpansionLimit(filler, limits));
    const replacements = lookUpPlaceholders(value, filler);
    if (!replacements) return fillNow();
    if (!replacements.some(Boolean)) return value;
    return cache.get(value, replacements.map(comparable), fillNow);
  };
}

/** What each placeholder would get. `undefined` if there is a template, whose result is unknown. */
function lookUpPlaceholders(value: Value, filler: Filler): (Value | undefined)[] | undefined {
  const replacements: (Value | undefined)[] = [];
  let hasTemplate = false;
  eachDynamic(value, (leaf) => {
    hasTemplate ||= leaf.kind === "template";
    if (leaf.kind !== "text") return;
    for (const part of leaf.parts)
      if (isPlaceholder(part)) replacements.push(filler.placeholder(part, leaf.whole));
  });
  return hasTemplate ? undefined : replacements;
}

/**
 * Scalars and pointers such as `[INFO]` are made anew for each render, so they compare by content.
 */
function comparable(value: Value | undefined): unknown {
  // The prefixes keep data apart from authored text that has the same characters.
  if (value?.kind === "data")
    return typeof value.value === "string" ? `data:${value.value}` : value.value;
  const onlyPart = value?.kind === "text" && value.parts.length === 1 ? value.parts[0] : undefined;
  return onlyPart?.kind === "literal" ? `literal:${onlyPart.text}` : value;
}
