// Confusion matrices: for each field that is a choice, what was given where what was expected.
import { getOwn, isRecord, type Json, type Scalar } from "../../../core/json.js";
import type { CheckedCase } from "../cases/check.js";
import { partsOfAll } from "../score/combinators.js";
import type { Expectation } from "../score/common.js";
import type { CaseResult, Confusion } from "../types.js";
import { choiceScores } from "./choice-scores.js";

interface Tally {
  choices?: readonly Scalar[];
  readonly pairs: [expected: Scalar, got: Scalar][];
}

export function confusionMatrices(
  cases: readonly CheckedCase[],
  rows: readonly CaseResult[],
): Confusion[] {
  const tallies = new Map<string, Tally>();
  const addPair = (field: string, { value, choices }: Expectation, got: Json = null): void => {
    const tally = tallies.get(field) ?? { pairs: [] };
    tallies.set(field, tally);
    tally.choices ??= choices;
    tally.pairs.push([value as Scalar, typeof got === "object" ? null : got]);
  };
  for (const [index, { score, got }] of rows.entries()) {
    if (score === null) continue;
    for (const [field, expected] of expectedChoices(cases[index]?.scorer.parts ?? [])) {
      const given = isRecord(got) ? getOwn(got, field) : null;
      addPair(field, expected, field === "" ? got : given);
    }
  }
  return [...tallies].flatMap(([field, { choices, pairs }]) =>
    choices ? [buildMatrix(field, choices, pairs)] : [],
  );
}

/** For each field, or "" for the whole result, the first choice or null that is expected of it. */
function expectedChoices(parts: readonly Expectation[]): Map<string, Expectation> {
  const found = new Map<string, Expectation>();
  for (const [field, expected] of parts.flatMap((part) => [
    ...(part.fields ?? [["", part] as const]),
  ])) {
    const choice = partsOfAll(expected).find(({ choices, value }) => choices || value === null);
    if (choice && !found.has(field)) found.set(field, choice);
  }
  return found;
}

function buildMatrix(field: string, declared: readonly Scalar[], pairs: Tally["pairs"]): Confusion {
  const used = new Set(pairs.flat());
  // The other version may have choices that this one lacks.
  const choices = [...new Set([...declared, ...used])].filter(
    (choice) => choice !== null && used.has(choice),
  );
  if (used.has(null)) choices.push(null);
  const counts = choices.map(() => choices.map(() => 0));
  for (const [expected, got] of pairs) {
    const row = counts[choices.indexOf(expected)] as number[];
    const column = choices.indexOf(got);
    row[column] = (row[column] ?? 0) + 1;
  }
  return { field, choices, counts, scores: choiceScores({ choices, counts }) };
}
