import fc from "fast-check";
import { createAgent } from "slotwise";
import { evaluate } from "slotwise/eval";
import { expect, test } from "vitest";
import {
  differenceInterval,
  signFlipTest,
  wilsonInterval,
} from "../../../src/commands/eval/verdict/statistics.js";
import { modelOf, numbered, randomFrom } from "./support.js";

const changes = (wins: number, losses: number, ties = 0) => [
  ...Array(wins).fill(1),
  ...Array(losses).fill(-1),
  ...Array(ties).fill(0),
];
const near = (values: number[], digits: number) =>
  values.map((value) => expect.closeTo(value, digits));

// Newcombe's well-known examples of 1998.
test.each([
  [81, 263, 0.2553, 0.3662],
  [15, 148, 0.0624, 0.1605],
  [0, 20, 0, 0.1611],
  [1, 29, 0.0061, 0.1718],
])("Wilson's interval of %d in %d", (passed, total, ...interval) => {
  expect(wilsonInterval(passed, total)).toEqual(near(interval, 4));
});

// -6/23 ± 1.96 √((10/23 - (6/23)²) / 23)
test("Bonett and Price's interval of 1 win and 7 losses in 21", () => {
  expect(differenceInterval(changes(1, 7, 13).map((one) => [one]))).toEqual(
    near([-0.508, -0.013], 3),
  );
});

test.each([
  [0, 0, 1],
  [5, 0, 0.0625],
  [6, 0, 0.03125],
  [1, 7, 0.0703],
  [6, 16, 0.0525],
  [60, 40, 0.0569],
  [5, 5, 1],
  [10_150, 9850, 0.0339],
])("McNemar's exact p of %d wins and %d losses", (wins, losses, p) => {
  expect(signFlipTest(changes(wins, losses, 9))).toBeCloseTo(p, wins > 1000 ? 2 : 4);
});

test("the sign-flip test agrees with trying every sign", () => {
  const twelfths = fc.array(fc.integer({ min: -12, max: 12 }), { maxLength: 10 });
  const property = fc.property(twelfths, (steps) => {
    const sums = steps.reduce((all, step) => all.flatMap((sum) => [sum + step, sum - step]), [0]);
    const observed = Math.abs(steps.reduce((sum, step) => sum + step, 0));
    const p = sums.filter((sum) => Math.abs(sum) >= observed).length / sums.length;
    expect(signFlipTest(steps.map((step) => step / 12))).toBeCloseTo(p, 10);
  });
  fc.assert(property);
});

test.each([
  [20, 1],
  [50, 1],
  [50, 5],
  [200, 3],
])(
  "equal prompts on %d cases with %d repeats get a verdict at most 5 times in 100",
  (cases, repeats) => {
    const random = randomFrom(cases + repeats);
    const scoreAt = (ease: number) =>
      Array.from({ length: repeats }).filter(() => random() < ease).length / repeats;
    // Each prompt has its own ease of each case, which is why repeats must not count as cases.
    const trial = () =>
      signFlipTest(Array.from({ length: cases }, () => scoreAt(random()) - scoreAt(random())));
    expect(Array.from({ length: 2000 }, trial).filter((p) => p < 0.05).length).toBeLessThanOrEqual(
      100,
    );
  },
);

test("repeats are averaged first, so they add no evidence", async () => {
  const version = (reply: string) =>
    createAgent({ model: modelOf(() => reply) }).instruct("Answer.");
  const cases = numbered(5, () => "yes");
  const { against } = await evaluate(version("yes"), cases, { against: version("no"), repeat: 10 });
  expect(against).toMatchObject({ difference: 1, p: 0.0625, verdict: "unclear" });
});
