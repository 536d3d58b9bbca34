// Reads and writes tools, groups and the tool choice as prompt files have them.

import { describeCause, type ErrorHandler, fail, withErrorOrigin } from "../core/errors.js";
import { excerpt } from "../core/json.js";
import type { ToolChoice } from "../core/model.js";
import type { SchemaCompiler } from "../output/shape/shape.js";
import { testsIn } from "../value/conditions.js";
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

/** One entry of `tools`. It is a group if it has any key that only a group has. */
export function readToolEntry(
  node: Value,
  compileSchema: SchemaCompiler,
  report: ErrorHandler,
): Tool | ToolGroup {
  if (node.kind !== "dict")
    fail(
      "invalid-value",
      `${excerpt(toJson(node))} is not a tool.`,
      "Use tool() or toolGroup(); in a file, a map with name, description and input.",
    );
  refuseConditions(node);
  if (!["tools", "system", "when"].some((key) => node.entries.has(key)))
    return new Tool(node, undefined, compileSchema, report);
  const tools = itemsOf(child(node, "tools")).map((item) =>
    withErrorOrigin(item.origin, () => readToolEntry(item, compileSchema, report)),
  );
  return new ToolGroup(
    stringOf(child(node, "name")),
    tools as Tool[],
    child(node, "system"),
    readCondition(child(node, "when")),
  );
}

/** A tool's name, and a group's members and keywords, are read before any request is rendered. */
function refuseConditions(entry: Value): void {
  const members = itemsOf(child(entry, "tools")).filter(({ kind }) => kind === "conditional");
  const [test] = [child(entry, "name"), child(entry, "when"), ...members].flatMap(testsIn);
  if (test)
    fail(
      "invalid-value",
      "A condition cannot choose a tool's name, or a group's name, tools or keywords.",
      "Put the condition around the whole entry of tools.",
      test.origin,
    );
}

function readCondition(when: Value | undefined): unknown {
  const pattern = stringOf(child(when, "regex"));
  if (pattern === undefined) return when && toJson(when);
  try {
    return new RegExp(pattern, stringOf(child(when, "flags")));
  } catch (error) {
    return fail("invalid-value", describeCause(error), "Correct the pattern.", when?.origin);
  }
}

/** A group's declaration, given its tools' own. A condition that is a function has none. */
export function groupDeclaration(
  { name, when }: ToolGroup,
  system: Value | undefined,
  tools: readonly Value[],
): Value {
  return dictOf([
    ["name", data(name)],
    ["when", conditionDeclaration(when)],
    ["system", system],
    ["tools", list(tools)],
  ]);
}

function conditionDeclaration(when: ToolGroup["when"]): Value | undefined {
  if (Array.isArray(when)) return list(when.map((word) => data(word)));
  if (!(when instanceof RegExp)) return undefined;
  return dictOf([
    ["regex", data(when.source)],
    ["flags", data(when.flags)],
  ]);
}

/** Any text but the three modes is a tool's name. */
export function readToolChoice(value: Value): ToolChoice {
  const mode = stringOf(value);
  if (mode === "auto" || mode === "none" || mode === "required") return mode;
  const name = mode ?? stringOf(child(value, "name"));
  if (name) return { name };
  return fail(
    "invalid-value",
    `The tool choice is ${excerpt(toJson(value))}.`,
    'Give "auto", "none", "required" or { name }.',
    value.origin,
  );
}
