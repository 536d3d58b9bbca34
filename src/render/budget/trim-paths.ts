// Checks the paths in `trim`, and finds the parts of a plan that they name.
import { fail } from "../../core/errors.js";
import { excerpt } from "../../core/json.js";
import { nearestName, suggestName } from "../../core/suggest.js";
import type { Trim } from "../../slots/definitions/budget.js";
import type { Layers } from "../../slots/layer.js";
import { isCustomSlot, isTextSlot, STANDARD_SLOTS, standardName } from "../../slots/names.js";
import { child, stringOf, type Value } from "../../value/value.js";
import type { Plan } from "../plan.js";
import { trimmableExamples, trimmableHistory } from "./trim-turns.js";
import { type FitContext, trimmableList, trimmableText } from "./trim-values.js";
import type { Trimmable } from "./trimmable.js";

const CONVERSATION = "memory";

/** The steps of an entry's path, with the slot under its standard name. */
function stepsOf({ steps: [head = "", ...rest] }: Trim): string[] {
  const slot = standardName(head) ?? head;
  return [slot === "chat_history" ? CONVERSATION : slot, ...rest];
}

const isConversation = (trim: Trim): boolean =>
  trim.steps.length === 1 && stepsOf(trim)[0] === CONVERSATION;

function checkSlot(trim: Trim, { agent, execution }: Layers): void {
  const [slot = ""] = stepsOf(trim);
  const customSlots = [...agent.keys(), ...execution.keys()].filter(isCustomSlot);
  const names = [...STANDARD_SLOTS.filter(isTextSlot), ...customSlots];
  if (isConversation(trim) || names.includes(slot)) return;
  const isKnownSlot = standardName(slot) !== undefined || slot === CONVERSATION;
  fail(
    "invalid-value",
    `trim names ${excerpt(trim.path)}, which ${isKnownSlot ? "a budget cannot trim" : "is in no slot of this prompt"}.`,
    suggestName(slot, [CONVERSATION, ...names]),
    trim.origin,
  );
}

/**
 * Checks `trim` at every render, so that a mistake shows before the first request that is too long.
 */
export function checkTrims(trims: readonly Trim[], layers: Layers): void {
  const seen: Trim[] = [];
  for (const trim of trims) {
    checkSlot(trim, layers);
    if (trim.step > 1 && !isConversation(trim)) {
      const problem = `trim gives ${excerpt(trim.path)} a step, which only memory can have.`;
      fail("invalid-value", problem, "Remove the step.", trim.origin);
    }
    const steps = stepsOf(trim);
    const overlaps = (other: Trim): boolean =>
      stepsOf(other).every((step, index) => index >= steps.length || step === steps[index]);
    const earlier = seen.find(overlaps);
    if (earlier) {
      const problem = `trim names both ${excerpt(earlier.path)} and ${excerpt(trim.path)}, which overlap.`;
      fail("invalid-value", problem, "Remove one of them.", trim.origin);
    }
    seen.push(trim);
  }
}

/** The values at an entry's path, by section. Only `info` can have two. */
function valuesAt(
  plan: Plan,
  [slot, ...steps]: readonly string[],
): [section: number, value: Value][] {
  return plan.sections.flatMap((section, index): [number, Value][] => {
    const value =
      section.slot === slot ? steps.reduce<Value | undefined>(child, section.value) : undefined;
    return value ? [[index, value]] : [];
  });
}

/**
 * The parts that one entry names, in trimming order. There are none if this request lacks the path.
 */
export function findTrimmables(trim: Trim, plan: Plan, context: FitContext): Trimmable[] {
  if (isConversation(trim)) return [trimmableHistory(plan, trim, context.counter)];
  const [slot, ...steps] = stepsOf(trim);
  if (slot === "examples" && steps.length === 0 && plan.examples)
    return [trimmableExamples(plan.examples, trim, context.counter)];
  return valuesAt(plan, stepsOf(trim))
    .toReversed()
    .flatMap(([section, value]) => {
      if (value.kind === "list") return trimmableList(value, { section, steps }, trim, context);
      return trim.cut && stringOf(value) !== undefined
        ? trimmableText(value, { section, steps }, trim, context)
        : [];
    });
}

/** For an over-budget error: why an entry freed less room than its author may have expected. */
export function hintFor(trim: Trim, plan: Plan): string | undefined {
  const { path } = trim;
  const steps = stepsOf(trim);
  const value = valuesAt(plan, steps)[0]?.[1];
  if (value?.kind === "dict")
    return `${path} is a map, which is never trimmed: name a list or a text in it.`;
  if (stringOf(value) !== undefined && !trim.cut)
    return `${path} is a text, which is cut only with cut: true.`;
  if (trim.keep > 0) return `${path} has keep: ${trim.keep}.`;
  const holder = value ? undefined : valuesAt(plan, steps.slice(0, -1)).at(-1)?.[1];
  if (holder?.kind !== "dict") return undefined;
  const meant = nearestName(steps.at(-1) ?? "", [...holder.entries.keys()], 2);
  return `This request has no ${path}${meant ? `; did you mean "${meant}"?` : "."}`;
}
