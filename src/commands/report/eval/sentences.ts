// Writes the sentences of a report: the verdict, the figures that it rests on, and the warnings.

import { pluralize, printableLine } from "../../../project/printable.js";
import type { CaseResult, Comparison, EvalReport, Measurement } from "../../eval/types.js";
import { MIN_DIFFERING_CASES } from "../../eval/verdict/statistics.js";
import { formatCost } from "../cost.js";
import { type JudgeSpending, judgeCallsSentence, judgeDetails, judgeWarnings } from "./judge.js";
import {
  formatCaseCount,
  formatCount,
  formatPercent,
  formatPercentRange,
  formatPointRange,
  formatPoints,
  formatPValue,
} from "./numbers.js";

/** Writes text that came from the user, so that it stays text in the report's format. */
export type Quote = (text: string) => string;

/** What a report calls the evaluated version. */
export const THIS_VERSION = "This version";

/** With fewer cases, the interval of a pass rate can be wider than 33 points. */
const FEW_CASES = 30;

/** The number of cases that one version has a score for. */
export const countScoredCases = ({ rows }: Measurement): number =>
  rows.filter(({ score }) => score !== null).length;

/** The rows of one version that the report's figures cover: those with a score in every version. */
export function comparableRows(report: EvalReport, side: Measurement = report): CaseResult[] {
  const hasScore = (index: number): boolean =>
    report.rows[index]?.score !== null && report.against?.rows[index]?.score !== null;
  return side.rows.filter((_, index) => hasScore(index));
}

/** Explains a clear verdict where the pass rates' intervals overlap, and seem to contradict it. */
export function overlapNote({ interval: [low, high], against }: EvalReport): string | undefined {
  if (!against || against.verdict === "unclear") return undefined;
  const [oldLow, oldHigh] = against.passInterval;
  if (low > oldHigh || oldLow > high) return undefined;
  return (
    "Both versions answer the same cases, " +
    "so a change can be clear although the pass rates' intervals overlap."
  );
}

function describeMovement(difference: number): string {
  const size = Math.abs(difference * 100).toFixed(1);
  if (Number(size) === 0) return "gains and losses cancel out";
  return `the score ${difference > 0 ? "rose" : "fell"} by ${size} points`;
}

const hasNoReply = ({ outcomes, rows }: Measurement): boolean => outcomes.failed === rows.length;

/** Whether the evaluated version is better than the other, in one plain sentence. */
export function verdictSentence(against: Comparison, quote: Quote = printableLine): string {
  const other = quote(against.prompt);
  if (against.verdict === "unclear") return unclearSentence(against, other);
  const verdict = `This version is ${against.verdict} than ${other}`;
  return `${verdict}: ${describeMovement(against.difference)}, which is unlikely to be chance.`;
}

/** Says why a comparison has no clear verdict. `other` is the other version's quoted name. */
function unclearSentence(against: Comparison, other: string): string {
  const { reason, compared, difference, distinct, untested, rows } = against;
  const question = `whether this version is better than ${other}`;
  const unclear = `It is unclear ${question}: ${describeMovement(difference)}`;
  if (reason === "missing-scores") {
    const unscored = formatCaseCount(rows.length - compared);
    return `${unclear}, but the ${unscored} without a score could overturn that.`;
  }
  if (reason === "judge-at-chance") return `${unclear}, but the judge is no better than chance.`;
  if (reason === "repeated-cases")
    return `${unclear}, but most different requests moved the other way.`;
  if (reason === "many-comparisons")
    return `${unclear}, which could be chance among ${against.corrected?.comparisons} comparisons.`;
  if (compared === 0)
    return `There is nothing to compare with ${other}: no case has a score on both sides.`;

  const changedCases = against.better.length + against.worse.length;
  const differing = distinct?.differing ?? changedCases;
  if (differing === 0 && hasNoReply(against))
    return `There is nothing to compare with ${other}: it got no reply.`;
  if (differing === 0 && untested) {
    const subject = `The comparison with ${other}`;
    return `${subject} leaves out a change, and finds no difference in the rest.`;
  }
  const cases = formatCaseCount(compared);
  const isSame = changedCases === 0 && compared === rows.length;
  if (isSame && (distinct?.requests ?? compared) >= FEW_CASES)
    return `There is no difference from ${other}: each of the ${cases} scores the same.`;
  if (differing >= MIN_DIFFERING_CASES) return `${unclear}, which could be chance.`;
  const evidence = distinct ? pluralize(distinct.requests, "different request") : cases;
  return (
    `Too few cases differ to tell ${question}: ` +
    `the score differs on ${differing} of ${evidence}, and it takes at least ${MIN_DIFFERING_CASES}.`
  );
}

/** The figures behind the verdict. */
export function comparisonLine(against: Comparison): string {
  const { better, worse, compared, difference, interval, p } = against;
  const counts = `${formatCount(better.length)} got better and ${formatCount(worse.length)} worse`;
  const uncertainty = `95% interval ${formatPointRange(interval)}; ${formatPValue(p)}`;
  return (
    `Of ${formatCaseCount(compared)}, ${counts}. ` +
    `The difference is ${formatPoints(difference)} points (${uncertainty}).`
  );
}

function passSentence(report: EvalReport): string {
  const scored = countScoredCases(report);
  if (scored === 0 && report.rows.some(({ got }) => got !== null)) return "No case has a score.";
  if (scored === 0) return "No case has a score, since none got a reply.";
  if (hasNoReply(report)) return "No case got a reply.";
  const passed = `${formatCount(report.outcomes.passed)} of ${formatCaseCount(scored)}`;
  return `${passed} passed, and the score is ${formatPercent(report.score)}.`;
}

