// The search: first a style, with a few examples; then more examples, from the mistakes that remain.
import { type ConcreteFormat, FORMATS } from "../../formats/choose.js";
import type { ReadyCase } from "../prepare.js";
import { type Candidate, type Candidates, ownExamples, type Style } from "./candidates.js";
import { type Example, exampleOf } from "./examples.js";
import { pickExamples } from "./pick.js";
import type { Trials } from "./trials.js";

export interface SearchSetup {
  readonly candidates: Candidates;
  readonly trials: Trials;
  /** The cases that may become examples. */
  readonly pool: readonly ReadyCase[];
  readonly choose: readonly ReadyCase[];
  onStage(stage: string): void;
}

/** Enough to show each label once, within these bounds. */
const FIRST_EXAMPLES = { fewest: 8, most: 16 };
const MOST_EXAMPLES = 40;
/** Shares of the search's runs. Where examples must be completed by the model, it takes longer to find some. */
const SHARES = { probe: 0.08, probeToComplete: 0.3, styles: 0.33 };
/** Of the runs of a round of growth, the share that looks for mistakes. */
const MISTAKES_SHARE = 0.33;
const RUNS_FOR_A_SECOND_ROUND = 350;
const FEWEST_RUNS_FOR_A_STYLE = 7;
/** The probe's first step, after which it sees whether it has enough. */
const PROBE_STEP = 16;

/** The best candidate on the choosing cases, which may be the file as it is. */
export function search(setup: SearchSetup): Promise<Candidate> {
  return new Search(setup).run();
}

class Search {
  readonly #setup: SearchSetup;
  readonly #examples = new Map<ReadyCase, Example>();

  constructor(setup: SearchSetup) {
    this.#setup = setup;
    for (const one of setup.pool) this.#offer(exampleOf(one, setup.candidates.current.draft));
  }

