// Catches calls that are right in other libraries, but here would send the model something that
// the caller did not mean.
import { fail } from "../core/errors.js";
import { isRecord } from "../core/json.js";
import { Prompt } from "../prompts/prompt.js";
import type { Assignment, Layers } from "../slots/layer.js";
import { definitionOf } from "../slots/table.js";

/** A name with an extension, or a relative path: "rules.md", "./rules" or "../rules". */
const FILE_PATH = /\.[a-z]\w{0,9}$|^\.\.?[\\/]/i;

/** The key of `{ $include }`, or of a `{ path }` that names a file. Other libraries read both. */
function fileKeyOf(input: unknown): string | undefined {
  if (!isRecord(input)) return undefined;
  if (Object.hasOwn(input, "$include")) return "$include";
  const { path } = input;
  const namesFile = path instanceof URL || (typeof path === "string" && FILE_PATH.test(path));
  return namesFile && Object.keys(input).length === 1 ? "path" : undefined;
}

const MESSAGE_ROLES = new Map([
  ["role", "system"],
  ["system", "system"],
  ["developer", "developer"],
]);

/** Refuses a `Prompt` or a file reference that is given to the setter of a text slot. */
export function refuseMisusedText(slot: string, input: unknown): void {
  const { isText, isAuthored } = definitionOf(slot);
  if (!isText) return;
  const role = MESSAGE_ROLES.get(slot);
  const roleOption = role ? `, { role: "${role}" }` : "";
  for (const item of Array.isArray(input) ? input : [input]) {
    const fileKey = isAuthored ? fileKeyOf(item) : undefined;
    if (item instanceof Prompt)
      fail(
        "invalid-value",
        `${slot}() was given a Prompt, which is messages and not text.`,
        `Pass it to prompt(), as in prompt(Prompt.from(text${roleOption})), or pass ${slot}() its formatText().`,
      );
    if (fileKey)
      fail(
        "invalid-value",
        `${slot}({ ${fileKey} }) reads no file, so it would send the path to the model.`,
        `Use prompt(Prompt.from({ path }${roleOption})), or write $include in a prompt file and load() that. ` +
          "To send the map itself, wrap it in verbatim().",
      );
  }
}

/**
 * The warning for a file that replaces the output of another file in the same agent. Their slots
 * blend, where the author probably wanted two prompts.
 */
export function replacedOutputWarning(
  layers: Layers,
  assignments: readonly Assignment[],
): string | undefined {
  const newOutput = assignments.findLast(
    ({ name, path }) => name === "output" && path.length === 0,
  );
  const oldOutput = layers.execution.get("output") ?? layers.agent.get("output");
  const next = newOutput?.origin?.span?.source;
  const earlier = oldOutput?.origin?.span?.source;
  if (!next || !earlier || (next.file ?? next.text) === (earlier.file ?? earlier.text))
    return undefined;
  return (
    `${next.file ?? "A second prompt"} replaces the output of ${earlier.file ?? "the first"}, ` +
    "because loadYamlPrompt() and loadJsonPrompt() change the agent itself. " +
    "For separate prompts, use agent.load(path)."
  );
}
