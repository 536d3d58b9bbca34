// What a report says in words: the verdict, and the figures that it rests on.

import { printableLine } from "../../review/printable.js";
import { FEWEST_TO_TELL } from "../statistics.js";
import type { CaseResult, Comparison, EvalReport, Measurement } from "../types.js";
import { percent, percentRange, pointRange, points, pValue, whole, wholeCases } from "./figures.js";

/** Writes text that came from the user, so that it stays text in the report's format. */
export type Quote = (text: string) => string;

/** With fewer, the interval of a pass rate can be wider than 33 points. */
const FEW_CASES = 30;

export const scoredCases = ({ outcomes }: Measurement): number =>
  outcomes.passed + outcomes.wrong + outcomes.unreadable;

/** The rows of one version that the report's figures cover: those with a score in every version. */
export function countedRows(report: EvalReport, side: Measurement = report): CaseResult[] {
  const hasScore = (index: number): boolean =>
    report.rows[index]?.score !== null && report.against?.rows[index]?.score !== null;
  return side.rows.filter((_, index) => hasScore(index));
}

/** Explains a verdict that the pass rates' intervals seem to contradict, where they do overlap. */
export function overlapNote({ interval: [low, high], against }: EvalReport): string | undefined {
  if (!against || against.verdict === "unclear") return undefined;
  const [oldLow, oldHigh] = against.passInterval;
  if (low > oldHigh || oldLow > high) return undefined;
  return "Both versions answer the same cases, so a change can be clear although the pass rates' intervals overlap.";
}

function movement(difference: number): string {
  const size = Math.abs(difference * 100).toFixed(1);
  if (Number(size) === 0) return "gains and losses cancel out";
  return `the score ${difference > 0 ? "rose" : "fell"} by ${size} points`;
}

/** Whether the evaluated version is better than the other, in one plain sentence. */
export function verdictSentence(against: Comparison, quote: Quote = printableLine): string {
  const { verdict, compared, difference } = against;
  const other = quote(against.prompt);
  const differing = against.better.length + against.worse.length;
  if (verdict !== "unclear")
    return `This version is ${verdict} than ${other}: ${movement(difference)}, which is unlikely to be chance.`;
  if (compared === 0) return `There is nothing to compare with ${other}: no case has a score on both sides.`;
  if (differing === 0 && compared >= FEW_CASES)
    return `There is no difference from ${other}: each of the ${wholeCases(compared)} scores the same.`;
  if (differing < FEWEST_TO_TELL) {
    const reason = `the score differs on ${differing} of ${wholeCases(compared)}, and it takes at least ${FEWEST_TO_TELL}`;
    return `Too few cases differ to tell whether this version is better than ${other}: ${reason}.`;
  }
  return `It is unclear whether this version is better than ${other}: ${movement(difference)}, which could be chance.`;
}

/** The figures behind the verdict. */
export function comparisonLine({ better, worse, compared, difference, interval, p }: Comparison): string {
  const counts = `Of ${wholeCases(compared)}, ${whole(better.length)} got better and ${whole(worse.length)} worse.`;
  return `${counts} The difference is ${points(difference)} points (95% interval ${pointRange(interval)}; ${pValue(p)}).`;
}

function passSentence(report: EvalReport): string {
  const scored = scoredCases(report);
  if (scored === 0) return "No case has a score, since none got a reply.";
  return `${whole(report.outcomes.passed)} of ${wholeCases(scored)} passed, and the score is ${percent(report.score)}.`;
}

/** A report's first sentence. */
export function headline(report: EvalReport, quote: Quote): string {
  return report.against ? verdictSentence(report.against, quote) : passSentence(report);
}

/** What follows the headline. */
export function details(report: EvalReport): string[] {
  const { against } = report;
  const scored = scoredCases(report);
  const sentences: string[] = [];
  if (against && against.compared > 0) {
    sentences.push(comparisonLine(against));
    const [low, high] = against.interval;
    const spansZero = low <= 0 && high >= 0;
    if (spansZero !== (against.verdict === "unclear"))
      sentences.push("The interval is approximate; the verdict comes from the test.");
  }
  if (!against && scored > 0) {
    sentences.push(`The pass rate is ${percent(report.passRate)} (95% interval ${percentRange(report.interval)}).`);
    if (scored < FEW_CASES) sentences.push("These are too few cases to tell it more closely.");
  }
  if (report.repeat > 1) sentences.push(`Each case ran ${report.repeat} times, and passes only if every run does.`);
  return sentences;
}

/** What makes the figures cover less than was asked for. */
export function warnings(report: EvalReport, quote: Quote): string[] {
  const { against, outcomes, stopped } = report;
  const noReply = (count: number): string => `${whole(count)} of ${wholeCases(report.cases)} got no reply`;
  const sentences: string[] = [];
  if (stopped !== undefined) sentences.push(quote(stopped));
  if (outcomes.failed > 0) sentences.push(`${noReply(outcomes.failed)}, and so no score.`);
  if (against && against.outcomes.failed > 0)
    sentences.push(`With ${quote(against.prompt)}, ${noReply(against.outcomes.failed)}, and so no score.`);
  return sentences;
}

export function callsSentence({ calls }: EvalReport): string {
  return `Requests: ${whole(calls.made)} sent to the model, ${whole(calls.cached)} answered from the cache.`;
}
