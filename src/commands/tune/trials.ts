// Runs candidates on cases within a budget of runs, and races them against each other.
import type { CheckedCase } from "../eval/cases/check.js";
import type { CaseRun } from "../eval/run/run-case.js";
import type { EvalSession } from "../eval/run/session.js";
import { sum } from "../eval/verdict/statistics.js";
import type { PromptCandidate } from "./candidates.js";

/** A candidate that gets no reply to this many first cases is one that the server refuses. */
const FIRST_CASES = 4;

const FINALISTS = 3;
/** A challenger runs this many cases between checks of whether it can still win. */
const CHALLENGE_STEP = 8;

const FULL_POINTS = 1e6;
/** A request that can never be answered rules a candidate out, whatever it gains on other cases. */
const PERMANENT_FAILURE = -10_000;

const roundsFor = (entrants: number): number =>
  entrants <= FINALISTS ? 1 : 1 + roundsFor(Math.ceil(entrants / 2));

function pointsFor(run: CaseRun | undefined): number {
  if (!run || run.score === null) return 0;
  return run.outcome === "failed" ? PERMANENT_FAILURE : run.score;
}

export class Trials {
  /** Cached runs count too, so that a rerun makes the same choices. */
  runsLeft: number;
  readonly #session: EvalSession;
  readonly #runs = new Map<PromptCandidate, Map<CheckedCase, CaseRun>>();

  constructor(session: EvalSession, runBudget: number) {
    this.#session = session;
    this.runsLeft = runBudget;
  }

  /** The candidates that have been run. */
  get tried(): PromptCandidate[] {
    return [...this.#runs.keys()];
  }

  runsOf(candidate: PromptCandidate): ReadonlyMap<CheckedCase, CaseRun> {
    return this.#runs.get(candidate) ?? new Map();
  }

  /** Whether every run of the candidate has failed, as when the server rejects its schema. */
  isRefused(candidate: PromptCandidate): boolean {
    const runs = [...this.runsOf(candidate).values()];
    return runs.length > 0 && runs.every(({ outcome }) => outcome === "failed");
  }

  /** Runs the cases that the candidate has not run yet, as far as the budget allows. */
  async run(candidate: PromptCandidate, cases: readonly CheckedCase[]): Promise<void> {
    if (!this.#runs.has(candidate)) await this.#runNew(candidate, cases.slice(0, FIRST_CASES));
    if (!this.isRefused(candidate)) await this.#runNew(candidate, cases);
  }

  /**
   * Ranks the entrants, best first, by successive halving: all start on a few cases, and the better
   * half goes on to more. A tie keeps the given order, except in the deciding round, where the
   * candidate with fewer tokens wins.
   */
  async race(
    entrants: readonly PromptCandidate[],
    cases: readonly CheckedCase[],
    runBudget: number,
  ): Promise<PromptCandidate[]> {
    const reserved = Math.max(0, this.runsLeft - runBudget);
    let remaining = [...entrants];
    const dropped: PromptCandidate[] = [];
    while (remaining.length > 1) {
      const roundsLeft = roundsFor(remaining.length);
      const roundCases = this.#affordable(
        remaining,
        cases,
        Math.floor((this.runsLeft - reserved) / roundsLeft),
      );
      for (const candidate of remaining) await this.run(candidate, roundCases);
      const points = new Map(
        remaining.map((candidate) => [candidate, this.#points(candidate, roundCases)]),
      );
      const isDecisive = roundsLeft === 1 || roundCases.length === cases.length;
      const tieBreak = (a: PromptCandidate, b: PromptCandidate): number =>
        isDecisive ? a.tokens - b.tokens : entrants.indexOf(a) - entrants.indexOf(b);
      remaining.sort((a, b) => (points.get(b) ?? 0) - (points.get(a) ?? 0) || tieBreak(a, b));
      const survivors = roundsLeft === 1 ? 1 : Math.ceil(remaining.length / 2);
      dropped.unshift(...remaining.slice(survivors));
      remaining = remaining.slice(0, survivors);
    }
    return [...remaining, ...dropped];
  }

  /**
   * Whether the challenger beats the incumbent, which has run the cases. It starts on the
   * incumbent's worst cases, and stops as soon as it cannot win.
   */
  async beats(
    challenger: PromptCandidate,
    incumbent: PromptCandidate,
    cases: readonly CheckedCase[],
  ): Promise<boolean> {
    const toBeat = this.#points(incumbent, cases) - Number(challenger.tokens < incumbent.tokens);
    const worstFirst = cases.toSorted(
      (a, b) => this.#points(incumbent, [a]) - this.#points(incumbent, [b]),
    );
    for (let end = CHALLENGE_STEP; end < cases.length + CHALLENGE_STEP; end += CHALLENGE_STEP) {
      const roundCases = worstFirst.slice(0, end);
      await this.run(challenger, roundCases);
      if (
        this.#points(challenger, roundCases) + FULL_POINTS * (cases.length - roundCases.length) <=
        toBeat
      )
        return false;
    }
    return !this.isRefused(challenger);
  }

  /** In millionths, so that equal scores are equal whatever their order. */
  #points(candidate: PromptCandidate, cases: readonly CheckedCase[]): number {
    if (this.isRefused(candidate)) return Number.MIN_SAFE_INTEGER;
    const runs = this.runsOf(candidate);
    return Math.round(FULL_POINTS * sum(cases.map((one) => pointsFor(runs.get(one)))));
  }

  /** The first cases, as many as all of the remaining candidates can run within the budget. */
  #affordable(
    remaining: readonly PromptCandidate[],
    cases: readonly CheckedCase[],
    runBudget: number,
  ): readonly CheckedCase[] {
    let cost = 0;
    const end = cases.findIndex((one) => {
      cost += remaining.filter((candidate) => !this.runsOf(candidate).has(one)).length;
      return cost > runBudget;
    });
    return end < 0 ? cases : cases.slice(0, end);
  }

  async #runNew(candidate: PromptCandidate, cases: readonly CheckedCase[]): Promise<void> {
    const known = this.#runs.get(candidate) ?? new Map<CheckedCase, CaseRun>();
    const fresh = cases.filter((one) => !known.has(one)).slice(0, this.runsLeft);
    if (fresh.length === 0) return;
    this.#runs.set(candidate, known);
    this.runsLeft -= fresh.length;
    const runs = await this.#session.run(candidate, fresh);
    for (const [index, one] of fresh.entries()) {
      const run = runs[index]?.[0];
      if (run) known.set(one, run);
    }
  }
}