/** A report's first sentence. */
export function headline(report: EvalReport, quote: Quote): string {
  const { against, model } = report;
  if (!against) return passSentence(report);
  const sentence = verdictSentence(against, quote);
  if (!model || !against.model || model === against.model) return sentence;
  const other = against.prompt === against.model ? "" : `, the other on ${quote(against.model)}`;
  return `${sentence} This version ran on ${quote(model)}${other}.`;
}

function comparisonDetails(against: Comparison): string[] {
  if (against.compared === 0) return [];
  const sentences = [comparisonLine(against)];
  if (against.distinct) {
    const count = formatCount(against.distinct.requests);
    sentences.push(`Cases with the same request count as one in the test, which leaves ${count}.`);
  }
  if (against.corrected) {
    const { comparisons, p } = against.corrected;
    sentences.push(`Corrected for ${comparisons} comparisons, ${formatPValue(p)}.`);
  }
  const [low, high] = against.interval;
  const spansZero = low <= 0 && high >= 0;
  if (!against.reason && spansZero !== (against.verdict === "unclear"))
    sentences.push("The interval is approximate; the verdict comes from the test.");
  return sentences;
}

function passRateDetails(report: EvalReport): string[] {
  const scored = countScoredCases(report);
  if (scored === 0) return [];
  const interval = formatPercentRange(report.interval);
  const sentences = [
    `The pass rate is ${formatPercent(report.passRate)} (95% interval ${interval}).`,
  ];
  if (scored < FEW_CASES) sentences.push("These are too few cases to tell it more closely.");
  return sentences;
}

/** The sentences that follow the headline. */
export function detailSentences(report: EvalReport): string[] {
  const sentences = report.against ? comparisonDetails(report.against) : passRateDetails(report);
  if (report.repeat > 1)
    sentences.push(`Each case ran ${report.repeat} times, and passes only if every run does.`);
  sentences.push(...judgeDetails(report.judge));
  return sentences;
}

function failureSentences({ rows }: Measurement): string[] {
  const allFailed = rows.filter(({ outcome }) => outcome === "failed");
  const failed = allFailed.filter(({ error }) => error?.code !== "judge-failed");
  const unjudged = allFailed.length - failed.length;
  const unscored = failed.filter(({ score }) => score === null).length;
  const noReply = (count: number): string =>
    `${formatCount(count)} of ${formatCaseCount(rows.length)} got no reply`;
  const sentences: string[] = [];
  const permanent = failed.length - unscored;
  if (permanent > 0)
    sentences.push(
      `${noReply(permanent)} for a reason that a retry will not cure, which scores 0.`,
    );
  if (unscored > 0) sentences.push(`${noReply(unscored)}, and so no score.`);
  if (unjudged > 0)
    sentences.push(
      `${formatCount(unjudged)} of ${formatCaseCount(rows.length)} got no answer from the judge, and so no score.`,
    );
  return sentences;
}

function budgetSentences({ trimmedCases, rows }: Measurement): string[] {
  if (!trimmedCases) return [];
  const cases = `${formatCount(trimmedCases)} of ${formatCaseCount(rows.length)}`;
  return [`${cases} had the request cut by the budget.`];
}

function comparisonWarnings(report: EvalReport, against: Comparison): string[] {
  const sentences = (against.untested ?? []).map(
    ({ setting, flag }) =>
      `The change to ${setting} was not tested: ${flag} replaces it in both versions.`,
  );
  const unreadable = (side: Measurement): number =>
    comparableRows(report, side).filter(({ outcome }) => outcome === "unreadable").length;
  const before = unreadable(against);
  const now = unreadable(report);
  if (now > before)
    sentences.push(`Unreadable replies rose from ${formatCount(before)} to ${formatCount(now)}.`);
  return sentences;
}

/** What a reader must know before trusting the figures. */
export function warningSentences(report: EvalReport, quote: Quote): string[] {
  const { against, stopped, emptyCells } = report;
  const sentences = stopped === undefined ? [] : [quote(stopped)];
  sentences.push(...judgeWarnings(report.judge, quote));
  sentences.push(...partSentences(report));
  if (against) sentences.push(...comparisonWarnings(report, against));
  for (const sentencesOf of [failureSentences, budgetSentences]) {
    if (against)
      sentences.push(...sentencesOf(against).map((one) => `With ${quote(against.prompt)}, ${one}`));
    sentences.push(
      ...sentencesOf(report).map((one) => (against ? `With this version, ${one}` : one)),
    );
  }
  if (report.unusedKeys) {
    const keys = report.unusedKeys.map((key) => quote(key)).join(", ");
    sentences.push(`These keys of the cases are unused: ${keys}.`);
  }
  if (emptyCells === 1) sentences.push("1 expected cell was empty, and so not scored.");
  else if (emptyCells)
    sentences.push(`${formatCount(emptyCells)} expected cells were empty, and so not scored.`);
  return sentences;
}

interface Spending extends Pick<EvalReport, "calls" | "spent"> {
  readonly judge?: JudgeSpending;
}

function partSentences({ cases, part }: EvalReport): string[] {
  if (!part) return [];
  const counts = `${formatCount(cases)} of the ${formatCount(part.of)} cases`;
  if (part.seed === undefined) return [`This covers only the first ${counts}.`];
  return [`This covers only ${counts}, drawn at random with the seed ${part.seed}.`];
}

export function callsSentence({ calls, spent, judge }: Spending): string {
  const cost = spent == null || calls.made === 0 ? "" : ` at a cost of ${formatCost(spent)}`;
  const sent = `${formatCount(calls.made)} sent to the model${cost}`;
  const sentence = `Requests: ${sent}, ${formatCount(calls.cached)} answered from the cache.`;
  return judge ? `${sentence} ${judgeCallsSentence(judge)}` : sentence;
}
