// Tools, groups and the tool choice as prompt files write them.

import { atOrigin, fail, type Report, reasonOf } from "../core/errors.js";
import { excerpt } from "../core/json.js";
import type { ToolChoice } from "../core/model.js";
import type { SchemaCompiler } from "../output/shape/shape.js";
import {
  child,
  data,
  dictOf,
  itemsOf,
  list,
  stringOf,
  toJson,
  type Value,
} from "../value/value.js";
import { Tool, ToolGroup } from "./tools.js";

export function readToolEntry(
  node: Value,
  compileSchema: SchemaCompiler,
  report: Report,
): Tool | ToolGroup {
  if (node.kind !== "dict")
    fail(
      "invalid-value",
      `${excerpt(toJson(node))} is not a tool.`,
      "Use tool() or toolGroup(); in a file, a map with name, description and input.",
    );
  if (!["tools", "system", "when"].some((key) => node.entries.has(key)))
    return new Tool(node, undefined, compileSchema, report);
  const tools = itemsOf(child(node, "tools")).map((item) =>
    atOrigin(item.origin, () => readToolEntry(item, compileSchema, report)),
  );
  return new ToolGroup(
    stringOf(child(node, "name")),
    tools as Tool[],
    child(node, "system"),
    readCondition(child(node, "when")),
  );
}

function readCondition(when: Value | undefined): unknown {
  const pattern = stringOf(child(when, "regex"));
  if (pattern === undefined) return when && toJson(when);
  try {
    return new RegExp(pattern, stringOf(child(when, "flags")));
  } catch (error) {
    return fail("invalid-value", reasonOf(error), "Correct the pattern.", when?.origin);
  }
}

/** A group's declaration, given its tools' own. A condition that is a function has none. */
export function groupDeclaration(
  { name, when }: ToolGroup,
  system: Value | undefined,
  tools: readonly Value[],
): Value {
  const pattern =
    when instanceof RegExp
      ? dictOf([
          ["regex", data(when.source)],
          ["flags", data(when.flags)],
        ])
      : undefined;
  const condition = Array.isArray(when) ? list(when.map((word) => data(word))) : pattern;
  return dictOf([
    ["name", data(name)],
    ["when", condition],
    ["system", system],
    ["tools", list(tools)],
  ]);
}

/** Any text but the three modes is a tool's name. */
export function readToolChoice(value: Value): ToolChoice {
  const mode = stringOf(value);
  if (mode === "auto" || mode === "none" || mode === "required") return mode;
  const name = mode ?? stringOf(child(value, "name"));
  return name
    ? { name }
    : fail(
        "invalid-value",
        `The tool choice is ${excerpt(toJson(value))}.`,
        'Give "auto", "none", "required" or { name }.',
        value.origin,
      );
}
