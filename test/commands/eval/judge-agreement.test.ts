// Kappa, its interval, and how often a judge at chance gets through the gate.
import { expect, test } from "vitest";
import { measureAgreement } from "../../../src/commands/eval/judge/agreement.js";
import { randomFrom } from "./support.js";

const measure = ([truePositives, falseNegatives, falsePositives, trueNegatives]: number[]) =>
  measureAgreement({ truePositives, falseNegatives, falsePositives, trueNegatives } as never);

// Recorded from cohens_kappa of statsmodels 0.15.0, with ends beyond -1 or 1 cut off. Each kappa is
// also that of scikit-learn's cohen_kappa_score.
test.each([
  [[20, 5, 10, 15], 0.4, 0.151092290476661, 0.6489077095233389, "above-chance"],
  [[130, 12, 31, 92], 0.670388475890197, 0.5812517216925028, 0.7595252300878914, "above-chance"],
  [[90, 4, 3, 3], 0.42434210526315785, 0.07319362237318183, 0.7754905881531352, "above-chance"],
  [[45, 15, 25, 15], 0.1304347826086957, -0.06293827779258965, 0.3238078430099807, "at-chance"],
  [[17, 1, 1, 1], 0.4444444444444444, -0.20087419849481375, 1, "at-chance"],
  [[5, 5, 5, 5], 0, -0.43826127028829087, 0.43826127028829087, "at-chance"],
  [[2, 8, 9, 1], -0.7, -1, -0.3885876882195828, "at-chance"],
  // The standard error is 0: always right, always wrong, always a fail, and always a pass. For the
  // last, statsmodels takes the root of a rounding error below 0, and gives no interval.
  [[12, 0, 0, 8], 1, 1, 1, "above-chance"],
  [[0, 10, 10, 0], -1, -1, -1, "at-chance"],
  [[0, 14, 0, 6], 0, 0, 0, "at-chance"],
  [[14, 0, 6, 0], 0, 0, 0, "at-chance"],
])("%j has kappa %d", (counts, kappa, low, high, status) => {
  expect(measure(counts)).toMatchObject({
    kappa: expect.closeTo(kappa, 9),
    interval: [expect.closeTo(low, 9), expect.closeTo(high, 9)],
    status,
  });
});

test.each([
  [[0, 0, 0, 0], { status: "unchecked", labels: 0, agreement: null, kappa: null, interval: null }],
  [[10, 0, 0, 9], { status: "unchecked", agreement: 1 }],
  [[30, 0, 0, 0], { status: "unchecked", specificity: null, kappa: null }],
  [[0, 0, 10, 20], { status: "unchecked", sensitivity: null }],
  [[19, 0, 0, 1], { status: "above-chance" }],
  [[20, 5, 10, 15], { labels: 50, agreement: 0.7, sensitivity: 0.8, specificity: 0.6 }],
  // The interval is above 0, but this judge passes nearly everything, and was lucky.
  [[7, 0, 42, 11], { status: "at-chance" }],
])("%j gives %j", (counts, expected) => {
  expect(measure(counts)).toMatchObject(expected);
});

test.each([
  [20, 10],
  [20, 6],
  [20, 19],
  [20, 2],
  [25, 5],
  [60, 7],
  [60, 53],
  [200, 100],
])(
  "of %d labels with %d passes, a judge at chance passes in at most 1 run in 20",
  (all, passes) => {
    const random = randomFrom(all + passes);
    const runs = 1000;
    for (const rate of [0.05, 0.2, 0.5, 0.7, 0.82, 0.95]) {
      const passesAmong = (count: number) =>
        Array.from({ length: count }, random).filter((draw) => draw < rate).length;
      const trusted = Array.from({ length: runs }).filter(() => {
        const [right, wrong] = [passesAmong(passes), passesAmong(all - passes)];
        const counts = [right, passes - right, wrong, all - passes - wrong];
        return measure(counts).status === "above-chance";
      });
      expect(trusted.length / runs).toBeLessThanOrEqual(0.05);
    }
  },
);
