// Intervals and the paired test behind a verdict.
import type { Interval, Verdict } from "../types.js";

export const Z_95 = 1.959963984540054;
export const SIGNIFICANCE = 0.05;

/** The fewest differing cases that can give a verdict: six wins and no loss give p = 1/32. */
export const MIN_DIFFERING_CASES = 6;

export const sum = (values: readonly number[]): number =>
  values.reduce((total, value) => total + value, 0);

export const mean = (values: readonly number[]): number =>
  values.length === 0 ? 0 : sum(values) / values.length;

/** Wilson's 95% interval of a rate. */
export function wilsonInterval(passed: number, total: number): Interval {
  if (total === 0) return [0, 1];
  const squared = Z_95 ** 2;
  const centre = (passed + squared / 2) / (total + squared);
  const half =
    (Z_95 * Math.sqrt((passed * (total - passed)) / total + squared / 4)) / (total + squared);
  return [passed === 0 ? 0 : centre - half, passed === total ? 1 : centre + half];
}

/**
 * Wilson's interval of a pass rate, where the cases in one group share a request and so are not
 * independent. It uses Kish's effective sample size: 100 copies of one case count as one case.
 */
export function passRateInterval(passed: number, groupSizes: readonly number[]): Interval {
  const total = sum(groupSizes);
  if (total === 0) return [0, 1];
  const weight = total / sum(groupSizes.map((size) => size ** 2));
  return wilsonInterval(passed * weight, total * weight);
}

/**
 * Bonett and Price's 95% interval of a mean paired difference: Wald's, with one more case of +1 and
 * one of -1. The differences in one group are not independent, so their deviations add up first.
 */
export function differenceInterval(groups: readonly (readonly number[])[]): Interval {
  const padded = [...groups, [1], [-1]];
  const count = padded.flat().length;
  const centre = mean(padded.flat());
  const variance = sum(padded.map((group) => (sum(group) - centre * group.length) ** 2)) / count;
  const half = Z_95 * Math.sqrt(variance / count);
  return [Math.max(-1, centre - half), Math.min(1, centre + half)];
}

/**
 * The exact test rounds each difference to a whole number of steps, where the largest difference
 * has this many. The finest grid that is fast enough is used. The first is exact for every fraction
 * up to twelfths.
 */
const GRIDS = [27_720, 2520, 120];
/** About a tenth of a second. */
const MAX_ADDITIONS = 60_000_000;

/**
 * The two-sided p of a sign-flip test: the chance of a sum this far from zero, if each difference
 * were as likely to have the other sign. For passes and failures this is McNemar's exact test.
 */
export function signFlipTest(differences: readonly number[]): number {
  const changes = differences.filter((one) => one !== 0);
  if (changes.length === 0) return 1;
  for (const grid of GRIDS) {
    const steps = toIntegerSteps(changes, grid);
    const lesserSide = Math.min(
      sum(steps.filter((step) => step > 0)),
      -sum(steps.filter((step) => step < 0)),
    );
    if (steps.length * lesserSide <= MAX_ADDITIONS)
      return Math.min(1, 2 * chanceOfAtMost(lesserSide, steps.map(Math.abs)));
  }
  // With thousands of changes, their sum is as good as normal.
  return normalTails(Math.abs(sum(changes)) / Math.sqrt(sum(changes.map((one) => one ** 2))));
}

/** `unclear` unless p is below 0.05, and otherwise the direction of the difference. */
export function verdictOf(difference: number, p: number): Verdict {
  if (p >= SIGNIFICANCE) return "unclear";
  return difference > 0 ? "better" : "worse";
}

/**
 * Holm's adjusted p-values, in the given order. If only those below 0.05 are trusted, the chance of
 * trusting even one false result is at most 5%, however many there are.
 */
export function holmAdjusted(pValues: readonly number[]): number[] {
  const ascending = [...pValues.entries()].sort(([, a], [, b]) => a - b);
  const adjusted = [...pValues];
  let floor = 0;
  for (const [rank, [index, p]] of ascending.entries()) {
    floor = Math.max(floor, Math.min(1, p * (pValues.length - rank)));
    adjusted[index] = floor;
  }
  return adjusted;
}

function toIntegerSteps(changes: readonly number[], grid: number): number[] {
  const largest = changes.reduce((most, one) => Math.max(most, Math.abs(one)), 0);
  const steps = changes.map((one) => Math.sign(one) * Math.round((Math.abs(one) / largest) * grid));
  const unit = steps.reduce((divisor, step) => greatestCommonDivisor(divisor, Math.abs(step)), 0);
  return steps.map((step) => step / unit);
}

const greatestCommonDivisor = (a: number, b: number): number =>
  b === 0 ? a : greatestCommonDivisor(b, a % b);

/** The chance that the weights add up to at most `limit`, if a coin toss includes each one. */
function chanceOfAtMost(limit: number, weights: readonly number[]): number {
  const chances = new Float64Array(limit + 1);
  chances[0] = 1;
  for (const weight of weights) {
    for (let total = limit; total >= 0; total--) {
      const ifPicked = total >= weight ? (chances[total - weight] as number) : 0;
      chances[total] = ((chances[total] as number) + ifPicked) / 2;
    }
  }
  return chances.reduce((total, chance) => total + chance, 0);
}

/** Both tails of the normal distribution beyond `z`, by formula 7.1.26 of Abramowitz and Stegun. */
function normalTails(z: number): number {
  const t = 1 / (1 + (0.3275911 * z) / Math.SQRT2);
  const coefficients = [1.061405429, -1.453152027, 1.421413741, -0.284496736, 0.254829592];
  const series = coefficients.reduce((total, coefficient) => (total + coefficient) * t, 0);
  return series * Math.exp(-(z ** 2) / 2);
}
