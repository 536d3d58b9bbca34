// Measures how well a judge's decisions agree with a person's, and whether that could be chance.
import type { Interval, JudgeAgreement, JudgeStatus } from "../types.js";
import { SIGNIFICANCE, sum, Z_95 } from "../verdict/statistics.js";

/** With fewer labels, even a good judge can seldom be told from chance. */
export const MIN_LABELS = 20;

/** A p of exactly 1/20 may be computed as slightly more. */
const ROUNDING = 1e-9;

/** The labels, counted by the judge's decision. "Positive" is a pass, and "true" is agreement. */
export interface DecisionCounts {
  readonly truePositives: number;
  readonly falseNegatives: number;
  readonly falsePositives: number;
  readonly trueNegatives: number;
}

/** A label without an answer counts against the judge, so that failing cannot help it. */
export function countDecisions(
  decisions: readonly { readonly person: boolean; readonly judge: boolean | null }[],
): DecisionCounts {
  const count = (pass: boolean, isAgreed: boolean): number =>
    decisions.filter(({ person, judge }) => person === pass && (judge === pass) === isAgreed)
      .length;
  return {
    truePositives: count(true, true),
    falseNegatives: count(true, false),
    falsePositives: count(false, false),
    trueNegatives: count(false, true),
  };
}

function marginsOf(counts: DecisionCounts) {
  const { truePositives, falseNegatives, falsePositives, trueNegatives } = counts;
  return {
    total: truePositives + falseNegatives + falsePositives + trueNegatives,
    agreed: truePositives + trueNegatives,
    personPasses: truePositives + falseNegatives,
    personFails: falsePositives + trueNegatives,
    judgePasses: truePositives + falsePositives,
    judgeFails: falseNegatives + trueNegatives,
  };
}

const shareOf = (part: number, whole: number): number | null => (whole === 0 ? null : part / whole);

export function measureAgreement(counts: DecisionCounts): JudgeAgreement {
  const { total, agreed, personPasses, personFails } = marginsOf(counts);
  const { kappa = null, interval = null } = cohensKappa(counts) ?? {};
  return {
    status: statusOf(counts, interval),
    labels: total,
    agreement: shareOf(agreed, total),
    sensitivity: shareOf(counts.truePositives, personPasses),
    specificity: shareOf(counts.trueNegatives, personFails),
    kappa,
    interval,
  };
}

/**
 * Kappa's interval is too narrow where one decision is rare: with 7 passes in 60 labels, it is
 * above 0 for a judge at chance in up to 19% of runs. So an exact test must agree with it.
 */
function statusOf(counts: DecisionCounts, interval: Interval | null): JudgeStatus {
  const { total, personPasses, personFails } = marginsOf(counts);
  if (!interval || total < MIN_LABELS || personPasses === 0 || personFails === 0)
    return "unchecked";
  const beatsChance = interval[0] > 0 && fisherExactTest(counts) <= SIGNIFICANCE + ROUNDING;
  return beatsChance ? "above-chance" : "at-chance";
}

/**
 * Cohen's kappa, and its 95% interval by Fleiss, Cohen and Everitt (1969). There is none where both
 * always make the same one decision.
 */
function cohensKappa(counts: DecisionCounts): { kappa: number; interval: Interval } | undefined {
  const { total, agreed, personPasses, personFails, judgePasses, judgeFails } = marginsOf(counts);
  // These are whole numbers, so a judge that always says the same gets exactly 0.
  const byChance = personPasses * judgePasses + personFails * judgeFails;
  const room = total ** 2 - byChance;
  if (room === 0) return undefined;
  const kappa = (total * agreed - byChance) / room;
  if (judgePasses === 0 || judgeFails === 0) return { kappa, interval: [kappa, kappa] };

  // How far one label of each kind moves kappa. The variance of that is kappa's own.
  const weight = (1 - kappa) / total;
  const cells = [
    { count: counts.truePositives, effect: 1 - weight * (personPasses + judgePasses) },
    { count: counts.trueNegatives, effect: 1 - weight * (personFails + judgeFails) },
    { count: counts.falseNegatives, effect: -weight * (judgePasses + personFails) },
    { count: counts.falsePositives, effect: -weight * (judgeFails + personPasses) },
  ];
  const meanEffect = sum(cells.map(({ count, effect }) => count * effect)) / total;
  const squares = sum(cells.map(({ count, effect }) => count * (effect - meanEffect) ** 2));
  const half = (Z_95 * total * Math.sqrt(squares)) / room;
  return { kappa, interval: [Math.max(-1, kappa - half), Math.min(1, kappa + half)] };
}

/** One-sided: the chance of this many true positives or more, if passes were dealt at random. */
function fisherExactTest(counts: DecisionCounts): number {
  const { total, personPasses, personFails, judgePasses } = marginsOf(counts);
  const logFactorials = [0];
  for (let n = 1; n <= total; n++) logFactorials.push((logFactorials.at(-1) ?? 0) + Math.log(n));
  const logFactorial = (n: number): number => logFactorials[n] as number;
  const logChoose = (n: number, k: number): number =>
    logFactorial(n) - logFactorial(k) - logFactorial(n - k);

  let p = 0;
  for (let hits = counts.truePositives; hits <= Math.min(personPasses, judgePasses); hits++) {
    const ways = logChoose(personPasses, hits) + logChoose(personFails, judgePasses - hits);
    p += Math.exp(ways - logChoose(total, judgePasses));
  }
  return p;
}
