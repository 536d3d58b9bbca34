// The scorer that calls the user's `score()`.
import { describeCause, fail } from "../../../core/errors.js";
import { excerpt, isRecord, type Json, withoutUndefined } from "../../../core/json.js";
import { type Score, type Scorer, ScorerError } from "./scorer.js";

export function functionScorer(
  score: (data: unknown) => unknown,
  id: string | number,
  expected: Json,
): Scorer {
  return {
    expected,
    parts: [],
    judged: [],
    checksCalls: false,
    zero: () => ({ score: 0, fields: {} }),
    async score({ data }) {
      let returned: unknown;
      try {
        returned = await score(data);
      } catch (cause) {
        throw new ScorerError("score-failed", `score() threw: ${describeCause(cause)}`, cause);
      }
      return readScore(returned, id);
    },
  };
}

/** A value that is no score is a mistake in the program, so it ends the evaluation. */
function readScore(returned: unknown, id: string | number): Score {
  const { score, reason } = isRecord(returned) ? returned : { score: returned, reason: undefined };
  const isScore =
    typeof score === "boolean" || (typeof score === "number" && score >= 0 && score <= 1);
  if (isScore && (reason === undefined || typeof reason === "string"))
    return withoutUndefined({ score: Number(score), fields: {}, reason: reason || undefined });
  const shown = typeof returned === "number" ? returned : excerpt(returned);
  return fail(
    "invalid-value",
    `score() gave ${shown} for case ${JSON.stringify(id)}.`,
    "Return a number from 0 to 1, or a boolean, or { score, reason } with the reason as text.",
  );
}