  async run(): Promise<Candidate> {
    const { candidates, trials, choose, onStage } = this.#setup;
    const { current } = candidates;
    const runs = trials.runsLeft;
    onStage("finding mistakes");
    await this.#probe(runs);

    onStage("trying styles");
    const labels = new Set([...this.#examples.values()].flatMap(({ lessons }) => lessons)).size;
    const count = Math.min(FIRST_EXAMPLES.most, Math.max(FIRST_EXAMPLES.fewest, labels));
    const first = pickExamples([...this.#examples.values()], { count, mistakes: this.#mistakesOf(current) });
    const allowance = first.length === 0 ? trials.runsLeft : Math.floor(runs * SHARES.styles);
    const entrants = this.#entrants([current, ...this.#styles().map((style) => candidates.make(style, first))]);
    const affordable = entrants.slice(0, Math.max(2, Math.floor(allowance / FEWEST_RUNS_FOR_A_STYLE)));
    const ranking = await trials.race(affordable, choose, allowance);

    let [best = current] = ranking;
    // Where the file itself leads, more examples may still overtake it.
    const withExamples = ranking.filter((candidate) => candidate.examples.length > 0 && !trials.isRefused(candidate));
    let [parent] = withExamples;
    for (let rounds = trials.runsLeft >= RUNS_FOR_A_SECOND_ROUND ? 2 : 1; rounds > 0 && parent; rounds--) {
      const grown = await this.#grow(parent, best, Math.floor(trials.runsLeft / rounds), rounds > 1);
      best = grown[0] ?? best;
      parent = grown.find((candidate) => candidate.examples.length > 0);
    }
    return parent ? this.#redraw(best, parent.style, withExamples[1]?.style) : best;
  }

  /**
   * Sets of one size differ by several points, and mistakes can crowd out the usual cases. So the runs that are left
   * go to full sets of other examples, in the leading style and in the one that came second.
   */
  async #redraw(best: Candidate, style: Style, runnerUp: Style | undefined): Promise<Candidate> {
    const { candidates, trials, choose, onStage } = this.#setup;
    if (this.#mistakesOf(best).size === 0) return best;
    const offered = [...this.#examples.values()];
    const middle = Math.floor(offered.length / 2);
    const [first, second, third] = [offered, offered.toReversed(), [...offered.slice(middle), ...offered]];
    const drawn = (inStyle: Style | undefined, from: readonly Example[]): Candidate | undefined =>
      inStyle && candidates.make(inStyle, pickExamples(from, { count: MOST_EXAMPLES, mistakes: new Set() }));
    const made = [drawn(style, first), drawn(style, second), drawn(runnerUp, first), drawn(style, third)];
    // Each runs all of the choosing cases, as `best` has.
    const affordable = Math.floor(trials.runsLeft / choose.length);
    const rivals = this.#entrants(made)
      .filter((one) => one !== best)
      .slice(0, affordable);
    onStage("trying other examples");
    for (const rival of rivals) await trials.run(rival, choose);
    const [winner = best] = await trials.race([best, ...rivals], choose, trials.runsLeft);
    return winner;
  }

  /** Runs the file as it is on some of the pool, for its mistakes and for replies that complete examples. */
  async #probe(runs: number): Promise<void> {
    const { candidates, trials, pool } = this.#setup;
    const usable = pool.filter(({ input }) => input);
    let size = Math.ceil(Math.min(runs * SHARES.probe, 2 * PROBE_STEP));
    do {
      await this.#learnFrom(candidates.current, usable.slice(0, size));
      size += PROBE_STEP;
    } while (
      this.#examples.size < FIRST_EXAMPLES.fewest &&
      size - PROBE_STEP < usable.length &&
      size <= runs * SHARES.probeToComplete &&
      !trials.isRefused(candidates.current)
    );
  }

  /** The likeliest first: they go on where scores are equal, and are kept where the runs do not reach all. */
  #styles(): Style[] {
    const { current } = this.#setup.candidates;
    const turns: Style = { ...current.style, asTurns: true };
    const formats = Object.keys(FORMATS) as ConcreteFormat[];
    const inFormats = formats.map((format) => ({ ...turns, format, native: false }));
    return [
      turns,
      ...(ownExamples(current.draft).length > 0 ? [{ ...turns, keepsOwn: false }] : []),
      current.style,
      ...(turns.format ? [{ ...turns, format: "json", native: !turns.native } as const, ...inFormats] : []),
    ];
  }

  /** Races `best` against candidates in the parent's style that add its mistakes to its examples. */
  async #grow(parent: Candidate, best: Candidate, allowance: number, leavesRoom: boolean): Promise<Candidate[]> {
    const { candidates, trials, pool, choose, onStage } = this.#setup;
    const floor = trials.runsLeft - allowance;
    onStage("finding more mistakes");
    const shown = new Set(parent.examples.map(({ from }) => from));
    const unseen = pool.filter((one) => one.input && !shown.has(one) && !trials.runsOf(parent).has(one));
    await this.#learnFrom(parent, unseen.slice(0, Math.floor(allowance * MISTAKES_SHARE)));

    onStage("trying more examples");
    const mistakes = this.#mistakesOf(parent);
    const size = parent.examples.length;
    const withCount = (count: number, kept: readonly Example[]): Candidate | undefined =>
      candidates.make(parent.style, pickExamples([...this.#examples.values()], { count, kept, mistakes }));
    // A parent that fills the cap gives up its later examples for the mistakes.
    const kept = parent.examples.slice(0, FIRST_EXAMPLES.most);
    const larger = leavesRoom ? [2 * size, 3 * size] : [MOST_EXAMPLES, 2 * size];
    const others =
      mistakes.size > 0
        ? larger.map((count) => withCount(Math.min(count, MOST_EXAMPLES), kept))
        : [withCount(0, []), withCount(Math.ceil(size / 2), [])];
    const entrants = this.#entrants([best, ...others]);
    return trials.race(entrants, choose, trials.runsLeft - floor);
  }

  async #learnFrom(candidate: Candidate, cases: readonly ReadyCase[]): Promise<void> {
    const { trials, candidates } = this.#setup;
    await trials.run(candidate, cases);
    for (const one of cases) {
      const run = trials.runsOf(candidate).get(one);
      if (run?.outcome === "passed") this.#offer(exampleOf(one, candidates.current.draft, run));
    }
  }

  #offer(example: Example | undefined): void {
    if (example && this.#setup.candidates.hasRoomFor(example)) this.#examples.set(example.from, example);
  }

  #mistakesOf(candidate: Candidate): Set<ReadyCase> {
    const runs = [...this.#setup.trials.runsOf(candidate)];
    return new Set(runs.filter(([, { score }]) => score !== null && score < 1).map(([one]) => one));
  }

  #entrants(made: readonly (Candidate | undefined)[]): Candidate[] {
    const { maxTokens } = this.#setup.candidates;
    return [...new Set(made)].filter((one): one is Candidate => one !== undefined && one.tokens <= maxTokens);
  }
}
