// Checks a prompt's defaults, samples, cases and placeholders against the types that it declares.

import { tryOrReport } from "../../core/errors.js";
import { pathSteps } from "../../core/json.js";
import { nearestName, suggestName } from "../../core/suggest.js";
import type { Sample } from "../../loader/load-prompt.js";
import type { RequestValues } from "../../loader/request-values.js";
import { argumentPlaceholders } from "../../project/arguments.js";
import { type Diagnostic, diagnosticAt, toDiagnostic } from "../../project/diagnostics.js";
import { type ProjectPrompt, withValues } from "../../project/project.js";
import { findTypeProblems, type TypeProblems } from "../../render/check-types.js";
import type { Draft } from "../../render/draft.js";
import { type Declarations, declaredPath } from "../../slots/declared-arguments.js";
import { declaredTypes } from "../../slots/declared-types.js";
import { mergedValue } from "../../slots/layer.js";
import { child, type Placeholder, toJson } from "../../value/value.js";
import { caseError, type ParsedCase } from "../eval/cases/case.js";

const WRONG_TYPE_FIX = "Correct the value or its type.";

/** An input that cannot be filled has no type to check. Its render reports the cause. */
function findTypeProblemsOf(draft: Draft, values?: RequestValues): TypeProblems {
  const problems = tryOrReport(
    () => {},
    () => findTypeProblems(withValues(draft, values)),
  );
  return problems ?? { wrong: [], absent: [] };
}

/** The wrong values of the file or of one sample, and the required ones that the sample lacks. */
function checkValues(draft: Draft, sample?: Sample): Diagnostic[] {
  const { wrong, absent } = findTypeProblemsOf(draft, sample);
  const ofValues = wrong.map(({ problem, origin }) =>
    diagnosticAt("error", "wrong-type", `${problem} ${WRONG_TYPE_FIX}`, origin ?? sample?.origin),
  );
  if (!sample || absent.length === 0) return ofValues;
  const paths = absent.map(({ path }) => path).join(", ");
  const problem = `The sample "${sample.name}" lacks what .types requires: ${paths}.`;
  const message = `${problem} Add it to the sample, or declare the type as Optional.`;
  return [...ofValues, diagnosticAt("error", "missing-argument", message, sample.origin)];
}

/** So many are enough to show what is wrong with a file of any size. */
const MAX_CASE_PROBLEMS = 1000;

/**
 * Passes the cases on as they are read, and adds to `problems` for those that are not samples. A
 * missing value is only a warning, given once, because `eval` can supply one for all cases.
 */
export function* checkCaseTypes(
  { draft, samples }: ProjectPrompt,
  cases: Iterable<ParsedCase>,
  problems: Diagnostic[],
): Generator<ParsedCase> {
  const sampleIds = new Set(samples.map(({ name, id }) => (id ? toJson(id) : name)));
  const ofDefaults = new Set(findTypeProblemsOf(draft).wrong.map(({ problem }) => problem));
  const lacked = new Set<string>();
  for (const one of cases) {
    yield one;
    if (sampleIds.has(one.id) || problems.length >= MAX_CASE_PROBLEMS) continue;
    const { wrong, absent } = findTypeProblemsOf(draft, one);
    const own = wrong.map(({ problem }) => problem).filter((problem) => !ofDefaults.has(problem));
    if (own.length > 0) problems.push(toDiagnostic(caseError(one, own.join(" "), WRONG_TYPE_FIX)));
    for (const { path, problem } of absent) {
      if (lacked.has(path)) continue;
      lacked.add(path);
      const error = caseError(one, problem, "Add it to each case, or give eval one for all cases.");
      problems.push({ ...toDiagnostic(error), severity: "warning" });
    }
  }
}

function fixForUndeclared(name: string, declared: Iterable<string>): string {
  const meant = nearestName(name, declared);
  return meant ? `Did you mean "${meant}"?` : "Declare it under args in .types.";
}

/** Finds a step that the type does not have, such as `nmae` in `${customer.nmae}`. */
function checkPath({ name, text, origin }: Placeholder, args: Declarations): Diagnostic[] {
  const { unknown } = declaredPath(name, args);
  if (!unknown) return [];
  const { step, names } = unknown;
  const fix = names.length > 0 ? suggestName(step, names) : "Correct the path or the type.";
  const message = `${text} names "${step}", which its declared type does not have. ${fix}`;
  return [diagnosticAt("error", "undeclared-argument", message, origin)];
}

/** Once a prompt declares its arguments, it must declare all that it uses. */
function checkDeclarations({ draft, samples }: ProjectPrompt): Diagnostic[] {
  const { args } = declaredTypes(draft.layers);
  if (!args) return [];
  const defaults = mergedValue(draft.layers, "args");
  const used = new Set<string>();

  const ofPlaceholders = argumentPlaceholders(draft).flatMap((placeholder) => {
    const [name = ""] = pathSteps(placeholder.name);
    used.add(name);
    if (args.has(name)) return checkPath(placeholder, args);
    const problem = `${placeholder.text} is not declared in .types.`;
    // With a default it is no typo, and only its type goes unchecked.
    const hasDefault = child(defaults, name) !== undefined;
    const message = `${problem} ${fixForUndeclared(name, hasDefault ? [] : args.keys())}`;
    const severity = hasDefault ? "warning" : "error";
    return [diagnosticAt(severity, "undeclared-argument", message, placeholder.origin)];
  });

  const ofValues = [defaults, ...samples.map((sample) => sample.args)].flatMap((values) =>
    [...(values?.kind === "dict" ? values.entries : [])]
      .filter(([name]) => !args.has(name) && !used.has(name))
      .map(([name, { key }]) => {
        const problem = `The argument "${name}" is not declared in .types.`;
        const message = `${problem} ${fixForUndeclared(name, args.keys())}`;
        return diagnosticAt("warning", "undeclared-argument", message, key.origin);
      }),
  );
  return [...ofPlaceholders, ...ofValues];
}

/** Checks the prompt's own values, each sample and the placeholders. */
export function checkDeclaredTypes(prompt: ProjectPrompt): Diagnostic[] {
  const ofValues = [undefined, ...prompt.samples].flatMap((one) => checkValues(prompt.draft, one));
  return [...ofValues, ...checkDeclarations(prompt)];
}
