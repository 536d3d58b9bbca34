// The search: first a style, with a few examples; then more examples; then a better mix of them.
import { type ConcreteFormat, FORMATS } from "../../output/formats/choose.js";
import type { CheckedCase } from "../eval/prepare.js";
import { type Candidate, type Candidates, ownExamples, type PromptStyle } from "./candidates.js";
import { featureDeficits, makeExample, type WorkedExample } from "./examples.js";
import { Exchanger } from "./exchange.js";
import { type PickOptions, pickExamples } from "./pick.js";
import type { Trials } from "./trials.js";

export interface SearchSetup {
  readonly candidates: Candidates;
  readonly trials: Trials;
  /** The cases that may become examples. */
  readonly pool: readonly CheckedCase[];
  readonly choose: readonly CheckedCase[];
  onStage(stage: string): void;
}

/** Enough to show each label once, within these bounds. */
const FIRST_EXAMPLES = { fewest: 8, most: 16 };
const MAX_EXAMPLES = 48;
const MAX_EXCHANGES = 12;
/** Shares of the runs that are left. Where examples must be completed by the model, it takes longer to find some. */
const SHARES = { probe: 0.08, probeToComplete: 0.3, styles: 0.22, mistakes: 0.1, sizes: 0.33 };
const MIN_RUNS_PER_STYLE = 7;
/** The probe's first step, after which it sees whether it has enough. */
const PROBE_STEP = 16;

/** The best candidate on the choosing cases, which may be the file as it is. */
export function search(setup: SearchSetup): Promise<Candidate> {
  return new Search(setup).run();
}

class Search {
  readonly #setup: SearchSetup;
  readonly #examples = new Map<CheckedCase, WorkedExample>();

  constructor(setup: SearchSetup) {
    this.#setup = setup;
    for (const one of setup.pool) this.#offer(makeExample(one, setup.candidates.current.draft));
  }

  async run(): Promise<Candidate> {
    const { candidates, trials, choose, onStage } = this.#setup;
    const { current } = candidates;
    const runs = trials.runsLeft;
    onStage("finding mistakes");
    await this.#probe(runs);

    onStage("trying styles");
    const labels = new Set([...this.#examples.values()].flatMap(({ features: lessons }) => lessons))
      .size;
    const count = Math.min(FIRST_EXAMPLES.most, Math.max(FIRST_EXAMPLES.fewest, labels));
    const first = pickExamples([...this.#examples.values()], {
      count,
      mistakes: this.#mistakesOf(current),
    });
    const allowance = first.length === 0 ? trials.runsLeft : Math.floor(runs * SHARES.styles);
    const entrants = this.#entrants([
      current,
      ...this.#styles().map((style) => candidates.make(style, first)),
    ]);
    const affordable = entrants.slice(0, Math.max(2, Math.floor(allowance / MIN_RUNS_PER_STYLE)));
    const ranking = await trials.race(affordable, choose, allowance);

    const [leader = current] = ranking;
    // Where the file itself leads, more examples may still overtake it.
    const [parent, runnerUp] = ranking.filter(
      (one) => one.examples.length > 0 && !trials.isRefused(one),
    );
    return parent ? this.#resize(leader, parent, runnerUp) : leader;
  }

