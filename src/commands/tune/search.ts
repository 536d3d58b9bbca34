// The search: first a style, with a few examples; then more examples; then a better mix of them.
import { type ConcreteFormat, FORMATS } from "../../output/formats/choose.js";
import type { CheckedCase } from "../eval/cases/check.js";
import type { ScoredResult } from "../eval/run/run-case.js";
import {
  type Candidates,
  ownExamples,
  type PromptCandidate,
  type PromptStyle,
} from "./candidates.js";
import type { CaseInputs } from "./case-inputs.js";
import { featureDeficits, makeExample, type WorkedExample } from "./examples.js";
import { Exchanger } from "./exchange.js";
import { type PickOptions, pickExamples } from "./pick.js";
import type { Trials } from "./trials.js";

export interface SearchSetup {
  readonly candidates: Candidates;
  readonly trials: Trials;
  /** The cases that may become examples, each with the input that it would show. */
  readonly pool: CaseInputs;
  /** The cases on which candidates are compared. */
  readonly choose: readonly CheckedCase[];
  onStage(stage: string): void;
}

/** Enough to show each label once, within these bounds. */
const FIRST_EXAMPLES = { fewest: 8, most: 16 };
const MAX_EXAMPLES = 48;
const MAX_EXCHANGES = 12;
/**
 * The share of the runs that each stage may use. The probe may use `probeToComplete` where replies
 * must complete the examples, since it then takes longer to find enough.
 */
const SHARES = { probe: 0.08, probeToComplete: 0.3, styles: 0.22, mistakes: 0.1, sizes: 0.33 };
const MIN_RUNS_PER_STYLE = 7;
/** The probe's first step, after which it sees whether it has enough. */
const PROBE_STEP = 16;

/** The best candidate on the choosing cases, which may be the file as it is. */
export function search(setup: SearchSetup): Promise<PromptCandidate> {
  return new Search(setup).run();
}

/**
 * The styles to try, the likeliest first. Earlier ones win ties, and are kept if there are too
 * few runs for all.
 */
