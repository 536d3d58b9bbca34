// Converts the slots of a file that Agently exported, so that they mean what they do in Agently.
import { fail } from "../../core/errors.js";
import { FORMAT_NAMES } from "../../core/format-names.js";
import { withRootKeys } from "../../output/shape/output.js";
import { child, type Dict, dict, dictOf, list, stringOf, type Value } from "../../value/value.js";
import { valueToJsonText } from "../../value/write-json.js";
import { nearestDirective } from "../directives.js";
import { EXECUTION_BLOCKS } from "../entries.js";
import { fromAgentlyShape } from "./shapes.js";

export const FORMAT_KEY = "output_format";

/** With these, Agently ignores the output's shape. */
const UNSTRUCTURED_FORMATS = ["text", "markdown"];

/** The prompt in slotwise's notation. One that uses nothing of Agently's keeps its meaning. */
export function fromAgentlyExport(prompt: Dict): Dict {
  const blocks = EXECUTION_BLOCKS.filter((name) => prompt.entries.has(name));
  const isExport = prompt.entries.has(".agent") && blocks.length > 0;
  let result = convertOutput(prompt, isExport);
  for (const name of [".agent", ...blocks]) {
    const block = child(prompt, name);
    if (block?.kind !== "dict") continue;
    const slots = convertOutput(block, isExport);
    result = withEntry(
      result,
      name,
      name === ".agent" ? slots : withoutRepeats(slots, child(result, ".agent")),
    );
  }
  return result;
}

/** Replaces the value of a key that the map has, or removes the key. */
function withEntry(map: Dict, name: string, value: Value | undefined): Dict {
  const entry = map.entries.get(name);
  if (!entry || entry.value === value) return map;
  const entries = new Map(map.entries);
  if (value) entries.set(name, { key: entry.key, value });
  else entries.delete(name);
  return dict(entries, map.origin);
}

const isDirective = (node: Value): boolean =>
  node.kind === "dict" && [...node.entries.keys()].some(nearestDirective);

/** Agently writes an output's format beside it. Any other `output_format` is a custom slot. */
function convertOutput(slots: Dict, isExport: boolean): Dict {
  const output = child(slots, "output");
  if (!output || (output.kind === "data" && output.value === null)) return slots;
  const shape = fromAgentlyShape(output, isExport);
  const formatNode = child(slots, FORMAT_KEY);
  const format = stringOf(formatNode) ?? "";
  if (isExport && UNSTRUCTURED_FORMATS.includes(format) && shape.kind !== "data")
    fail(
      "unknown-format",
      `${FORMAT_KEY} asks for plain ${format}, but output asks for data.`,
      `For a reply in ${format}, remove output. For data, remove ${FORMAT_KEY}.`,
      formatNode?.origin,
    );
  if (!FORMAT_NAMES.some((name) => name === format)) return withEntry(slots, "output", shape);
  const root = isDirective(shape) ? dictOf([["$type", shape]], shape.origin) : shape;
  const withoutFormat = withEntry(slots, FORMAT_KEY, undefined);
  return withEntry(withoutFormat, "output", withRootKeys(root, { $format: format }));
}

/**
 * What an execution's value adds to the agent's: nothing if it is a copy, and the further items if
 * it is a longer list.
 */
export function withoutInherited(agent: Value | undefined, execution: Value): Value | undefined {
  if (agent?.kind !== execution.kind || (agent.kind === "data" && agent.value === null))
    return execution;
  const inherited = valueToJsonText(agent);
  if (inherited === valueToJsonText(execution)) return undefined;
  if (agent.kind !== "list" || execution.kind !== "list" || agent.items.length === 0)
    return execution;
  const count = agent.items.length;
  const startsWithCopy = inherited === valueToJsonText(list(execution.items.slice(0, count)));
  return startsWithCopy ? list(execution.items.slice(count), execution.origin) : execution;
}

/** In Agently, an execution starts as a copy of its agent's slots, yet each is sent only once. */
function withoutRepeats(execution: Dict, agent: Value | undefined): Dict {
  if (agent?.kind !== "dict" || isDirective(execution)) return execution;
  const entries = [...execution.entries].flatMap(([name, { key, value }]) => {
    const added = withoutInherited(child(agent, name), value);
    return added ? [[name, { key, value: added }] as const] : [];
  });
  return dict(new Map(entries), execution.origin);
}
