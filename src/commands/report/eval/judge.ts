// What a report says of its judge: how far it can be trusted, where it disagrees, and its calls.
import { pluralize } from "../../../project/printable.js";
import { MIN_LABELS } from "../../eval/judge/agreement.js";
import type { JudgeReport } from "../../eval/types.js";
import { formatCost } from "../cost.js";
import { formatCount, formatPercent } from "./numbers.js";

const MOST_CRITERIA_NAMED = 3;

const formatKappa = (kappa: number): string => kappa.toFixed(2).replace("-0.00", "0.00");

/** An interval without width, as of a judge that is always right, says nothing of certainty. */
function kappaPhrase({ kappa, interval }: JudgeReport): string {
  if (kappa === null || !interval) return "";
  const [low, high] = interval.map(formatKappa);
  return `; kappa ${formatKappa(kappa)}${low === high ? "" : `, 95% interval ${low} to ${high}`}`;
}

function agreementPhrase(judge: JudgeReport): string {
  const { labels, agreement, disagreements } = judge;
  const agreed = `${formatCount(labels - disagreements.length)} of ${pluralize(labels, "label")}`;
  return `agrees with ${agreed} (${formatPercent(agreement ?? 0)}${kappaPhrase(judge)})`;
}

/** The agreement of a judge that is better than chance. Any other gets a warning instead. */
export function judgeDetails(judge: JudgeReport | undefined): string[] {
  if (judge?.status !== "above-chance") return [];
  const passes = `passes ${formatPercent(judge.sensitivity ?? 0)} of what the labels pass`;
  const fails = `fails ${formatPercent(judge.specificity ?? 0)} of what they fail`;
  return [`The judge ${agreementPhrase(judge)}. It ${passes}, and ${fails}.`];
}

function whyUnchecked({ labels, sensitivity }: JudgeReport): string {
  const needed = `it takes at least ${MIN_LABELS} different ones, with both passes and fails`;
  if (labels === 0) return `there are no labels, and ${needed}`;
  if (labels < MIN_LABELS) return `it has ${pluralize(labels, "label")}, and ${needed}`;
  return `every label is a ${sensitivity === null ? "fail" : "pass"}, and it takes both kinds`;
}

function atChanceSentence(judge: JudgeReport): string {
  const isIntervalAboveZero = (judge.interval?.[0] ?? 0) > 0;
  const exact = isIntervalAboveZero ? ", which an exact test cannot tell from chance" : "";
  return (
    `The judge is no better than chance: it ${agreementPhrase(judge)}${exact}. ` +
    "Do not trust its scores."
  );
}

/** What a reader must know before trusting a judged score. */
export function judgeWarnings(
  judge: JudgeReport | undefined,
  quote: (text: string) => string,
): string[] {
  if (!judge) return [];
  const { status, disagreements, unlabelledCriteria = [], isModelUnderTest } = judge;
  const sentences: string[] = [];
  if (status === "unchecked") sentences.push(`The judge is unchecked: ${whyUnchecked(judge)}.`);
  if (status === "at-chance") sentences.push(atChanceSentence(judge));
  const unanswered = disagreements.filter(({ got }) => got === null).length;
  if (unanswered > 0)
    sentences.push(
      `The judge gave no answer to ${pluralize(unanswered, "label")}, which counts against it.`,
    );
  if (unlabelledCriteria.length > 0) {
    const named = unlabelledCriteria.slice(0, MOST_CRITERIA_NAMED);
    const others = unlabelledCriteria.length - named.length;
    const list = named.map((criterion) => quote(JSON.stringify(criterion))).join(", ");
    const rest = others > 0 ? ` or ${formatCount(others)} more` : "";
    sentences.push(`No label tests the judge on ${list}${rest}.`);
  }
  if (isModelUnderTest)
    sentences.push("The judge is the model under test, and may favour its own replies.");
  return sentences;
}

/** The judge's agreement in a few words, for a table of many prompts. */
export function judgeSummary({ status, agreement }: JudgeReport): string {
  if (status === "above-chance") return `agrees ${formatPercent(agreement ?? 0)}`;
  return status === "unchecked" ? "unchecked" : "at chance";
}

export type JudgeSpending = Pick<JudgeReport, "calls" | "usage" | "spent">;

export function judgeCallsSentence({ calls, usage, spent }: JudgeSpending): string {
  const cost = spent === null || calls.made === 0 ? "" : ` at a cost of ${formatCost(spent)}`;
  const counts = `${formatCount(calls.made)} sent${cost}, ${formatCount(calls.cached)} from the cache`;
  const { inputTokens, outputTokens } = usage;
  const tokens = `, with ${formatCount(inputTokens)} tokens in and ${formatCount(outputTokens)} out`;
  return `The judge's requests: ${counts}${inputTokens > 0 ? tokens : ""}.`;
}
