// Checks every case against the prompt before anything is sent.
import { type ErrorHandler, PromptError, tryOrReport } from "../../../core/errors.js";
import { isRecord, type Json } from "../../../core/json.js";
import { allowsNull, alternatives, type Shape } from "../../../output/shape/shape.js";
import { withValues } from "../../../project/project.js";
import type { Draft } from "../../../render/draft.js";
import { requireQuestion } from "../../../render/messages.js";
import { contractOf } from "../../../render/output.js";
import { placeholderNames, type Rendering, renderRequest } from "../../../render/request.js";
import { Resolver } from "../../../render/resolver.js";
import { type Expectation, ExpectationError } from "../score/common.js";
import { compileExpectation } from "../score/expectation.js";
import { caseError, type ParsedCase } from "./case.js";

/** Scores a result's data, from 0 to 1. */
export type Scorer = (data: unknown) => Promise<number>;

/** Wraps what the user's `score()` threw, which fails only that case. */
export class ScorerError extends Error {}

/** A case that is ready to be run: it has an expectation, or a scorer of the user's. */
export interface CheckedCase extends ParsedCase {
  readonly expectation?: Expectation;
  readonly scorer?: Scorer;
}

/**
 * Compiles what each case expects. A case is reported and left out if it repeats an id, or expects
 * something that the output cannot hold.
 */
export function checkCases(
  draft: Draft,
  cases: readonly CheckedCase[],
  report: ErrorHandler,
): CheckedCase[] {
  const seen = new Map<string, ParsedCase>();
  const check = (one: CheckedCase): CheckedCase => {
    const duplicate = seen.get(String(one.id));
    if (duplicate) {
      const other = duplicate.at ? `The case on line ${duplicate.at.line}` : "An earlier case";
      throw caseError(one, `${other} has the same id.`, "Give each case its own.");
    }
    seen.set(String(one.id), one);
    if (one.scorer) return one;
    const { shape } = withCaseContext(one, () => contractOf(new Resolver(withValues(draft, one))));
    return { ...one, expectation: expectationFor(shape, one) };
  };
  return cases.flatMap((one) => tryOrReport(report, () => check(one)) ?? []);
}

function expectsNothing(shape: Shape, expect: Json): boolean {
  if (expect === null) return !allowsNull(shape);
  const mayBeMap = alternatives(shape).some(({ kind }) => kind === "map");
  return isRecord(expect) && Object.keys(expect).length === 0 && !mayBeMap;
}

function expectationFor(shape: Shape, one: ParsedCase): Expectation {
  if (one.expect === undefined || expectsNothing(shape, one.expect))
    throw caseError(
      one,
      "It expects nothing.",
      one.sheet
        ? "Fill in what it expects, or remove the row."
        : "Give it an expect, or remove it.",
    );
  try {
    return compileExpectation(shape, one.expect, { path: "expect", sheet: one.sheet });
  } catch (error) {
    throw error instanceof ExpectationError ? caseError(one, error.message, error.fix) : error;
  }
}

/**
 * Renders a draft that has a case's values, and throws if the request cannot be sent. `version`
 * names the prompt in the error, where two are compared.
 */
export function renderCase(draft: Draft, one: ParsedCase, version?: string): Rendering {
  const rendering = withCaseContext(one, () => renderRequest(draft));
  const { resolver, plan } = rendering;
  withCaseContext(one, () => requireQuestion(plan));
  const unfilled = placeholderNames(resolver.unfilled);
  if (unfilled.length === 0) return rendering;
  throw caseError(
    one,
    `It has no value for ${unfilled.map((name) => `\${${name}}`).join(", ")}${version ? ` of ${version}` : ""}.`,
    "Put it in the case's args, or give one for all cases with `args`.",
  );
}

/** Runs `work`, and adds the case's id and location to any error. */
function withCaseContext<T>(one: ParsedCase, work: () => T): T {
  try {
    return work();
  } catch (cause) {
    if (!(cause instanceof PromptError)) throw cause;
    const problem = `Case ${JSON.stringify(one.id)} gives no request.`;
    throw new PromptError({ code: cause.code, problem, fix: cause.message, at: one.at, cause });
  }
}

const PROBLEMS_IN_MESSAGE = 10;

/** Throws the problems as one error, which has the first one's place and an issue for each. */
export function throwCaseErrors(problems: readonly PromptError[]): void {
  const [first, ...others] = problems;
  if (!first) return;
  const listed = others.slice(0, PROBLEMS_IN_MESSAGE - 1).map(({ message }) => message);
  const rest = others.length > listed.length ? [`And ${others.length - listed.length} more.`] : [];
  throw new PromptError({
    code: first.code,
    problem: [first.summary, ...listed, ...rest].join("\n"),
    fix: "Nothing was sent.",
    at: first.at,
    issues: problems.map(({ message }) => ({ path: "", message })),
  });
}
