// Finds the arguments that the new version requires, and that old callers may not pass.

import { type Argument, argumentsOf, requiredPaths } from "../../project/arguments.js";
import { mergedValue } from "../../slots/layer.js";
import { lookup } from "../../value/value.js";
import { newlyRequiredInBranches } from "./conditional-arguments.js";
import { type SidePrompt, templatesOf } from "./definition.js";
import type { RequiredVariable } from "./templates/variables.js";

interface Needs {
  readonly needs: readonly RequiredVariable[];
  /** Every path that the prompt mentions, and that a caller may therefore pass. */
  readonly known: readonly string[];
}

/** Whether `path` is `holder`, or something inside it: `order.id` is within `order`. */
const isWithin = (path: string, holder: string): boolean =>
  path === holder || path.startsWith(`${holder}.`) || path.startsWith(`${holder}[`);

const pathsIn = ({ members }: Argument): string[] =>
  [...members].flatMap(([name, member]) => [
    name,
    ...pathsIn(member).map((path) => `${name}.${path}`),
  ]);

/** A template's variables come from the arguments, and from an input that is a map. */
function hasDefault({ draft }: SidePrompt, path: string): boolean {
  const firstItem = path.replaceAll("[*]", "[0]");
  return ["args", "input"].some(
    (slot) => lookup(mergedValue(draft.layers, slot), firstItem) !== undefined,
  );
}

function needsOf(version: SidePrompt): Needs {
  const placeholders = argumentsOf(version);
  const variables = templatesOf(version).flatMap(
    (file) => version.templates?.variablesOf(file) ?? [],
  );
  const printed = variables
    .flatMap(({ needs }) => needs)
    .filter(({ path }) => !hasDefault(version, path));
  return {
    needs: [...requiredPaths(placeholders).map((path) => ({ path, conditions: [] })), ...printed],
    known: [...pathsIn(placeholders), ...variables.flatMap(({ mentioned }) => [...mentioned])],
  };
}

/** A sentence for each argument that has become required. */
export function newlyRequired(before: SidePrompt, after: SidePrompt): string[] {
  const now = needsOf(after);
  if (now.known.length + now.needs.length === 0) return [];
  const old = needsOf(before);
  // No caller of the old version enters a branch that a new variable opens.
  const isReachable = ({ conditions }: RequiredVariable): boolean =>
    conditions.every(
      (name) => hasDefault(after, name) || old.known.some((path) => isWithin(path, name)),
    );
  const wasNeeded = ({ path, conditions }: RequiredVariable): boolean =>
    old.needs.some(
      (was) =>
        isWithin(was.path, path) && was.conditions.every((name) => conditions.includes(name)),
    );
  const newNeeds = now.needs.filter((need) => isReachable(need) && !wasNeeded(need));
  const added = [...new Set(newNeeds.map(({ path }) => path))];
  const isInnermost = (path: string): boolean =>
    !added.some((other) => other !== path && isWithin(other, path));
  const alwaysRequired = [...old.needs, ...now.needs]
    .filter(({ conditions }) => conditions.length === 0)
    .map(({ path }) => path);
  return [
    ...added.filter(isInnermost).map((path) => `the argument ${path} is now required`),
    ...newlyRequiredInBranches(before.draft, after.draft, old.known, alwaysRequired),
  ];
}
