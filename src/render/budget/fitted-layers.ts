// Writes a trimmed plan back into slots, for an export that cannot hold the budget's tokenizer.
import type { Scope } from "../../core/source.js";
import { agentValue, type Layers, type Slot } from "../../slots/layer.js";
import { isTextSlot } from "../../slots/names.js";
import { list, type Value } from "../../value/value.js";
import type { Plan } from "../plan.js";

/** The layers with each text slot as `fitted` has it. `whole` is the plan before trimming. */
export function fittedLayers(layers: Layers, whole: Plan, fitted: Plan): Layers {
  const changed: Record<Scope, Map<string, Slot>> = {
    agent: new Map(layers.agent),
    execution: new Map(layers.execution),
  };
  const replace = (scope: Scope, name: string, value: Value): void => {
    changed[scope].set(name, { hidesAgent: false, ...layers[scope].get(name), value });
  };
  for (const [index, section] of fitted.sections.entries()) {
    const { slot, role } = section;
    const value =
      slot === "examples" && fitted.examples
        ? list(fitted.examples.map((one) => one.value))
        : section.value;
    // Outside the system message a slot may hold a copy of another, and that copy was not trimmed.
    const isAsWritten = role === "system" && section === whole.sections[index];
    if (!value || !isTextSlot(slot) || isAsWritten) continue;
    if (slot === "info") replace(role === "system" ? "agent" : "execution", slot, value);
    else if (!agentValue(layers, slot)) replace("execution", slot, value);
    else {
      // The section is the two scopes merged, so the execution has nothing to add.
      replace("agent", slot, value);
      const own = layers.execution.get(slot);
      if (own) changed.execution.set(slot, { ...own, value: undefined });
    }
  }
  return changed;
}
