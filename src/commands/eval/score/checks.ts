// Splits what a case expects into single checks, and gives each its score and its reason.
import { childPath, getOwn, isRecord, type Json, withoutUndefined } from "../../../core/json.js";
import type { CaseResult, CheckResult } from "../types.js";
import { partsOfAll } from "./combinators.js";
import { describeValue, type Evidence, type Expectation, isNullish } from "./common.js";

type Checks = Pick<CaseResult, "checks">;

/** The criterion of a plain value in an `$all_of`. It leaves out the value, which each case has. */
const EQUALS_EXPECTED = "is the expected value";

const NO_REPLY =
  "The run ended at its tool calls, so there is no reply. Give the case tool_results to get one.";

interface Check {
  /** The keys that lead from the result to the value. */
  readonly keys: readonly string[];
  readonly criterion: string | undefined;
  readonly expectation: Expectation;
  /** The objects around it, with the number of keys that lead to each. */
  readonly parents: readonly (readonly [depth: number, Expectation])[];
}

function checksOf(
  parts: readonly Expectation[],
  keys: Check["keys"] = [],
  parents: Check["parents"] = [],
): Check[] {
  return parts.flatMap((part) => {
    if (part.fields?.size) {
      const inner = [...parents, [keys.length, part] as const];
      return [...part.fields].flatMap(([name, field]) =>
        checksOf(partsOfAll(field), [...keys, name], inner),
      );
    }
    const criterion = part.criterion ?? (parts.length > 1 ? EQUALS_EXPECTED : undefined);
    return { keys, criterion, expectation: part, parents };
  });
}

function valueAt(got: Json | undefined, keys: readonly string[]): Json | undefined {
  return keys.reduce((value, key) => (isRecord(value) ? getOwn(value, key) : undefined), got);
}

function resultOf({ keys, criterion }: Check, score: number, reason?: string): CheckResult {
  return withoutUndefined({ field: keys.reduce(childPath, ""), criterion, score, reason });
}

const asChecks = (checks: CheckResult[]): Checks => (checks.length > 0 ? { checks } : {});

/** The result of each criterion, and of each plain value that was not met. */
export function runChecks(parts: readonly Expectation[], got: Json, evidence: Evidence): Checks {
  const results = checksOf(parts).map((check) => runCheck(check, got, evidence));
  return asChecks(results.filter(({ criterion, score }) => criterion !== undefined || score < 1));
}

/** A score of 0 for each criterion. The reason is the case's error. */
export function zeroChecks(parts: readonly Expectation[]): Checks {
  const criteria = checksOf(parts).filter(({ criterion }) => criterion !== undefined);
  return asChecks(criteria.map((check) => resultOf(check, 0)));
}

function runCheck(check: Check, result: Json, evidence: Evidence): CheckResult {
  const { keys, expectation, parents } = check;
  if (evidence.endedAtCalls && !expectation.isAboutCalls) return resultOf(check, 0, NO_REPLY);
  for (const [depth] of parents) {
    const outer = valueAt(result, keys.slice(0, depth));
    if (!isNullish(outer) && !isRecord(outer))
      return resultOf(check, 0, `Expected an object, but got ${describeValue(outer)}.`);
  }
  const got = valueAt(result, keys);
  const judgeReasons = new Set<string>();
  const score = expectation.score(got, {
    ...evidence,
    judgementOf(criterion, value) {
      const judgement = evidence.judgementOf(criterion, value);
      if (judgement?.reason) judgeReasons.add(judgement.reason);
      return judgement;
    },
  });
  // An object of a union may pass as another option than the one whose fields are listed.
  const hasPassed =
    score === 1 ||
    parents.some(
      ([depth, parent]) =>
        parent.hasOptions && parent.score(valueAt(result, keys.slice(0, depth)), evidence) === 1,
    );
  const ownReason = hasPassed ? "" : explainFailure(expectation, got, evidence);
  const reason = [ownReason, ...judgeReasons].filter(Boolean).join(" ");
  if (hasPassed) return resultOf(check, 1, reason || undefined);
  return resultOf(check, score, reason || "The judge gave no reason.");
}

function explainFailure(
  expectation: Expectation,
  got: Json | undefined,
  evidence: Evidence,
): string {
  if (isNullish(got) && !expectation.isAboutCalls) return "There is no value.";
  return (
    expectation.explain?.(got ?? null, evidence) ??
    `Expected ${describeValue(expectation.value)}, but got ${describeValue(got)}.`
  );
}
