// How often a run of many prompts reports a change that is only noise.
import { createAgent } from "slotwise";
import { evaluate } from "slotwise/eval";
import { expect, test } from "vitest";
import { correctVerdicts } from "../../../src/commands/eval/suite/correct.js";
import { modelOf, numbered, randomFrom } from "./support.js";

const RUNS = 100;
const PROMPTS = 20;
const CASES = numbered(50, () => "yes");

/** Twenty rewordings, on a model that is right by chance. The first may also lose `harm`. */
async function verdictsOfRun(seed: number, harm = 0) {
  const random = randomFrom(seed);
  const version = (instruction: string, accuracy: number) =>
    createAgent({ model: modelOf(() => (random() < accuracy ? "yes" : "no")) }).instruct(
      instruction,
    );
  const reports = [];
  for (let n = 0; n < PROMPTS; n++) {
    const reworded = version(`Please do task ${n}.`, n === 0 ? 0.7 - harm : 0.7);
    reports.push(await evaluate(reworded, CASES, { against: version(`Do task ${n}.`, 0.7) }));
  }
  const verdicts = (all) => all.map(({ against }) => against.verdict);
  return { alone: verdicts(reports), corrected: verdicts(correctVerdicts(reports)) };
}

test("twenty equally good rewordings give a false `worse` in at most 5% of runs", async () => {
  const alarms = { alone: 0, corrected: 0 };
  for (let seed = 1; seed <= RUNS; seed++) {
    const { alone, corrected } = await verdictsOfRun(seed);
    if (alone.includes("worse")) alarms.alone++;
    if (corrected.includes("worse")) alarms.corrected++;
  }
  console.info(`False alarms in ${RUNS} runs:`, alarms);
  expect(alarms.corrected / RUNS).toBeLessThanOrEqual(0.05);
  expect(alarms.alone / RUNS).toBeGreaterThan(0.1);
});

test("one prompt of twenty that is much worse is still found", async () => {
  for (let seed = 1; seed <= 5; seed++)
    expect((await verdictsOfRun(seed, 0.6)).corrected[0]).toBe("worse");
});
