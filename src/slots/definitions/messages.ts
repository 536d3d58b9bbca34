// Defines the slots that hold whole messages: `prompt`, `chat_history`, `follow_up` and memory.
import { fail } from "../../core/errors.js";
import { excerpt } from "../../core/json.js";
import { readMessage } from "../../prompts/messages.js";
import { Prompt, singleMessage, toMessage, withTextContent } from "../../prompts/prompt.js";
import { NamedPrompt } from "../../prompts/registry.js";
import { conditionalFromCode, fromCode } from "../../value/from-code.js";
import { When } from "../../value/markers.js";
import {
  child,
  data,
  dictOf,
  held,
  itemsOf,
  list,
  stringOf,
  type Value,
} from "../../value/value.js";
import type { CodeContext, SlotContext, SlotDefinition } from "../definition.js";
import { checkEach, heldAsData, holdEach, schemaRef } from "./shared.js";

/** The leading dot keeps the name `memory` free for a custom slot. */
export const MEMORY_SLOT = ".memory";

/** Looks up a prompt in the registry. If a source may supply it, only its name is held for now. */
function namedPrompt(name: string, { origin }: Value, { prompts }: SlotContext): Value {
  if (!prompts)
    fail(
      "unknown-prompt",
      `There is no prompt named ${excerpt(name)}, because the agent has no registry.`,
      "Pass createAgent({ prompts }), or for text, Prompt.fromText(text).",
    );
  const found = prompts.find(name);
  if (found && !(found instanceof Prompt))
    fail(
      "invalid-value",
      `The prompt "${name}" is a whole prompt file.`,
      "Name its path under .extends.",
    );
  return found && !prompts.hasSources
    ? { ...found.messages, origin }
    : held(new NamedPrompt(name, found?.messages), origin);
}

function promptFromCode(input: unknown, context: CodeContext): Value {
  const { limits, origin } = context;
  if (input instanceof When)
    return conditionalFromCode(input, context, (branch) => promptFromCode(branch, context));
  if (input instanceof Prompt) return { ...input.messages, origin };
  if (typeof input === "string") return dictOf([["name", data(input)]], origin);
  return fromCode(input, { name: "prompt", as: "authored", limits, origin });
}

const prompt: SlotDefinition = {
  name: "prompt",
  schema: schemaRef(
    "Text, a list of messages, or { name } for a prompt in the agent's registry.",
    "prompt",
  ),
  isReadAtOnce: true,
  merge: "never",
  hashed: "whole",
  fromCode: promptFromCode,
  check(value, context) {
    const name = stringOf(child(value, "name"));
    if (name !== undefined) return namedPrompt(name, value, context);
    const isMessages = value.kind === "list" || value.kind === "dict";
    const { messages } = new Prompt(
      isMessages ? list(itemsOf(value)) : singleMessage("user", value),
    );
    return { ...messages, origin: value.origin };
  },
};

function messageList(name: string, description: string): SlotDefinition {
  return {
    name,
    schema: schemaRef(description, "messages"),
    fromCode: (input, { limits, origin }) =>
      holdEach(input, origin, (item) => readMessage(item, name, limits)),
    check: (value, { limits }, report) =>
      checkEach(value, report, (item) => {
        if (!item.dynamic) toMessage(item, name, limits);
        return withTextContent(item);
      }),
    write: (value, exporter) => heldAsData(exporter.filled(value), exporter.limits),
  };
}

const memory: SlotDefinition = {
  name: MEMORY_SLOT,
  hashed: "never",
  write(_value, exporter) {
    exporter.omit("memory: the store; its current window is under chat_history");
    return undefined;
  },
};

export const MESSAGE_SLOTS: readonly SlotDefinition[] = [
  prompt,
  messageList("chat_history", "Earlier messages, sent before the user message."),
  messageList(
    "follow_up",
    "Messages sent after the user message, such as a tool call and its results.",
  ),
  memory,
];
