// A model gives an answer more often the more examples show it. So a few examples make way for others, and the mix
// moves towards what the replies lacked, and away from what they had too often.
import type { CheckedCase } from "../eval/prepare.js";
import { sum } from "../eval/statistics.js";
import { addToCounts, type WorkedExample } from "./examples.js";

const EXCHANGED_SHARE = 1 / 8;
/** A small model's answers move further than the mix does, so a full step overshoots. */
const STEP = 0.5;
/** What it counts for that an example is one of the mistakes, where one wanted example counts 1. */
const MISTAKE_WORTH = 0.5;

const [IN, OUT] = [1, -1] as const;
type Way = typeof IN | typeof OUT;

/** By lesson, how many more examples should show it. Below zero, how many fewer. */
type Wanted = Map<string, number>;

export class Exchanger {
  readonly #offered: readonly WorkedExample[];
  readonly #mistakes: ReadonlySet<CheckedCase>;
  /** How often each case has come or gone, so that an exchange that failed is not proposed again. */
  readonly #moves = new Map<CheckedCase, number>();

  constructor(offered: readonly WorkedExample[], mistakes: ReadonlySet<CheckedCase>) {
    this.#offered = offered;
    this.#mistakes = mistakes;
  }

  /** `shown` with some exchanged. It comes back shorter where too few others are on offer. */
  next(shown: readonly WorkedExample[], shortfalls: ReadonlyMap<string, number>): WorkedExample[] {
    const wanted: Wanted = new Map(
      [...shortfalls].map(([lesson, share]) => [lesson, STEP * share * shown.length]),
    );
    let kept = shown;
    for (let left = Math.ceil(shown.length * EXCHANGED_SHARE); left > 0; left--) {
      const leaving = this.#move(OUT, dispensable(kept).toReversed(), wanted);
      kept = kept.filter((one) => one !== leaving);
    }
    const shownCases = new Set(shown.map(({ source: from }) => from));
    const others = this.#offered.filter(({ source: from }) => !shownCases.has(from));
    const added: WorkedExample[] = [];
    for (let left = shown.length - kept.length; left > 0; left--) {
      const waiting = others.filter((one) => !added.includes(one));
      const coming = this.#move(IN, waiting, wanted);
      if (coming) added.push(coming);
    }
    // At one end they would sway the model most, and at the other a cap on tokens would cut them off.
    return kept.toSpliced(Math.floor(kept.length / 2), 0, ...added);
  }

  /** Takes the example whose move brings the mix nearest to what is wanted, and books that move. */
  #move(way: Way, examples: readonly WorkedExample[], wanted: Wanted): WorkedExample | undefined {
    const worthOf = ({ source: from, features: lessons }: WorkedExample): number => {
      // Half of what the move takes off the squared distance.
      const nearer = sum(lessons.map((lesson) => way * (wanted.get(lesson) ?? 0) - 0.5));
      return (
        nearer +
        way * MISTAKE_WORTH * Number(this.#mistakes.has(from)) -
        (this.#moves.get(from) ?? 0)
      );
    };
    const [best] = examples.toSorted((a, b) => worthOf(b) - worthOf(a));
    if (!best) return undefined;
    addToCounts(wanted, best.features, -way);
    this.#moves.set(best.source, (this.#moves.get(best.source) ?? 0) + 1);
    return best;
  }
}

/** Those whose every lesson another one shows too. */
function dispensable(examples: readonly WorkedExample[]): WorkedExample[] {
  const timesShown = new Map<string, number>();
  for (const { features: lessons } of examples) addToCounts(timesShown, lessons, 1);
  return examples.filter(({ features: lessons }) =>
    lessons.every((lesson) => (timesShown.get(lesson) ?? 0) > 1),
  );
}
