// How often a run of many prompts reports a change that is only noise.
import { createAgent } from "slotwise";
import { evaluate } from "slotwise/eval";
import { expect, test } from "vitest";
import { correctVerdicts } from "../../../src/commands/eval/suite/correct.js";
import { compareVersions } from "../../../src/commands/eval/verdict/compare.js";
import { modelOf, numbered, numberIn, randomFrom } from "./support.js";

const RUNS = 1000;
const PROMPTS = 20;
const CASES = numbered(50, () => "yes");

/** Each case's score for twenty rewordings that are right by chance. The first may lose `harm`. */
function scoresOfRun(seed: number, harm = 0) {
  const random = randomFrom(seed);
  const scores = (accuracy: number) => CASES.map(() => Number(random() < accuracy));
  return Array.from({ length: PROMPTS }, (_, n) => ({
    now: scores(n === 0 ? 0.7 - harm : 0.7),
    before: scores(0.7),
  }));
}

/** The report of `evaluate()`, on models that get these scores. */
function evaluated({ now, before }) {
  const version = (instruction: string, scores: number[]) => {
    const model = modelOf((request) => (scores[numberIn(request)] ? "yes" : "no"));
    return createAgent({ model }).instruct(instruction);
  };
  return evaluate(version("Please answer.", now), CASES, { against: version("Answer.", before) });
}

/** The same comparison, without the time that rendering and parsing take. */
function compared({ now, before }) {
  const runOf = (scores: number[]) => ({
    dryRun: { cases: [] },
    runs: scores.map((score) => [{ score }]),
  });
  return { against: compareVersions(CASES, runOf(now), runOf(before)) };
}

const hasWorse = (reports) => reports.some(({ against }) => against.verdict === "worse");

test("the simulation compares as evaluate() does", async () => {
  for (const scores of scoresOfRun(1, 0.6))
    expect(await evaluated(scores)).toMatchObject(compared(scores));
});

test("twenty equally good rewordings give a false `worse` in at most 5% of runs", () => {
  const alarms = { alone: 0, corrected: 0 };
  for (let seed = 1; seed <= RUNS; seed++) {
    const reports = scoresOfRun(seed).map(compared);
    if (hasWorse(reports)) alarms.alone++;
    if (hasWorse(correctVerdicts(reports))) alarms.corrected++;
  }
  console.info(`False alarms in ${RUNS} runs:`, alarms);
  expect(alarms.corrected / RUNS).toBeLessThanOrEqual(0.05);
  expect(alarms.alone / RUNS).toBeGreaterThan(0.1);
});

test("one prompt of twenty that is much worse is still found", () => {
  for (let seed = 1; seed <= 5; seed++)
    expect(correctVerdicts(scoresOfRun(seed, 0.6).map(compared))[0].against.verdict).toBe("worse");
});
