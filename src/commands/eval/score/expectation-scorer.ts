// The built-in scorer: checks an answer against what its case and the prompt's `.expect` ask for.
import { describeCause, fail } from "../../../core/errors.js";
import { getOwn, isRecord, type Json, type JsonObject, setOwn } from "../../../core/json.js";
import type { ParsedCase } from "../cases/case.js";
import { mean } from "../verdict/statistics.js";
import { runChecks, zeroChecks } from "./checks.js";
import { allOf, partsOfAll } from "./combinators.js";
import { type Evidence, type Expectation, type Judgement, judgedIn } from "./common.js";
import { type Answer, type Judge, type Score, type Scorer, ScorerError } from "./scorer.js";

const isCalls = ({ isAboutCalls }: Expectation): boolean => isAboutCalls === true;

/** At least one of `own` and `common`, which is the prompt's `.expect`, must be given. */
export function expectationScorer(
  testCase: ParsedCase,
  own: Expectation | undefined,
  common: Expectation | undefined,
): Scorer {
  const ownParts = own ? partsOfAll(own) : [];
  const commonParts = common ? partsOfAll(common) : [];
  const parts = [...ownParts, ...commonParts];
  // A case that expects the run to end at its calls has no reply for `.expect` to describe.
  const partsFor = ({ endedAtCalls }: Answer): Expectation[] =>
    endedAtCalls && ownParts.some(isCalls) ? [...ownParts, ...commonParts.filter(isCalls)] : parts;
  return {
    expected: expectedValue(own, common),
    parts,
    judged: judgedIn(parts),
    checksCalls: parts.some(isCalls),
    score: (answer, judge = missingJudge) =>
      withJudgements(judge, testCase, (judgementOf) =>
        scoreParts(partsFor(answer), answer.got, { ...answer, judgementOf }),
      ),
    zero: () => ({
      score: 0,
      fields: Object.fromEntries(parts.flatMap(fieldsOf).map(([name]) => [name, 0])),
      ...zeroChecks(parts),
    }),
  };
}

const missingJudge: Judge = () =>
  fail("missing-model", "A case has a $judge, but there is no judge.", "Give `judge` a model.");

const fieldsOf = ({ fields }: Expectation): [string, Expectation][] => [...(fields ?? [])];

function expectedValue(own: Expectation | undefined, common: Expectation | undefined): Json {
  if (!own || !common) return (own ?? common)?.value ?? null;
  if (!own.fields || !common.fields)
    return { $all_of: [own, common].flatMap(partsOfAll).map(({ value }) => value) };
  const value: JsonObject = {};
  for (const name of new Set([...own.fields.keys(), ...common.fields.keys()]))
    setOwn(value, name, expectedValue(own.fields.get(name), common.fields.get(name)));
  return value;
}

function scoreParts(parts: readonly Expectation[], got: Json, evidence: Evidence): Score {
  const scoresByField = new Map<string, number[]>();
  for (const [name, field] of parts.flatMap(fieldsOf)) {
    const score = isRecord(got) ? field.score(getOwn(got, name), evidence) : 0;
    scoresByField.set(name, [...(scoresByField.get(name) ?? []), score]);
  }
  return {
    score: allOf(parts).score(got, evidence),
    fields: Object.fromEntries([...scoresByField].map(([name, scores]) => [name, mean(scores)])),
    ...runChecks(parts, got, evidence),
  };
}

/**
 * Scoring is synchronous, and a judge is not. So `score` runs once to find its questions, the judge
 * answers those, and `score` runs again, until it has no new question.
 */
async function withJudgements(
  judge: Judge,
  testCase: ParsedCase,
  score: (judgementOf: Evidence["judgementOf"]) => Score,
): Promise<Score> {
  const answered = new Map<string, Judgement>();
  for (;;) {
    const open = new Map<string, [criterion: string, value: Json]>();
    const result = score((criterion, value) => {
      const key = JSON.stringify([criterion, value]);
      if (!answered.has(key)) open.set(key, [criterion, value]);
      return answered.get(key);
    });
    if (open.size === 0) return result;
    // One at a time, so that the evaluation's concurrency holds for the judge too.
    for (const [key, [criterion, value]] of open) {
      try {
        answered.set(key, await judge(criterion, value, testCase));
      } catch (cause) {
        const question = JSON.stringify(criterion);
        const message = `The judge could not answer ${question}: ${describeCause(cause)}`;
        throw new ScorerError("judge-failed", message, cause);
      }
    }
  }
}
