// Defines the slots that take text or data, and become sections of a message.
import { fail } from "../../core/errors.js";
import { SECTION_TITLES } from "../../output/instructions/labels.js";
import { child, isNull, type Value } from "../../value/value.js";
import type { FileContext, FileValue, SlotDefinition } from "../definition.js";
import { schemaRef } from "./shared.js";

/** In a file, `examples: { $turns: [...] }` sends the examples as user and assistant turns. */
export const TURNS_KEY = "$turns";

function examplesFromFile(node: Value, file: FileContext): FileValue {
  const turns = child(node, TURNS_KEY);
  if (!turns) return { value: file.authored(node) };
  if (node.kind === "dict" && node.entries.size > 1) {
    const problem = `${TURNS_KEY} holds all of the examples, so it cannot have other keys beside it.`;
    fail("invalid-value", problem, "Move them into its list.", node.origin);
  }
  return { value: file.authored(turns), asTurns: !isNull(turns) };
}

export const TEXT_SLOTS: readonly SlotDefinition[] = [
  {
    name: "role",
    schema: schemaRef("Who the model is. It opens the system message.", "value"),
    isText: true,
    isAuthored: true,
  },
  {
    name: "system",
    schema: schemaRef("Standing rules, in the system message after the role.", "value"),
    title: SECTION_TITLES.system,
    isText: true,
    isAuthored: true,
  },
  {
    name: "developer",
    schema: schemaRef("A developer message, sent after the system message.", "value"),
    isText: true,
    isAuthored: true,
  },
  {
    name: "info",
    schema: schemaRef(
      "Background facts. The agent's go in the system message, the execution's in the user message.",
      "value",
    ),
    title: SECTION_TITLES.info,
    isText: true,
  },
  {
    name: "instruct",
    schema: schemaRef("What the model is to do: text, a list of steps or a map.", "value"),
    title: SECTION_TITLES.instruct,
    isText: true,
    isAuthored: true,
  },
  {
    name: "examples",
    schema: schemaRef(
      "Examples. A map of input and output is written as the reply that it stands for.",
      "examples",
    ),
    title: SECTION_TITLES.examples,
    isText: true,
    hashed: "whole",
    options: ["as"],
    fromFile: examplesFromFile,
  },
  {
    name: "input",
    schema: schemaRef("The question or payload.", "value"),
    title: SECTION_TITLES.input,
    isText: true,
    hashed: "text",
  },
];

/** Any name that no other definition has. */
export const CUSTOM_SLOT: SlotDefinition = { name: "", isText: true };