  /** Races the leader against larger sets than the parent's, or against smaller ones where that makes no mistake. */
  async #resize(
    leader: Candidate,
    parent: Candidate,
    runnerUp: Candidate | undefined,
  ): Promise<Candidate> {
    const { candidates, trials, choose, onStage } = this.#setup;
    const mistakes = await this.#findMistakes(parent);
    const kept = parent.examples;
    const style = this.#withSchemaIfNeeded(parent);
    const otherStyle = runnerUp && this.#withSchemaIfNeeded(runnerUp);
    const sized = (inStyle: PromptStyle | undefined, picking: PickOptions): Candidate | undefined =>
      inStyle && candidates.make(inStyle, pickExamples([...this.#examples.values()], picking));
    const race = (others: readonly (Candidate | undefined)[]): Promise<Candidate[]> =>
      trials.race(
        this.#entrants([leader, ...others]),
        choose,
        Math.floor(trials.runsLeft * SHARES.sizes),
      );

    if (mistakes.size === 0) {
      onStage("trying fewer examples");
      const [best = leader] = await race(
        [0, Math.ceil(kept.length / 2)].map((count) => sized(style, { count, mistakes })),
      );
      return best;
    }
    onStage("trying more examples");
    const full = [
      sized(style, { count: MAX_EXAMPLES, kept, mistakes }),
      // Mistakes can crowd out the usual cases, so one set is picked without regard to them.
      sized(style, { count: MAX_EXAMPLES, mistakes: new Set(), prefersLong: true }),
      sized(otherStyle, { count: MAX_EXAMPLES, kept, mistakes }),
    ];
    const ranking = await race([...full, sized(style, { count: 2 * kept.length, kept, mistakes })]);
    const [best = leader] = ranking;
    await trials.run(best, choose);
    // A full set has the most to gain from a better mix, even where a smaller one is ahead.
    const start = ranking.find((one) => full.includes(one) && !trials.isRefused(one));
    if (!start || this.#mistakesOf(best, choose).size === 0) return best;
    const refined = await this.#refine(start);
    return (await trials.beats(refined, best, choose)) ? refined : best;
  }

  /**
   * A model that makes up labels goes on doing so with more examples, too seldom for a race to show it.
   * A schema rules that out, where the server has kept to one.
   */
  #withSchemaIfNeeded({ style, examples }: Candidate): PromptStyle {
    const { trials } = this.#setup;
    if (style.format !== "json" || examples.every(({ label }) => label === undefined)) return style;
    const isReadable = (one: Candidate): boolean =>
      [...trials.runsOf(one).values()].every(({ outcome }) => outcome !== "unreadable");
    const inJson = trials.tried.filter(
      (one) => one.style.format === "json" && !trials.isRefused(one),
    );
    const isNeeded = inJson.some((one) => one.examples.length > 0 && !isReadable(one));
    const isKeptTo = inJson.some((one) => one.style.native && isReadable(one));
    return isNeeded && isKeptTo ? { ...style, native: true } : style;
  }

  /** Exchanges a few examples at a time, and keeps each exchange that does better. */
  async #refine(start: Candidate): Promise<Candidate> {
    const { candidates, trials, choose, onStage } = this.#setup;
    await trials.run(start, choose);
    const mistakes = await this.#findMistakes(start);
    const exchanger = new Exchanger([...this.#examples.values()], mistakes);
    let holder = start;
    onStage("exchanging examples");
    for (let round = 0; round < MAX_EXCHANGES && trials.runsLeft >= choose.length; round++) {
      if (this.#mistakesOf(holder, choose).size === 0) break;
      const examples = exchanger.next(
        holder.examples,
        featureDeficits(trials.runsOf(holder), holder.draft),
      );
      const challenger = candidates.make(holder.style, examples);
      if (challenger && (await trials.beats(challenger, holder, choose))) holder = challenger;
    }
    return holder;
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
  #styles(): PromptStyle[] {
    const { current } = this.#setup.candidates;
    const turns: PromptStyle = { ...current.style, asTurns: true };
    const formats = Object.keys(FORMATS) as ConcreteFormat[];
    const inFormats = formats.map((format) => ({ ...turns, format, native: false }));
    return [
      turns,
      ...(ownExamples(current.draft).length > 0 ? [{ ...turns, keepsOwn: false }] : []),
      current.style,
      ...(turns.format
        ? [{ ...turns, format: "json", native: !turns.native } as const, ...inFormats]
        : []),
    ];
  }

  /** Runs it on cases of the pool that it neither shows nor has run. Gives all of its mistakes so far. */
  async #findMistakes(candidate: Candidate): Promise<Set<CheckedCase>> {
    const { trials, pool, onStage } = this.#setup;
    onStage("finding more mistakes");
    const shown = new Set(candidate.examples.map(({ source: from }) => from));
    const unseen = pool.filter(
      (one) => one.input && !shown.has(one) && !trials.runsOf(candidate).has(one),
    );
    await this.#learnFrom(
      candidate,
      unseen.slice(0, Math.floor(trials.runsLeft * SHARES.mistakes)),
    );
    return this.#mistakesOf(candidate);
  }

  async #learnFrom(candidate: Candidate, cases: readonly CheckedCase[]): Promise<void> {
    const { trials, candidates } = this.#setup;
    await trials.run(candidate, cases);
    for (const one of cases) {
      const run = trials.runsOf(candidate).get(one);
      if (run?.outcome === "passed") this.#offer(makeExample(one, candidates.current.draft, run));
    }
  }

  #offer(example: WorkedExample | undefined): void {
    if (example && this.#setup.candidates.hasRoomFor(example))
      this.#examples.set(example.source, example);
  }

  /** Among the given cases, or else among all that it has run. */
  #mistakesOf(candidate: Candidate, cases?: readonly CheckedCase[]): Set<CheckedCase> {
    const runs = this.#setup.trials.runsOf(candidate);
    // A case that got no reply is no mistake that an example could mend.
    const isMistake = (one: CheckedCase): boolean =>
      ["wrong", "unreadable"].includes(runs.get(one)?.outcome ?? "");
    return new Set((cases ?? [...runs.keys()]).filter(isMistake));
  }

  #entrants(made: readonly (Candidate | undefined)[]): Candidate[] {
    const { maxTokens } = this.#setup.candidates;
    return [...new Set(made)].filter(
      (one): one is Candidate => one !== undefined && one.tokens <= maxTokens,
    );
  }
}
