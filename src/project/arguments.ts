// Finds the arguments that a prompt takes, and which of them are required.

import { pathSteps } from "../core/json.js";
import type { DeclaredType } from "../output/shape/declared-type.js";
import type { Shape } from "../output/shape/shape.js";
import type { Draft } from "../render/draft.js";
import { Resolver } from "../render/resolver.js";
import { declaredTypes } from "../slots/declared-types.js";
import { mergedValue } from "../slots/layer.js";
import { isTextSlot } from "../slots/names.js";
import { Tool, ToolGroup } from "../tools/tools.js";
import { mapItems, testsIn } from "../value/conditions.js";
import { child, eachDynamic, list, type Placeholder, type Value } from "../value/value.js";
import { alwaysUsedNames } from "./guarded-placeholders.js";
import { placeholdersIn } from "./placeholders.js";
import type { ProjectPrompt } from "./project.js";

/** One argument. With `${customer.name}`, `name` is a member of the argument `customer`. */
export interface Argument {
  isRequired: boolean;
  readonly members: Map<string, Argument>;
  /** Its type, if `.types` declares one. */
  readonly type?: DeclaredType;
}

/** All arguments of a prompt, as members. */
export interface Arguments extends Argument {
  /** Whether the prompt may take other arguments too, for a template or a registry's prompt. */
  readonly isOpen: boolean;
}

/** The texts of a tool or a group of tools, in which placeholders may appear. */
function toolValues(entry: unknown): Value[] {
  if (entry instanceof Tool) return [entry.declaration];
  if (!(entry instanceof ToolGroup)) return [];
  const declarations = entry.tools.flatMap(toolValues);
  return entry.system ? [entry.system, ...declarations] : declarations;
}

const textsOfTool = (item: Value): Value => list(item.kind === "held" ? toolValues(item.held) : []);

/** Every value of the draft with its slot, including tool groups that no input has matched. */
export function* slotValues({ layers }: Draft): Generator<[slot: string, value: Value]> {
  for (const [slot, { value, label }] of [...layers.agent, ...layers.execution]) {
    if (value) yield [slot, slot === "tools" ? mapItems(value, textsOfTool) : value];
    if (label) yield [slot, label];
  }
}

/** Adds a path such as `customer.name`. An index ends it, so `items[0].id` adds `items`. */
function addArgument(root: Argument, path: string, isRequired: boolean): void {
  let parent = root;
  for (const step of pathSteps(path.replace(/(?:\[|\.\d).*/, ""))) {
    const member = parent.members.get(step) ?? { isRequired: false, members: new Map() };
    member.isRequired ||= isRequired;
    parent.members.set(step, member);
    parent = member;
  }
}

/** Whether a placeholder such as `{input}` refers to a slot, and so is no argument. */
function refersToSlot({ name }: Placeholder, resolver: Resolver): boolean {
  const [slot = ""] = pathSteps(name);
  if (slot === "input") return true;
  return (isTextSlot(slot) || slot === "output") && resolver.slot(slot) !== undefined;
}

/** The fields of a declared object, as members. */
function fieldsOf(shape: Shape): Map<string, Argument> {
  const members = new Map<string, Argument>();
  for (const [name, field] of shape.kind === "object" ? shape.fields : [])
    members.set(name, { isRequired: Boolean(field.ensure), members: fieldsOf(field) });
  return members;
}

/** A declaration decides whether an argument is required, wherever the prompt uses it. */
function addDeclaredArguments(root: Argument, { layers }: Draft): void {
  const defaults = mergedValue(layers, "args");
  for (const [name, type] of declaredTypes(layers).args ?? []) {
    const isRequired = !type.isOptional && !child(defaults, name);
    const fields = fieldsOf(type.shape);
    const members = fields.size > 0 ? fields : (root.members.get(name)?.members ?? fields);
    root.members.set(name, { isRequired, members, type });
  }
}

/**
 * The arguments of a prompt. `${name}` is required unless the file has a default for it, and
 * `{name}` is required only in the `prompt` slot. Names that only defaults or samples have are
 * optional, and so are those that a condition tests or that only some of its branches use.
 */
export function argumentsOf({ draft, samples, usesRegistry }: ProjectPrompt): Arguments {
  const root: Argument = { isRequired: true, members: new Map() };
  // Templates can run code, so here they render as empty text.
  const templates = { compile: () => () => "" };
  const settings = { ...draft.settings, templates };
  // A caller can replace any default, so no condition is decided.
  const resolver = new Resolver({ ...draft, settings }, () => true);
  const alwaysUsed = new Set<string>();
  let hasTemplate = false;

  for (const [slot, value] of slotValues(draft)) {
    eachDynamic(value, (leaf) => (hasTemplate ||= leaf.kind === "template"));
    const withDefaults = resolver.fillArgs(value);
    for (const { name } of testsIn(withDefaults)) addArgument(root, name, false);
    for (const name of alwaysUsedNames(withDefaults)) alwaysUsed.add(name);
    // This records each `${name}` without a value in `resolver.unfilled`.
    if (withDefaults) resolver.fillReferences(withDefaults, slot, "leave");
    for (const placeholder of placeholdersIn(withDefaults)) {
      if (placeholder.kind !== "reference") continue;
      if (slot === "prompt") addArgument(root, placeholder.name, alwaysUsed.has(placeholder.name));
      else if (!refersToSlot(placeholder, resolver)) addArgument(root, placeholder.name, false);
    }
  }
  for (const { name } of resolver.unfilled) addArgument(root, name, alwaysUsed.has(name));

  for (const given of [resolver.args, ...samples.map(({ args }) => args)]) {
    if (given?.kind !== "dict") continue;
    for (const name of given.entries.keys()) addArgument(root, name, false);
  }
  addDeclaredArguments(root, draft);
  return { ...root, isOpen: hasTemplate || usesRegistry };
}

/** The paths of the required arguments, such as `customer` and `customer.name`. */
export function requiredPaths({ members }: Argument): string[] {
  const required = [...members].filter(([, member]) => member.isRequired);
  return required.flatMap(([name, member]) => [
    name,
    ...requiredPaths(member).map((path) => `${name}.${path}`),
  ]);
}

/** Whether the prompt declares an input that a caller must give. */
export function needsInput({ layers }: Draft): boolean {
  const { input } = declaredTypes(layers);
  return input !== undefined && !input.isOptional && !mergedValue(layers, "input");
}

/** Every placeholder that only an argument can fill, whether or not it has a default. */
export function argumentPlaceholders(draft: Draft): Placeholder[] {
  const resolver = new Resolver(draft);
  const ofPrompt: Placeholder[] = [];
  for (const [slot, value] of slotValues(draft)) {
    // This records each `${name}` that points to no section in `resolver.unfilled`.
    eachDynamic(
      value,
      (leaf) => leaf.kind === "text" && resolver.fillReferences(leaf, slot, "leave"),
    );
    if (slot === "prompt")
      ofPrompt.push(...placeholdersIn(value).filter(({ kind }) => kind === "reference"));
  }
  return [...resolver.unfilled, ...ofPrompt];
}
