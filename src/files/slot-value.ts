// Checks a slot's value and brings it to the form that a layer stores, for setters and prompt files alike.

import { atOrigin, attempt, fail, type Report } from "../core/errors.js";
import { excerpt } from "../core/json.js";
import { type Limits, limitError } from "../core/limits.js";
import { readPart } from "../media/media.js";
import { messageOf, Prompt, singleMessage, withTextContent } from "../prompts/prompt.js";
import { NamedPrompt, type Registry } from "../prompts/registry.js";
import { readFlag, readOutput } from "../shape/output.js";
import type { Assignment } from "../slots/layer.js";
import { isTextSlot } from "../slots/names.js";
import { readToolChoice, readToolEntry } from "../tools/tool-declarations.js";
import { requireTemplates, type Templates } from "../value/markers.js";
import { child, eachDynamic, held, isNull, itemsOf, list, stringOf, toJson, type Value } from "../value/value.js";

export interface SlotContext {
  readonly limits: Limits;
  readonly templates?: Templates;
  readonly prompts?: Registry;
}

const MAP_SLOTS = ["options", "args", "metadata"];
const isOpen = (value: Value): boolean => value.kind === "text" && value.whole;

export function slotValue(
  { name, path, value }: Pick<Assignment, "name" | "path" | "value">,
  context: SlotContext,
  report: Report,
): Value {
  if (path.length > context.limits.nesting) throw limitError("nesting", context.limits, `A dotted key of ${name}`);
  eachDynamic(value, (leaf) => {
    if (leaf.kind === "template")
      attempt(report, () =>
        atOrigin(leaf.origin, () => requireTemplates(context.templates).compile(leaf.source, context.limits)),
      );
  });
  if (path.length > 0 && !isTextSlot(name) && ![...MAP_SLOTS, "output"].includes(name)) {
    fail(
      "invalid-value",
      `"${name}" has no entries that a dotted key could set.`,
      `Set "${name}" as a whole.`,
      value.origin,
    );
  }
  if (
    path.length > 0 ||
    isNull(value) ||
    isTextSlot(name) ||
    (isOpen(value) && !["prompt", "tools", "args"].includes(name))
  )
    return value;
  return atOrigin(value.origin, () => typedValue(name, value, context, report));
}

function typedValue(name: string, value: Value, context: SlotContext, report: Report): Value {
  const eachItem = (read: (item: Value) => Value): Value =>
    list(
      itemsOf(value).flatMap(
        (item) => attempt(report, () => atOrigin(item.origin, () => (item.kind === "held" ? item : read(item)))) ?? [],
      ),
      value.origin,
    );
  switch (name) {
    case "output":
      readOutput(value, report);
      return value;
    case "prompt":
      return promptValue(value, context);
    case "chat_history":
    case "follow_up":
      return eachItem((item) => {
        if (!item.dynamic) messageOf(item, name, context.limits);
        return withTextContent(item);
      });
    case "attachment":
      return eachItem((item) => (item.dynamic ? item : held(readPart(toJson(item), context.limits), item.origin)));
    case "tools":
      return eachItem((item) => held(readToolEntry(item, report), item.origin));
    case "tool_choice":
      if (!value.dynamic) readToolChoice(value);
      return value;
    case "ensure_keys":
      return eachItem((item) =>
        stringOf(item)
          ? item
          : fail("invalid-value", `ensureKeys holds ${excerpt(toJson(item))}.`, 'Give paths such as "items[*].id".'),
      );
    case "ensure_all_keys":
      readFlag(value, "$ensure_all_keys");
      return value;
    case "validate":
      return eachItem(() =>
        fail(
          "invalid-value",
          "A validate rule is a function, and can only be given in code.",
          "Call validate(fn), or give this slot another name.",
        ),
      );
    default:
      return value.kind === "dict"
        ? value
        : fail("invalid-value", `${name} is ${excerpt(toJson(value))}.`, "Give a map of names to values.");
  }
}

function promptValue(value: Value, { prompts }: SlotContext): Value {
  const name = stringOf(child(value, "name"));
  if (name === undefined) {
    const isMessages = value.kind === "list" || value.kind === "dict";
    return {
      ...new Prompt(isMessages ? list(itemsOf(value)) : singleMessage("user", value)).messages,
      origin: value.origin,
    };
  }
  const registry =
    prompts ??
    fail(
      "unknown-prompt",
      `There is no prompt named ${excerpt(name)}, because the agent has no registry.`,
      "Pass createAgent({ prompts }), or for text, Prompt.fromText(text).",
    );
  const found = registry.find(name);
  if (found && !(found instanceof Prompt))
    fail("invalid-value", `The prompt "${name}" is a whole prompt file.`, "Name its path under .extends.");
  return registry.hasSources
    ? held(new NamedPrompt(name, found?.messages), value.origin)
    : { ...(found as Prompt).messages, origin: value.origin };
}
