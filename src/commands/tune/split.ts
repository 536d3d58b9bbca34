// Splits the cases into examples, choosing cases and test cases, and divides the calls among them.
import { createHash } from "node:crypto";
import { fail } from "../../core/errors.js";
import type { Value } from "../../value/value.js";
import type { CheckedCase } from "../eval/cases/check.js";
import { type CaseInputs, contextOf, inputKey } from "./case-inputs.js";

/**
 * Cases with the same input and context. Only the first is run, since the others would count the same evidence
 * again.
 */
export type InputGroup = readonly [CheckedCase, ...CheckedCase[]];

/** Three parts of the cases, which share no input. */
export interface Split {
  /** The cases that may become examples. */
  readonly examples: readonly InputGroup[];
  /** The cases on which the search compares candidates. */
  readonly choose: readonly InputGroup[];
  /** The cases that are held out until the winner is tested. */
  readonly test: readonly InputGroup[];
  /** How many runs the search may make. */
  readonly searchRuns: number;
}

export interface SplitOptions {
  readonly seed: number;
  readonly inputs: CaseInputs;
  readonly maxCalls: number;
  /** The most calls that one run can make. */
  readonly callsPerRun: number;
  /** The inputs of the prompt's own examples, on which it must not be judged. */
  readonly exampleInputs: readonly Value[];
}

const MIN_CASES = 40;
const MIN_RUNS = 40;
/** With fewer, a test needs nearly every case to improve. */
const MIN_TEST_CASES = 10;
const SHARES = { test: 0.4, choose: 0.25 };
/** The test takes at most this share of the runs. */
const TEST_SHARE_OF_RUNS = 0.3;
/** The search can afford to give about this many candidates all of the choosing cases. */
const FULL_PASSES = { fewest: 6, most: 14 };

/** The file and the winner each run the test's cases, and may also run the longest case. */
export const testRunsFor = (testSize: number): number => 2 * (testSize + 1);

/** Where the input is the same throughout, the arguments are what a case is about. */
function groupByInput(cases: readonly CheckedCase[], inputs: CaseInputs): Map<string, InputGroup> {
  const groups = new Map<string, [CheckedCase, ...CheckedCase[]]>();
  for (const one of cases) {
    const key = inputKey(inputs.get(one) ?? one.args) + contextOf(one);
    const group = groups.get(key);
    if (group) group.push(one);
    else groups.set(key, [one]);
  }
  return groups;
}

/** Splits the cases by the seed. Throws if there are too few cases or calls for a fair test. */
export function splitCases(cases: readonly CheckedCase[], options: SplitOptions): Split {
  const { seed, maxCalls, callsPerRun } = options;
  const shownKeys = new Set(options.exampleInputs.map(inputKey));
  // Ordered by a hash, so that the order of the file does not matter.
  const shuffled = [...groupByInput(cases, options.inputs)]
    .map(([key, group]) => ({
      key,
      group,
      rank: createHash("sha256").update(`${seed} ${key}`).digest("hex"),
    }))
    .sort((a, b) => (a.rank < b.rank ? -1 : 1));
  const unseen = shuffled.filter(({ key }) => !shownKeys.has(key)).map(({ group }) => group);
  const shown = shuffled.filter(({ key }) => shownKeys.has(key)).map(({ group }) => group);
  if (unseen.length < MIN_CASES)
    fail(
      "invalid-case",
      `Tuning needs at least ${MIN_CASES} cases with different inputs${shown.length > 0 ? ", beside the prompt's examples" : ""}, and there are ${unseen.length}.`,
      `Add ${MIN_CASES - unseen.length} more; with 60 or more, a gain is easier to prove.`,
    );
  const runs = Math.floor(maxCalls / callsPerRun);
  if (runs < MIN_RUNS)
    fail(
      "invalid-value",
      `${maxCalls} calls are too few for a search and a test.`,
      `Give \`maxCalls\` at least ${MIN_RUNS * callsPerRun}.`,
    );
  const affordable = Math.max(MIN_TEST_CASES, Math.floor((runs * TEST_SHARE_OF_RUNS) / 2));
  const testSize = Math.min(Math.round(unseen.length * SHARES.test), affordable);
  const spare = runs - testRunsFor(testSize);
  const chooseSize = Math.min(
    Math.round(unseen.length * SHARES.choose),
    Math.ceil(spare / FULL_PASSES.fewest),
  );
  const examples = [...unseen.slice(testSize + chooseSize), ...shown];
  return {
    test: unseen.slice(0, testSize),
    choose: unseen.slice(testSize, testSize + chooseSize),
    examples,
    searchRuns: Math.min(spare, FULL_PASSES.most * chooseSize + 3 * examples.length),
  };
}
