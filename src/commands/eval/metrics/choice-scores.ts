// Each choice's precision, recall and F1, from a confusion matrix.
import type { ChoiceScore, Confusion } from "../types.js";
import { sum } from "../verdict/statistics.js";

/** No value is not a choice, but it lowers the recall of the choice that was expected. */
export function choiceScores({ choices, counts }: Omit<Confusion, "field">): ChoiceScore[] {
  return choices.flatMap((choice, index) => {
    if (choice === null) return [];
    const right = counts[index]?.[index] ?? 0;
    const expected = sum(counts[index] ?? []);
    const given = sum(counts.map((row) => row[index] ?? 0));
    return {
      choice,
      cases: expected,
      precision: given > 0 ? right / given : null,
      recall: expected > 0 ? right / expected : null,
      f1: (2 * right) / (expected + given),
    };
  });
}
