// Lists the tools in the `tools` slot, and gives them functions by name.

import { Tool, ToolGroup } from "../tools/tools.js";
import { mapItems, possibleItems } from "../value/conditions.js";
import type { Value } from "../value/value.js";
import { toolEntriesIn } from "./definitions/tools.js";

/** The `run` of each tool, by the tool's name. */
export type ToolRuns = ReadonlyMap<string, Tool["run"]>;

/** Every tool, in any group and in any branch of a condition. */
export function toolsIn(value: Value | undefined): Tool[] {
  return possibleItems(value)
    .flatMap(toolEntriesIn)
    .flatMap((entry) => (entry instanceof Tool ? entry : entry.tools));
}

/** The slot's value, where each tool that `runs` names has that function in place of its own. */
export function withToolRuns(value: Value, runs: ToolRuns): Value {
  const bind = (tool: Tool): Tool =>
    runs.has(tool.name) ? tool.withRun(runs.get(tool.name)) : tool;
  function bindItem(item: Value): Value {
    if (item.kind !== "held") return item;
    const entry = item.held;
    if (entry instanceof Tool) return { ...item, held: bind(entry) };
    if (!(entry instanceof ToolGroup)) return item;
    const group = new ToolGroup(entry.name, entry.tools.map(bind), entry.system, entry.when);
    return { ...item, held: group };
  }
  return mapItems(value, bindItem);
}
