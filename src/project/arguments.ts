// The arguments that a prompt takes, and which of them it cannot do without.
import { pathSteps } from "../core/json.js";
import type { Draft } from "../render/draft.js";
import { Resolver } from "../render/resolver.js";
import { isTextSlot } from "../slots/names.js";
import { Tool, ToolGroup } from "../tools/tools.js";
import { eachDynamic, itemsOf, type Placeholder, type Value } from "../value/value.js";
import { placeholdersIn } from "./placeholders.js";
import type { OpenPrompt } from "./project.js";

export interface Argument {
  isRequired: boolean;
  readonly members: Map<string, Argument>;
}

export interface Arguments extends Argument {
  /** Whether it may take any others, as a template or a registry's prompt does. */
  readonly isOpen: boolean;
}

function declarationsIn(entry: unknown): Value[] {
  if (entry instanceof Tool) return [entry.declaration];
  return entry instanceof ToolGroup
    ? [...(entry.system ? [entry.system] : []), ...entry.tools.flatMap(declarationsIn)]
    : [];
}

/** Every value of the draft by slot, including those of tool groups that no input has matched. */
function valuesOf({ layers }: Draft): [slot: string, value: Value][] {
  return [...layers.agent, ...layers.execution].flatMap(([slot, { value, label }]) => {
    const values =
      slot === "tools"
        ? itemsOf(value).flatMap((item) => (item.kind === "held" ? declarationsIn(item.held) : []))
        : [value, label];
    return values.flatMap((one): [string, Value][] => (one ? [[slot, one]] : []));
  });
}

/** Each `${name}` is required unless the file has a default, and `{name}` only in a Prompt. */
export function argumentsOf({ draft, samples, usesRegistry }: OpenPrompt): Arguments {
  const root: Argument = { isRequired: true, members: new Map() };
  const add = (name: string, isRequired: boolean): void => {
    let holder = root;
    for (const step of pathSteps(name.replace(/(?:\[|\.\d).*/, ""))) {
      const member = holder.members.get(step) ?? { isRequired: false, members: new Map() };
      member.isRequired ||= isRequired;
      holder.members.set(step, member);
      holder = member;
    }
  };
  const resolver = new Resolver({
    ...draft,
    settings: { ...draft.settings, templates: { compile: () => () => "" } },
  });
  let hasTemplate = false;
  const isSlot = ({ name }: Placeholder): boolean => {
    const [head = ""] = pathSteps(name);
    return (
      head === "input" ||
      ((isTextSlot(head) || head === "output") && resolver.slot(head) !== undefined)
    );
  };
  for (const [slot, value] of valuesOf(draft)) {
    eachDynamic(value, (leaf) => (hasTemplate ||= leaf.kind === "template"));
    const open = resolver.supplied(value);
    if (open) resolver.finished(open, slot, "leave");
    for (const part of placeholdersIn(open))
      if (part.kind === "reference" && (slot === "prompt" || !isSlot(part)))
        add(part.name, slot === "prompt");
  }
  for (const { name } of resolver.unfilled) add(name, true);
  for (const given of [resolver.args, ...samples.map(({ args }) => args)])
    for (const name of given?.kind === "dict" ? given.entries.keys() : []) add(name, false);
  return { ...root, isOpen: hasTemplate || usesRegistry };
}

/** Such as `customer` and `customer.name`. */
export function requiredPaths({ members }: Argument): string[] {
  const required = [...members].filter(([, member]) => member.isRequired);
  return required.flatMap(([name, member]) => [
    name,
    ...requiredPaths(member).map((path) => `${name}.${path}`),
  ]);
}
