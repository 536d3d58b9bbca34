// Checks a prompt's conditions and optional arguments in every branch, whatever its samples reach.
import { type ErrorHandler, PromptError, tryOrReport } from "../../core/errors.js";
import { pathSteps } from "../../core/json.js";
import { slotValues } from "../../project/arguments.js";
import { type Diagnostic, diagnosticAt } from "../../project/diagnostics.js";
import { type Guard, guardedPlaceholders } from "../../project/guarded-placeholders.js";
import { placeholdersIn } from "../../project/placeholders.js";
import type { ProjectPrompt } from "../../project/project.js";
import { checkTest, optionalPartOf } from "../../slots/declared-arguments.js";
import { declaredTypes } from "../../slots/declared-types.js";
import { mergedValue } from "../../slots/layer.js";
import { testsIn } from "../../value/conditions.js";
import type { Value } from "../../value/value.js";
import { likelyName } from "./rules/rule.js";

const rootOf = (name: string): string => pathSteps(name)[0] ?? name;

/** Whether the argument at these steps must have a value for the guard's branch to be taken. */
function ensuresValue({ tests, isTrue }: Guard, steps: readonly string[]): boolean {
  // A false condition of several tests does not say which of them failed.
  if (!isTrue && tests.length > 1) return false;
  return tests.some(({ name, choices = [] }) => {
    const tested = pathSteps(name);
    const isWithin = steps.every((step, index) => step === tested[index]);
    return isWithin && choices.includes(null) !== isTrue;
  });
}

/** Errors go to `report`, and warnings are returned. */
export function checkConditions(prompt: ProjectPrompt, report: ErrorHandler): Diagnostic[] {
  const values = Array.from(slotValues(prompt.draft), ([, value]) => value);
  const declared = declaredTypes(prompt.draft.layers).args;
  if (!declared) return misspeltNames(prompt, values);
  for (const test of values.flatMap(testsIn))
    tryOrReport(report, () => checkTest(test, declared, false));
  const uses = values.flatMap((value) => guardedPlaceholders(value));
  for (const { placeholder, guards, isInsideText } of uses) {
    const steps = isInsideText ? optionalPartOf(placeholder.name, declared) : undefined;
    if (!steps || guards.some((guard) => ensuresValue(guard, steps))) continue;
    report(
      new PromptError({
        code: "unfilled-placeholder",
        problem: `${placeholder.text} is optional, so the text around it cannot always be filled.`,
        fix: `Put the text under { $if: ${steps.join(".")}, $then: ... }.`,
        origin: placeholder.origin,
      }),
    );
  }
  return [];
}

const TESTS_THE_INPUT =
  'A condition cannot read the input, so this one tests an argument named "input". ' +
  "Pass the value in args, or declare that argument in .types.";

/** Without `.types`, any name may be an argument, so only a likely mistake is reported. */
function misspeltNames({ draft, samples }: ProjectPrompt, values: readonly Value[]): Diagnostic[] {
  const given = [mergedValue(draft.layers, "args"), ...samples.map(({ args }) => args)];
  const supplied = given.flatMap((args) => (args?.kind === "dict" ? [...args.entries.keys()] : []));
  const known = [...supplied, ...values.flatMap(placeholdersIn).map(({ name }) => rootOf(name))];
  return values.flatMap(testsIn).flatMap(({ name, origin }) => {
    const root = rootOf(name);
    if (root === "input" && !supplied.includes(root))
      return diagnosticAt("warning", "near-argument", TESTS_THE_INPUT, origin);
    const meant = known.includes(root) ? undefined : likelyName(root, known);
    if (!meant) return [];
    const message = `Only this condition names the argument "${root}". Did you mean "${meant}"?`;
    return diagnosticAt("warning", "near-argument", message, origin);
  });
}