export function stylesFor(current: PromptCandidate): PromptStyle[] {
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

class Search {
  readonly #setup: SearchSetup;
  readonly #examples = new Map<CheckedCase, WorkedExample>();

  constructor(setup: SearchSetup) {
    this.#setup = setup;
    for (const one of setup.pool.keys()) this.#addExample(one);
  }

  async run(): Promise<PromptCandidate> {
    const { candidates, trials, choose, onStage } = this.#setup;
    const { current } = candidates;
    const runs = trials.runsLeft;
    onStage("finding mistakes");
    await this.#probe(runs);

    onStage("trying styles");
    const labels = new Set([...this.#examples.values()].flatMap(({ features }) => features)).size;
    const count = Math.min(FIRST_EXAMPLES.most, Math.max(FIRST_EXAMPLES.fewest, labels));
    const first = pickExamples([...this.#examples.values()], {
      count,
      mistakes: this.#mistakesOf(current),
    });
    const runBudget = first.length === 0 ? trials.runsLeft : Math.floor(runs * SHARES.styles);
    const entrants = this.#entrants([
      current,
      ...stylesFor(current).map((style) => candidates.make(style, first)),
    ]);
    const affordable = entrants.slice(0, Math.max(2, Math.floor(runBudget / MIN_RUNS_PER_STYLE)));
    const ranking = await trials.race(affordable, choose, runBudget);

    const [leader = current] = ranking;
    // Where the file itself leads, more examples may still overtake it.
    const [parent, runnerUp] = ranking.filter(
      (one) => one.examples.length > 0 && !trials.isRefused(one),
    );
    return parent ? this.#resize(leader, parent, runnerUp) : leader;
  }

  /**
   * Races the leader against candidates with more examples than `parent`, or with fewer if `parent`
   * makes no mistakes.
   */
  async #resize(
    leader: PromptCandidate,
    parent: PromptCandidate,
    runnerUp: PromptCandidate | undefined,
  ): Promise<PromptCandidate> {
    const { candidates, trials, choose, onStage } = this.#setup;
    const mistakes = await this.#findMistakes(parent);
    const kept = parent.examples;
    const style = this.#withSchemaIfNeeded(parent);
    const otherStyle = runnerUp && this.#withSchemaIfNeeded(runnerUp);
    const withExamples = (
      inStyle: PromptStyle | undefined,
      picking: PickOptions,
    ): PromptCandidate | undefined =>
      inStyle && candidates.make(inStyle, pickExamples([...this.#examples.values()], picking));
    const race = (others: readonly (PromptCandidate | undefined)[]): Promise<PromptCandidate[]> =>
      trials.race(
        this.#entrants([leader, ...others]),
        choose,
        Math.floor(trials.runsLeft * SHARES.sizes),
      );

    if (mistakes.size === 0) {
      onStage("trying fewer examples");
      const [best = leader] = await race(
        [0, Math.ceil(kept.length / 2)].map((count) => withExamples(style, { count, mistakes })),
      );
      return best;
    }
    onStage("trying more examples");
    const full = [
      withExamples(style, { count: MAX_EXAMPLES, kept, mistakes }),
      // Mistakes can crowd out the usual cases, so one set is picked without regard to them.
      withExamples(style, { count: MAX_EXAMPLES, mistakes: new Set(), prefersLong: true }),
      withExamples(otherStyle, { count: MAX_EXAMPLES, kept, mistakes }),
    ];
    const ranking = await race([
      ...full,
      withExamples(style, { count: 2 * kept.length, kept, mistakes }),
    ]);
    const [best = leader] = ranking;
    await trials.run(best, choose);
    // A full set has the most to gain from a better mix, even where a smaller one is ahead.
    const start = ranking.find((one) => full.includes(one) && !trials.isRefused(one));
    if (!start || this.#mistakesOf(best, choose).size === 0) return best;
    const refined = await this.#refine(start);
    return (await trials.beats(refined, best, choose)) ? refined : best;
  }

  /**
   * Turns on the native schema if the model made up labels and the server enforces schemas. With
   * more examples the model still makes them up, but too seldom for a race to show it.
   */
  #withSchemaIfNeeded({ style, examples }: PromptCandidate): PromptStyle {
    const { trials } = this.#setup;
    if (style.format !== "json" || examples.every(({ label }) => label === undefined)) return style;
    const isReadable = (one: PromptCandidate): boolean =>
      [...trials.runsOf(one).values()].every(({ outcome }) => outcome !== "unreadable");
    const inJson = trials.tried.filter(
      (one) => one.style.format === "json" && !trials.isRefused(one),
    );
    const isNeeded = inJson.some((one) => one.examples.length > 0 && !isReadable(one));
    const isEnforced = inJson.some((one) => one.style.native && isReadable(one));
    return isNeeded && isEnforced ? { ...style, native: true } : style;
  }

  /** Exchanges a few examples at a time, and keeps each exchange that does better. */
  async #refine(start: PromptCandidate): Promise<PromptCandidate> {
    const { candidates, trials, choose, onStage } = this.#setup;
    await trials.run(start, choose);
    const mistakes = await this.#findMistakes(start);
    const exchanger = new Exchanger([...this.#examples.values()], mistakes);
    let incumbent = start;
    onStage("exchanging examples");
    for (let round = 0; round < MAX_EXCHANGES && trials.runsLeft >= choose.length; round++) {
      if (this.#mistakesOf(incumbent, choose).size === 0) break;
      const examples = exchanger.next(
        incumbent.examples,
        featureDeficits(trials.runsOf(incumbent), incumbent.draft),
      );
      const challenger = candidates.make(incumbent.style, examples);
      if (challenger && (await trials.beats(challenger, incumbent, choose))) incumbent = challenger;
    }
    return incumbent;
  }

  /**
   * Runs the unchanged file on some of the pool, to find its mistakes and to get passing replies
   * that complete examples.
   */
  async #probe(runs: number): Promise<void> {
    const { candidates, trials, pool } = this.#setup;
    const usable = [...pool.keys()];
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

  /**
   * Runs a candidate on cases of the pool that it neither shows nor has run. Returns all of its
   * mistakes so far.
   */
  async #findMistakes(candidate: PromptCandidate): Promise<Set<CheckedCase>> {
    const { trials, pool, onStage } = this.#setup;
    onStage("finding more mistakes");
    const shown = new Set(candidate.examples.map(({ source }) => source));
    const unseen = [...pool.keys()].filter(
      (one) => !shown.has(one) && !trials.runsOf(candidate).has(one),
    );
    await this.#learnFrom(
      candidate,
      unseen.slice(0, Math.floor(trials.runsLeft * SHARES.mistakes)),
    );
    return this.#mistakesOf(candidate);
  }

  async #learnFrom(candidate: PromptCandidate, cases: readonly CheckedCase[]): Promise<void> {
    const { trials } = this.#setup;
    await trials.run(candidate, cases);
    for (const one of cases) {
      const run = trials.runsOf(candidate).get(one);
      if (run?.outcome === "passed") this.#addExample(one, run);
    }
  }

  #addExample(one: CheckedCase, passing?: ScoredResult): void {
    const { candidates, pool } = this.#setup;
    const input = pool.get(one);
    const example = input && makeExample(one, input, candidates.current.draft, passing);
    if (example && candidates.hasRoomFor(example)) this.#examples.set(one, example);
  }

  /** The candidate's mistakes among the given cases, or else among all that it has run. */
  #mistakesOf(candidate: PromptCandidate, cases?: readonly CheckedCase[]): Set<CheckedCase> {
    const runs = this.#setup.trials.runsOf(candidate);
    // A case that got no reply is no mistake that an example could fix.
    const isMistake = (one: CheckedCase): boolean =>
      ["wrong", "unreadable"].includes(runs.get(one)?.outcome ?? "");
    return new Set((cases ?? [...runs.keys()]).filter(isMistake));
  }

  /** The distinct candidates that could be made and fit the cap on tokens. */
  #entrants(made: readonly (PromptCandidate | undefined)[]): PromptCandidate[] {
    const { maxTokens } = this.#setup.candidates;
    return [...new Set(made)].filter(
      (one): one is PromptCandidate => one !== undefined && one.tokens <= maxTokens,
    );
  }
}
