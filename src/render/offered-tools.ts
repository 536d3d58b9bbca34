// Decides which tools a request offers, and checks its tool choice.
import { fail } from "../core/errors.js";
import { excerpt, isRecord, isSameJson, type Json, type JsonObject } from "../core/json.js";
import { type Message, textOf } from "../core/messages.js";
import type { ToolChoice, ToolDefinition } from "../core/model.js";
import { suggestName } from "../core/suggest.js";
import type { Shape } from "../output/shape/shape.js";
import { toolEntriesIn } from "../slots/definitions/tools.js";
import { readToolChoice } from "../tools/tool-declarations.js";
import { Tool, type ToolGroup } from "../tools/tools.js";
import { toJson } from "../value/value.js";
import type { Resolver } from "./resolver.js";
import { turnsOf } from "./turns.js";

export interface OfferedTool {
  readonly tool: Tool;
  readonly definition: ToolDefinition;
  readonly shape: Shape;
}

/** The `options` or `metadata` slot as JSON. It is empty while it is one unfilled placeholder. */
export function mapSlot(resolver: Resolver, name: "options" | "metadata"): JsonObject {
  const value = resolver.slot(name);
  const finished = value && resolver.fillReferences(value, name, "leave");
  if (!finished || (finished.kind === "text" && finished.whole)) return {};
  const json = toJson(finished);
  if (isRecord(json)) return json;
  const problem = `${name} was filled with ${excerpt(json)}.`;
  return fail("invalid-value", problem, "Pass a map.", finished.origin);
}

/** All values in the input, without its keys, for matching a group's `when`. */
const wordsIn = (json: Json): string =>
  typeof json === "object" && json !== null
    ? Object.values(json).map(wordsIn).join("\n")
    : String(json ?? "");

/** The input as text, or without one the last user message of the `prompt` slot. */
function questionText(resolver: Resolver): string {
  const input = resolver.slot("input");
  if (input) return wordsIn(toJson(input));
  const question = turnsOf(resolver, "prompt").findLast(({ message }) => message.role === "user");
  return textOf(question?.message.content ?? "");
}

/** The tools and the groups that match this request's input, in order. */
export function activeEntries(resolver: Resolver): readonly (Tool | ToolGroup)[] {
  const entries = toolEntriesIn(resolver.slot("tools"));
  if (entries.every((entry) => entry instanceof Tool)) return entries;
  const text = questionText(resolver);
  const metadata = mapSlot(resolver, "metadata");
  return entries.filter((entry) => entry instanceof Tool || entry.matches(text, metadata));
}

/** The tools by name, with their placeholders filled. The same tool may be listed twice. */
export function offeredTools(
  resolver: Resolver,
  entries: readonly (Tool | ToolGroup)[],
): Map<string, OfferedTool> {
  const offered = new Map<string, OfferedTool>();
  for (const tool of entries.flatMap((entry) => (entry instanceof Tool ? entry : entry.tools))) {
    const compiled = tool.compile(
      resolver.fillReferences(
        resolver.fillArgs(tool.declaration) ?? tool.declaration,
        "tools",
        "point",
      ),
    );
    const earlier = offered.get(tool.name);
    if (!earlier) offered.set(tool.name, { tool, ...compiled });
    else if (
      earlier.tool.run !== tool.run ||
      !isSameJson(earlier.definition, compiled.definition)
    ) {
      fail(
        "duplicate-name",
        `Two different tools are named "${tool.name}".`,
        "Rename one of them.",
        tool.declaration.origin,
      );
    }
  }
  return offered;
}

/** A forced choice holds for the first round only, or the model could never answer. */
export const afterFirstRound = (choice: ToolChoice | undefined): ToolChoice | undefined =>
  choice === undefined || choice === "none" ? choice : "auto";

/** The tool choice to send, checked against the tools that are offered. */
export function toolChoiceOf(
  resolver: Resolver,
  offered: ReadonlyMap<string, OfferedTool>,
  followUp: readonly Message[],
): ToolChoice | undefined {
  const supplied = resolver.slot("tool_choice");
  const value = supplied && resolver.fillReferences(supplied, "tool_choice", "leave");
  if (!value || value.dynamic) return undefined;
  const choice = readToolChoice(value);
  if (typeof choice === "object" && !offered.has(choice.name)) {
    fail(
      "invalid-value",
      `The tool choice names ${excerpt(choice.name)}, which is not offered.`,
      suggestName(choice.name, [...offered.keys(), "auto", "none", "required"]),
      value.origin,
    );
  }
  if (offered.size === 0) {
    if (choice !== "required") return undefined;
    const problem = "A tool call is required, but no tool is offered.";
    return fail("invalid-value", problem, "Add tools, or remove the tool choice.", value.origin);
  }
  return followUp.some(({ role }) => role === "tool") ? afterFirstRound(choice) : choice;
}
