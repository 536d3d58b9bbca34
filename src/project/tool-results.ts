// Makes a prompt's tools answer with the results that a sample or a case gives for them.
import { fail } from "../core/errors.js";
import { suggestName } from "../core/suggest.js";
import type { Draft } from "../render/draft.js";
import { type Layer, type Layers, mergedValue } from "../slots/layer.js";
import { toolsIn, withToolRuns } from "../slots/tool-runs.js";
import { toJson, type Value } from "../value/value.js";

const entriesOf = (results: Value | undefined): [string, Value][] =>
  results?.kind === "dict" ? [...results.entries].map(([name, { value }]) => [name, value]) : [];

/** The layers with a `run` for each tool that has a result. It replaces the tool's own `run`. */
export function withToolResults({ layers }: Draft, results: Value): Layers {
  const runs = new Map(entriesOf(results).map(([name, result]) => [name, () => toJson(result)]));
  const answerLayer = (layer: Layer): Layer => {
    const slot = layer.get("tools");
    if (!slot?.value) return layer;
    return new Map(layer).set("tools", { ...slot, value: withToolRuns(slot.value, runs) });
  };
  return { agent: answerLayer(layers.agent), execution: answerLayer(layers.execution) };
}

/** Throws if a result is for a tool that the prompt does not have, and so would never be used. */
export function requireAnsweredTools({ layers }: Draft, results: Value | undefined): void {
  for (const [name, { origin }] of entriesOf(results)) {
    const names = toolsIn(mergedValue(layers, "tools")).map((tool) => tool.name);
    if (names.includes(name)) continue;
    fail(
      "unknown-key",
      `tool_results has a result for "${name}", which is not a tool of the prompt.`,
      names.length > 0 ? suggestName(name, names) : "Add the tool, or remove the result.",
      origin,
    );
  }
}
