// Makes a prompt's tools answer with the results that a sample or a case gives for them.
import { fail } from "../core/errors.js";
import { suggestName } from "../core/suggest.js";
import type { Draft } from "../render/draft.js";
import { type ToolEntry, toolEntriesIn } from "../slots/definitions/tools.js";
import { type Layer, type Layers, mergedValue } from "../slots/layer.js";
import { Tool, ToolGroup } from "../tools/tools.js";
import { held, list, toJson, type Value } from "../value/value.js";

const entriesOf = (results: Value | undefined): [string, Value][] =>
  results?.kind === "dict" ? [...results.entries].map(([name, { value }]) => [name, value]) : [];

/** The layers with a `run` for each tool that has a result. It replaces the tool's own `run`. */
export function withToolResults({ layers, settings }: Draft, results: Value): Layers {
  const runs = new Map(entriesOf(results).map(([name, result]) => [name, () => toJson(result)]));
  const answerTool = (tool: Tool): Tool => {
    const run = runs.get(tool.name);
    return run ? new Tool(tool.declaration, run, settings.host.compileSchema) : tool;
  };
  const answerEntry = (entry: ToolEntry): ToolEntry =>
    entry instanceof Tool
      ? answerTool(entry)
      : new ToolGroup(entry.name, entry.tools.map(answerTool), entry.system, entry.when);
  const answerLayer = (layer: Layer): Layer => {
    const slot = layer.get("tools");
    if (!slot?.value) return layer;
    const { origin } = slot.value;
    const entries = toolEntriesIn(slot.value).map((entry) => held(answerEntry(entry), origin));
    return new Map(layer).set("tools", { ...slot, value: list(entries, origin) });
  };
  return { agent: answerLayer(layers.agent), execution: answerLayer(layers.execution) };
}

/** Throws if a result is for a tool that the prompt does not have, and so would never be used. */
export function requireAnsweredTools({ layers }: Draft, results: Value | undefined): void {
  for (const [name, { origin }] of entriesOf(results)) {
    const names = toolEntriesIn(mergedValue(layers, "tools"))
      .flatMap((entry) => (entry instanceof Tool ? entry : entry.tools))
      .map((tool) => tool.name);
    if (names.includes(name)) continue;
    fail(
      "unknown-key",
      `tool_results has a result for "${name}", which is not a tool of the prompt.`,
      names.length > 0 ? suggestName(name, names) : "Add the tool, or remove the result.",
      origin,
    );
  }
}
