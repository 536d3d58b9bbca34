// Fills a value again only when an answer to one of its placeholders has changed.
import type { Limits } from "../core/limits.js";
import { type Filler, fill } from "../value/fill.js";
import { metered } from "../value/meter.js";
import {
  eachDynamic,
  isPlaceholder,
  type Placeholder,
  type Value,
  written,
} from "../value/value.js";

interface Memory {
  /** Absent where the value holds a template, whose result cannot be foreseen. */
  readonly placeholders?: readonly (readonly [Placeholder, isWhole: boolean])[];
  answers?: readonly (Value | undefined)[];
  result?: Value;
}

function memoryOf(value: Value): Memory {
  const placeholders: [Placeholder, boolean][] = [];
  let hasTemplate = false;
  eachDynamic(value, (leaf) => {
    if (leaf.kind === "template") hasTemplate = true;
    else
      for (const part of leaf.parts) if (isPlaceholder(part)) placeholders.push([part, leaf.whole]);
  });
  return hasTemplate ? {} : { placeholders };
}

function isSame(a: Value | undefined, b: Value | undefined): boolean {
  if (a === b) return true;
  if (a?.kind === "data") return b?.kind === "data" && a.value === b.value;
  const isPointer = (value: Value | undefined): boolean =>
    value?.kind === "text" && value.parts.length === 1 && value.parts[0]?.kind === "literal";
  return (
    a?.kind === "text" &&
    b?.kind === "text" &&
    isPointer(a) &&
    isPointer(b) &&
    written(a) === written(b)
  );
}

/** A `fill` that returns its last result while every placeholder gets the same answer, so that what was made from it is reused too. */
export function reusingFill(): (value: Value, filler: Filler, limits: Limits) => Value {
  const memories = new WeakMap<Value, Memory>();
  return (value, filler, limits) => {
    const memory = memories.get(value) ?? memoryOf(value);
    memories.set(value, memory);
    if (!memory.placeholders) return fill(value, metered(filler, limits));
    const answers = memory.placeholders.map(([part, isWhole]) => filler.placeholder(part, isWhole));
    if (
      !memory.result ||
      !answers.every((answer, index) => isSame(answer, memory.answers?.[index]))
    ) {
      memory.result = answers.some(Boolean) ? fill(value, metered(filler, limits)) : value;
      memory.answers = answers;
    }
    return memory.result;
  };
}
