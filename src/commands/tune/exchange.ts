// Proposes a better mix of examples. A model gives an answer more often when more examples show it.
// So a few examples are exchanged for others, which show more of what the replies lacked and less
// of what they had too often.
import type { CheckedCase } from "../eval/cases/check.js";
import { sum } from "../eval/verdict/statistics.js";
import { addToCounts, type WorkedExample } from "./examples.js";

const EXCHANGED_SHARE = 1 / 8;
/** A small model's answers move further than the mix does, so a full step overshoots. */
const STEP = 0.5;
/** The bonus for an example that the prompt got wrong. One wanted example counts as 1. */
const MISTAKE_BONUS = 0.5;

const IN = 1;
const OUT = -1;
type Direction = typeof IN | typeof OUT;

/** By feature, how many more examples should show it. Below zero, how many fewer. */
type Wanted = Map<string, number>;

export class Exchanger {
  readonly #offered: readonly WorkedExample[];
  readonly #mistakes: ReadonlySet<CheckedCase>;
  /** How often each case was added or removed, so that a failed exchange is not proposed again. */
  readonly #moves = new Map<CheckedCase, number>();

  constructor(offered: readonly WorkedExample[], mistakes: ReadonlySet<CheckedCase>) {
    this.#offered = offered;
    this.#mistakes = mistakes;
  }

  /** `shown` with some exchanged. It comes back shorter where too few others are on offer. */
  next(shown: readonly WorkedExample[], deficits: ReadonlyMap<string, number>): WorkedExample[] {
    const wanted: Wanted = new Map(
      [...deficits].map(([feature, share]) => [feature, STEP * share * shown.length]),
    );
    let kept = shown;
    for (let left = Math.ceil(shown.length * EXCHANGED_SHARE); left > 0; left--) {
      const leaving = this.#move(OUT, redundantExamples(kept).toReversed(), wanted);
      kept = kept.filter((one) => one !== leaving);
    }
    const shownCases = new Set(shown.map(({ source }) => source));
    const others = this.#offered.filter(({ source }) => !shownCases.has(source));
    const added: WorkedExample[] = [];
    for (let left = shown.length - kept.length; left > 0; left--) {
      const waiting = others.filter((one) => !added.includes(one));
      const coming = this.#move(IN, waiting, wanted);
      if (coming) added.push(coming);
    }
    // New examples go in the middle. At the start they would sway the model most, and at the end
    // the cap on tokens would cut them off.
    return kept.toSpliced(Math.floor(kept.length / 2), 0, ...added);
  }

  /** Chooses the example whose move brings the mix nearest to `wanted`, and records that move. */
  #move(
    direction: Direction,
    examples: readonly WorkedExample[],
    wanted: Wanted,
  ): WorkedExample | undefined {
    const gainOf = ({ source, features }: WorkedExample): number => {
      // Half of what the move takes off the squared distance.
      const nearer = sum(features.map((feature) => direction * (wanted.get(feature) ?? 0) - 0.5));
      return (
        nearer +
        direction * MISTAKE_BONUS * Number(this.#mistakes.has(source)) -
        (this.#moves.get(source) ?? 0)
      );
    };
    const [best] = examples.toSorted((a, b) => gainOf(b) - gainOf(a));
    if (!best) return undefined;
    addToCounts(wanted, best.features, -direction);
    this.#moves.set(best.source, (this.#moves.get(best.source) ?? 0) + 1);
    return best;
  }
}

/** The examples whose features are all shown by another example too. */
function redundantExamples(examples: readonly WorkedExample[]): WorkedExample[] {
  const timesShown = new Map<string, number>();
  for (const { features } of examples) addToCounts(timesShown, features, 1);
  return examples.filter(({ features }) =>
    features.every((feature) => (timesShown.get(feature) ?? 0) > 1),
  );
}
