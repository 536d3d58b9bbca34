// Runs candidates on cases within an allowance of runs, and races them against each other.
import type { CheckedCase } from "../eval/prepare.js";
import type { CaseRun } from "../eval/run/run-case.js";
import type { EvalSession } from "../eval/run/session.js";
import { sum } from "../eval/statistics.js";
import type { Candidate } from "./candidates.js";

/** A candidate that gets no reply to this many first cases is one that the server refuses. */
const FIRST_CASES = 4;

const FINALISTS = 3;
/** A challenger runs this many cases between two looks at whether it can still win. */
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
  readonly #runs = new Map<Candidate, Map<CheckedCase, CaseRun>>();

  constructor(session: EvalSession, allowance: number) {
    this.#session = session;
    this.runsLeft = allowance;
  }

  /** The candidates that have been run. */
  get tried(): Candidate[] {
    return [...this.#runs.keys()];
  }

  runsOf(candidate: Candidate): ReadonlyMap<CheckedCase, CaseRun> {
    return this.#runs.get(candidate) ?? new Map();
  }

  isRefused(candidate: Candidate): boolean {
    const runs = [...this.runsOf(candidate).values()];
    return runs.length > 0 && runs.every(({ outcome }) => outcome === "failed");
  }

  /** Runs the cases that it has not run yet, as far as the allowance goes. */
  async run(candidate: Candidate, cases: readonly CheckedCase[]): Promise<void> {
    if (!this.#runs.has(candidate)) await this.#runNew(candidate, cases.slice(0, FIRST_CASES));
    if (!this.isRefused(candidate)) await this.#runNew(candidate, cases);
  }

  /**
   * Successive halving: all start on a few cases, and the better half goes on to more. Gives them best first.
   * Equals go on in the order given, but of equals at the end, the one with fewer tokens wins.
   */
  async race(
    entrants: readonly Candidate[],
    cases: readonly CheckedCase[],
    allowance: number,
  ): Promise<Candidate[]> {
    const floor = Math.max(0, this.runsLeft - allowance);
    let field = [...entrants];
    const dropped: Candidate[] = [];
    while (field.length > 1) {
      const roundsLeft = roundsFor(field.length);
      const heat = this.#affordable(field, cases, Math.floor((this.runsLeft - floor) / roundsLeft));
      for (const candidate of field) await this.run(candidate, heat);
      const points = new Map(field.map((candidate) => [candidate, this.#points(candidate, heat)]));
      const isDecisive = roundsLeft === 1 || heat.length === cases.length;
      const tieBreak = (a: Candidate, b: Candidate): number =>
        isDecisive ? a.tokens - b.tokens : entrants.indexOf(a) - entrants.indexOf(b);
      field.sort((a, b) => (points.get(b) ?? 0) - (points.get(a) ?? 0) || tieBreak(a, b));
      const goingOn = roundsLeft === 1 ? 1 : Math.ceil(field.length / 2);
      dropped.unshift(...field.slice(goingOn));
      field = field.slice(0, goingOn);
    }
    return [...field, ...dropped];
  }

  /** Whether it beats `holder`, which has run the cases. It starts on the holder's worst, and stops once it cannot. */
  async beats(
    challenger: Candidate,
    holder: Candidate,
    cases: readonly CheckedCase[],
  ): Promise<boolean> {
    const toBeat = this.#points(holder, cases) - Number(challenger.tokens < holder.tokens);
    const worstFirst = cases.toSorted(
      (a, b) => this.#points(holder, [a]) - this.#points(holder, [b]),
    );
    for (let end = CHALLENGE_STEP; end < cases.length + CHALLENGE_STEP; end += CHALLENGE_STEP) {
      const heat = worstFirst.slice(0, end);
      await this.run(challenger, heat);
      if (this.#points(challenger, heat) + FULL_POINTS * (cases.length - heat.length) <= toBeat)
        return false;
    }
    return !this.isRefused(challenger);
  }

  /** In millionths, so that equal scores are equal whatever their order. */
  #points(candidate: Candidate, cases: readonly CheckedCase[]): number {
    if (this.isRefused(candidate)) return Number.MIN_SAFE_INTEGER;
    const runs = this.runsOf(candidate);
    return Math.round(FULL_POINTS * sum(cases.map((one) => pointsFor(runs.get(one)))));
  }

  /** As many of the cases, from the first, as all of the field can run. */
  #affordable(
    field: readonly Candidate[],
    cases: readonly CheckedCase[],
    allowance: number,
  ): readonly CheckedCase[] {
    let cost = 0;
    const end = cases.findIndex((one) => {
      cost += field.filter((candidate) => !this.runsOf(candidate).has(one)).length;
      return cost > allowance;
    });
    return end < 0 ? cases : cases.slice(0, end);
  }

  async #runNew(candidate: Candidate, cases: readonly CheckedCase[]): Promise<void> {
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
