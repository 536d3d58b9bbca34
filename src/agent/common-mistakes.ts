// Helps with calls that are right in another library, and here would send the model something that nobody meant.
import { fail } from "../core/errors.js";
import { isRecord } from "../core/json.js";
import { Prompt } from "../prompts/prompt.js";
import type { Settings } from "../render/draft.js";
import type { Assignment, Layers } from "../slots/layer.js";
import { definitionOf } from "../slots/table.js";

const warned = new WeakMap<Settings, Set<string>>();

/** Once for each agent, since a setter may be called for every request. */
function warnOnce(agent: Settings, topic: string, message: string): void {
  const topics = warned.get(agent) ?? new Set();
  if (topics.has(topic)) return;
  warned.set(agent, topics.add(topic));
  console.warn(`slotwise: ${message}`);
}

/** A name with an ending, or a path from here: "rules.md", "./rules" or "../rules". */
const FILE_PATH = /\.[a-z]\w{0,9}$|^\.\.?[\\/]/i;

/** The key of `{ $include }`, or of a `{ path }` that names a file, which other libraries would read. */
function fileKeyOf(input: unknown): string | undefined {
  if (!isRecord(input)) return undefined;
  if (Object.hasOwn(input, "$include")) return "$include";
  const { path } = input;
  const namesFile = path instanceof URL || (typeof path === "string" && FILE_PATH.test(path));
  return namesFile && Object.keys(input).length === 1 ? "path" : undefined;
}

export function refuseMisusedText(slot: string, input: unknown): void {
  const { isText, isAuthored } = definitionOf(slot);
  if (!isText) return;
  const role =
    slot === "system" || slot === "role" ? "system" : slot === "developer" ? slot : undefined;
  const asRole = role ? `, { role: "${role}" }` : "";
  for (const item of Array.isArray(input) ? input : [input]) {
    const fileKey = isAuthored ? fileKeyOf(item) : undefined;
    if (item instanceof Prompt)
      fail(
        "invalid-value",
        `${slot}() was given a Prompt, which is messages and not text.`,
        `Pass it to prompt(), as in prompt(Prompt.from(text${asRole})), or pass ${slot}() its formatText().`,
      );
    if (fileKey)
      fail(
        "invalid-value",
        `${slot}({ ${fileKey} }) reads no file, so it would send the path to the model.`,
        `Use prompt(Prompt.from({ path }${asRole})), or write $include in a prompt file and load() that. ` +
          "To send the map itself, wrap it in verbatim().",
      );
  }
}

/** Two files that are loaded into one agent blend, where their author probably wanted two prompts. */
export function warnOfReplacedOutput(
  layers: Layers,
  assignments: readonly Assignment[],
  agent: Settings,
): void {
  const next = assignments.findLast(({ name, path }) => name === "output" && path.length === 0)
    ?.origin?.span?.source;
  const earlier = (layers.execution.get("output") ?? layers.agent.get("output"))?.origin?.span
    ?.source;
  if (!next || !earlier || (next.file ?? next.text) === (earlier.file ?? earlier.text)) return;
  warnOnce(
    agent,
    "second file",
    `${next.file ?? "A second prompt"} replaces the output of ${earlier.file ?? "the first"}, because ` +
      "loadYamlPrompt() and loadJsonPrompt() change the agent itself. For separate prompts, use agent.load(path).",
  );
}
