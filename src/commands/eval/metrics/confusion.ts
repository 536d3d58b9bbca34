// Confusion matrices: for each field that is a choice, what was given where what was expected.
import { getOwn, isRecord, type Json, type Scalar } from "../../../core/json.js";
import type { CheckedCase } from "../cases/check.js";
import type { Expectation } from "../score/common.js";
import type { CaseResult, Confusion } from "../types.js";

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
    if (!choices && value !== null) return;
    const tally = tallies.get(field) ?? { pairs: [] };
    tallies.set(field, tally);
    tally.choices ??= choices;
    tally.pairs.push([value as Scalar, typeof got === "object" ? null : got]);
  };
  for (const [index, { score, got }] of rows.entries()) {
    const expectation = cases[index]?.expectation;
    if (!expectation || score === null) continue;
    if (!expectation.fields) addPair("", expectation, got);
    for (const [name, field] of expectation.fields ?? [])
      addPair(name, field, isRecord(got) ? getOwn(got, name) : null);
  }
  return [...tallies].flatMap(([field, { choices, pairs }]) =>
    choices ? [buildMatrix(field, choices, pairs)] : [],
  );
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
  return { field, choices, counts };
}
