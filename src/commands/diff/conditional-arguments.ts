// Finds the arguments that a new version needs in a branch which an old caller can reach.
import { pathSteps } from "../../core/json.js";
import { slotValues } from "../../project/arguments.js";
import { type Guard, guardedPlaceholders } from "../../project/guarded-placeholders.js";
import type { Draft } from "../../render/draft.js";
import { Resolver } from "../../render/resolver.js";
import { describeTests } from "../../value/conditions.js";

/** An argument that a request needs if it takes these branches. */
interface Need {
  readonly name: string;
  readonly guards: readonly Guard[];
}

/** `isPassed` says whether a caller may pass an argument. Any other has only its default. */
function needsOf(draft: Draft, isPassed: (name: string) => boolean): Need[] {
  // Templates can run code, so here they render as empty text.
  const templates = { compile: () => () => "" };
  const resolver = new Resolver({ ...draft, settings: { ...draft.settings, templates } }, isPassed);
  const uses = [...slotValues(draft)].flatMap(([slot, value]) => {
    const withDefaults = resolver.fillArgs(value);
    // This records each `${name}` without a value in `resolver.unfilled`.
    if (withDefaults) resolver.fillReferences(withDefaults, slot, "leave");
    return guardedPlaceholders(withDefaults).map((use) => ({ ...use, slot }));
  });
  const unfilled = new Set(resolver.unfilled);
  return uses
    .filter(({ placeholder, slot }) => unfilled.has(placeholder) || slot === "prompt")
    .filter(({ placeholder }) => !resolver.conditions.lacksOptional(placeholder.name))
    .map(({ placeholder, guards }) => ({ name: placeholder.name, guards }));
}

function startsWith(path: string, start: string): boolean {
  const steps = pathSteps(path);
  return pathSteps(start).every((step, index) => step === steps[index]);
}

/** Under `$if: city`, the placeholder `${city}` always has a value. */
const guardsItself = ({ name, guards }: Need): boolean =>
  guards.some(({ tests, isTrue }) => isTrue && tests.some((test) => startsWith(test.name, name)));

const describeGuard = ({ tests, isTrue }: Guard): string =>
  `${isTrue ? "if" : "unless"} ${describeTests(tests)}`;

/** Whether every request that passes `narrow` also passes `wide`. */
function implies(narrow: Guard, wide: Guard): boolean {
  if (narrow.isTrue !== wide.isTrue) return false;
  const [stricter, looser] = narrow.isTrue ? [narrow, wide] : [wide, narrow];
  return looser.tests.every(({ name, choices }) =>
    stricter.tests.some((test) => {
      if (test.name !== name) return false;
      if (!choices || !test.choices) return choices === test.choices;
      return test.choices.every((choice) => choices.includes(choice));
    }),
  );
}

/**
 * A sentence for each such argument. `oldNames` are the paths that the old version took, and
 * `alwaysRequired` those that either version needs in every branch.
 */
export function newlyRequiredInBranches(
  before: Draft,
  after: Draft,
  oldNames: readonly string[],
  alwaysRequired: readonly string[],
): string[] {
  const isPassed = (name: string): boolean =>
    oldNames.some((known) => startsWith(name, known) || startsWith(known, name));
  const oldNeeds = needsOf(before, () => true);
  const wasNeeded = ({ name, guards }: Need): boolean =>
    oldNeeds.some(
      (old) =>
        startsWith(old.name, name) &&
        old.guards.every((wide) => guards.some((narrow) => implies(narrow, wide))),
    );
  const isAlwaysRequired = ({ name }: Need): boolean =>
    alwaysRequired.includes(pathSteps(name.replace(/(?:\[|\.\d).*/, "")).join("."));
  const sentences = needsOf(after, isPassed)
    .filter((need) => !isAlwaysRequired(need) && !guardsItself(need) && !wasNeeded(need))
    .map(({ name, guards }) =>
      `the argument ${name} is now required ${guards.map(describeGuard).join(" and ")}`.trim(),
    );
  return [...new Set(sentences)];
}
