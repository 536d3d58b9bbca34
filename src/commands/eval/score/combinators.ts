// `$all_of`, `$any_of` and `$not`: the matchers that are made of other expectations.
import { sum } from "../verdict/statistics.js";
import {
  criterionOf,
  describeValue,
  type Expectation,
  type Matcher,
  type MatcherContext,
} from "./common.js";

/** The parts of an `$all_of`, or else the expectation itself. */
export const partsOfAll = (expectation: Expectation): readonly Expectation[] =>
  expectation.parts ?? [expectation];

/** The mean of the parts, in which an object counts once for each field that it names. */
export function allOf(parts: readonly Expectation[]): Matcher {
  const weightOf = ({ fields }: Expectation): number => fields?.size || 1;
  return {
    parts,
    criterion: parts.map(criterionOf).join(" and "),
    score(got, evidence) {
      // Without a reply nothing holds for it, not even a `$not`.
      const scores = parts.map((part) =>
        evidence.endedAtCalls && !part.isAboutCalls ? 0 : part.score(got, evidence),
      );
      if (scores.length === 1) return sum(scores);
      const weighted = parts.map((part, index) => weightOf(part) * (scores[index] ?? 0));
      return sum(weighted) / sum(parts.map(weightOf));
    },
  };
}

/** `{ $all_of: [a, b] }`: passes where each does. */
export function allOfMatcher({ shape, operand, place, compile, refuse }: MatcherContext): Matcher {
  if (!Array.isArray(operand) || operand.length === 0)
    return refuse("has no list", "List the checks that must all pass.");
  return allOf(operand.flatMap((part) => partsOfAll(compile(shape, part, place))));
}

/** `{ $any_of: [bug, outage] }`: the best of several. */
export function anyOfMatcher({ shape, operand, place, compile, refuse }: MatcherContext): Matcher {
  if (!Array.isArray(operand) || operand.length === 0)
    return refuse("has no list", "List the values that are right.");
  const options = operand.map((option) => compile(shape, option, place));
  return {
    criterion: options.map(criterionOf).join(" or "),
    score(got, evidence) {
      let best = 0;
      // Stopping at a pass spares the judge any later question.
      for (const option of options)
        if (best < 1) best = Math.max(best, option.score(got, evidence));
      return best;
    },
    explain: (got) => `${describeValue(got)} meets none of these.`,
  };
}

/** `{ $not: { $contains: "As an AI" } }`: passes where the other does not. */
export function notMatcher({ shape, operand, place, compile }: MatcherContext): Matcher {
  const negated = compile(shape, operand, place);
  return {
    criterion: negated.negatedCriterion ?? `not (${criterionOf(negated)})`,
    score: (got, evidence) => Number(negated.score(got, evidence) < 1),
    explain: (got) => negated.explainPass?.(got) ?? `It is ${describeValue(got)}.`,
  };
}
