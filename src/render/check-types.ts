// Checks a draft's input and arguments against the types that it declares.
import { PromptError } from "../core/errors.js";
import type { DeclaredType } from "../output/shape/declared-type.js";
import { findMismatch, type Mismatch, missingValue } from "../output/shape/mismatch.js";
import { declaredTypes } from "../slots/declared-types.js";
import { MAPPINGS_SLOT } from "../slots/definitions/types.js";
import { mergedValue } from "../slots/layer.js";
import { child, type Value } from "../value/value.js";
import type { Draft } from "./draft.js";
import { Resolver } from "./resolver.js";

export interface TypeProblems {
  /** The first mismatch in each value that was given. */
  readonly wrong: Mismatch[];
  /** The required values that were not given. Each has the origin of its declaration. */
  readonly absent: Mismatch[];
}

export function findTypeProblems(draft: Draft): TypeProblems {
  const problems: TypeProblems = { wrong: [], absent: [] };
  const { input, args } = declaredTypes(draft.layers);
  if (!input && !args) return problems;

  function check(path: string, type: DeclaredType, value: Value | undefined): void {
    const mismatch = value && findMismatch(value, type.shape, path);
    if (mismatch) problems.wrong.push(mismatch);
    if (!value && !type.isOptional)
      problems.absent.push(missingValue(path, type.shape, type.origin));
  }

  const resolver = new Resolver(draft);
  const given = resolver.args;
  const mappings = mergedValue(draft.layers, MAPPINGS_SLOT);
  for (const [name, type] of args ?? []) {
    const mapped = child(mappings, name);
    const argument = child(given, name);
    if (mapped) check(`mappings.${name}`, type, mapped);
    if (argument || !mapped) check(`args.${name}`, type, argument);
  }
  // An input that is made from arguments can be judged only once those are right.
  const awaitsArguments =
    problems.wrong.length + problems.absent.length > 0 &&
    mergedValue(draft.layers, "input")?.dynamic;
  if (input && !awaitsArguments) check("input", input, resolver.slot("input"));
  return problems;
}

/** Throws one error that names every mismatch, if there are any. */
export function refuseMismatches(mismatches: readonly Mismatch[]): void {
  const [first] = mismatches;
  if (!first) return;
  const areMissing = mismatches.every(({ isMissing }) => isMissing);
  throw new PromptError({
    code: areMissing ? "missing-argument" : "wrong-type",
    problem: mismatches.map(({ problem }) => problem).join(" "),
    fix: areMissing
      ? "Give a value, or declare the type as Optional."
      : "Give a value of the declared type, or change the declaration.",
    origin: first.origin,
    issues: mismatches.map(({ path, problem }) => ({ path, message: problem })),
  });
}

/** Returns the draft, or throws if a value that it declares is wrong or missing. */
export function checkTypes(draft: Draft): Draft {
  const { wrong, absent } = findTypeProblems(draft);
  refuseMismatches([...wrong, ...absent]);
  return draft;
}
