// Reuses a plan for the next input of the same draft, where making it was seen to read neither the input nor a store.
import { type Layer, type Slot, sendsTurns } from "../slots/layer.js";
import { data } from "../value/value.js";
import { compose } from "./compose.js";
import type { Settings } from "./draft.js";
import { openingOf } from "./messages.js";
import type { Plan } from "./plan.js";
import type { Resolver } from "./resolver.js";
import { inputSection } from "./sections.js";

interface Kept extends Pick<Resolver, "unfilled" | "pointers"> {
  readonly settings: Settings;
  readonly agent: Layer;
  /** The execution's slots, but for the input. */
  readonly slots: readonly Slot[];
  /** It holds nothing of the input, whose section is at `inputAt`. */
  readonly plan: Plan;
  readonly inputAt: number;
  readonly asTurns: boolean;
}

const NO_INPUT = data("");

/** By the draft's last slot, so that a plan lives no longer than the values in it. */
const kept = new WeakMap<Slot | Layer, Kept>();

function slotsBeside(input: Slot, execution: Layer): Slot[] {
  const slots: Slot[] = [];
  for (const slot of execution.values()) if (slot !== input) slots.push(slot);
  return slots;
}

function isSame(slots: readonly Slot[], others: readonly Slot[]): boolean {
  for (let index = 0; index < slots.length; index++)
    if (slots[index] !== others[index]) return false;
  return slots.length === others.length;
}

export function planOf(resolver: Resolver): Plan {
  const { layers, settings, unfilled, pointers } = resolver;
  const inputSlot = layers.execution.get("input");
  const input = inputSlot?.value;
  if (!inputSlot || !input || input.dynamic || layers.agent.has("input")) return compose(resolver);
  const slots = slotsBeside(inputSlot, layers.execution);
  if (slots.length + layers.agent.size === 0) return compose(resolver);

  const key = slots[slots.length - 1] ?? layers.agent;
  const known = kept.get(key);
  const isSameDraft =
    known?.settings === settings && known.agent === layers.agent && isSame(known.slots, slots);
  if (isSameDraft) {
    for (const placeholder of known.unfilled) unfilled.push(placeholder);
    for (const pointer of known.pointers) pointers.push(pointer);
    const sections = known.plan.sections.slice();
    sections[known.inputAt] = inputSection(resolver, input, known.asTurns);
    return { ...known.plan, sections, question: input };
  }

  const plan = compose(resolver);
  if (!resolver.hasReadRequest) {
    const asTurns = sendsTurns(layers);
    const inputAt = plan.sections.findIndex(({ slot }) => slot === "input");
    const rest = {
      ...plan,
      sections: plan.sections.with(inputAt, inputSection(resolver, NO_INPUT, asTurns)),
      question: undefined,
      opening: openingOf(plan),
    };
    const noted = { unfilled: [...unfilled], pointers: [...pointers] };
    kept.set(key, { settings, agent: layers.agent, slots, plan: rest, inputAt, asTurns, ...noted });
  }
  return plan;
}
