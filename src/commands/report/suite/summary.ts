// The sentences and tables of a report of many prompts, which each format then lays out.
import { totalUsage } from "../../../core/usage.js";
import { groupBy } from "../../../project/collections.js";
import { pluralize } from "../../../project/printable.js";
import type { SuiteReport } from "../../eval/suite/types.js";
import type { EvalReport, Measurement, Verdict } from "../../eval/types.js";
import { totalCost } from "../../models/cost.js";
import { formatKnownCost } from "../cost.js";
import { judgeSummary } from "../eval/judge.js";
import { formatCount, formatPercent, formatPoints } from "../eval/numbers.js";
import { callsSentence, comparableRows, type Quote, warningSentences } from "../eval/sentences.js";
import type { Cell, ReportTable } from "../eval/tables.js";

const NO_FIGURE = "-";
const VERDICT_ORDER: readonly (Verdict | undefined)[] = ["worse", "better", "unclear", undefined];

const withVerdict = ({ prompts }: SuiteReport, verdict: Verdict | undefined): EvalReport[] =>
  prompts.filter(({ against }) => against?.verdict === verdict);

/** The prompts that got worse come first, and within each verdict the greatest loss. */
export function promptsByUrgency(suite: SuiteReport): EvalReport[] {
  const figureOf = ({ against, score }: EvalReport): number => against?.difference ?? score;
  return VERDICT_ORDER.flatMap((verdict) =>
    withVerdict(suite, verdict).sort((a, b) => figureOf(a) - figureOf(b)),
  );
}

/** The prompts that a terminal or a comment shows in full. */
export function promptsToDetail(suite: SuiteReport): EvalReport[] {
  if (suite.prompts.length === 1) return [...suite.prompts];
  return promptsByUrgency(suite).filter(({ against }) => against?.verdict === "worse");
}

/** What the report as a whole should be coloured as. */
export function overallVerdict(suite: SuiteReport): Verdict {
  if (suite.errors || withVerdict(suite, "worse").length > 0) return "worse";
  return withVerdict(suite, "better").length > 0 ? "better" : "unclear";
}

function resultSentence(suite: SuiteReport): string {
  const { prompts } = suite;
  if (prompts.length === 0) return "No prompt was evaluated.";
  const evaluated = `${pluralize(prompts.length, "prompt")} evaluated`;
  if (!prompts.some(({ against }) => against)) {
    const passed = prompts.reduce((total, { outcomes }) => total + outcomes.passed, 0);
    const cases = prompts.reduce((total, one) => total + one.cases, 0);
    return `${evaluated}: ${formatCount(passed)} of ${pluralize(cases, "case")} passed.`;
  }
  const counts = VERDICT_ORDER.flatMap((verdict) => {
    const { length } = withVerdict(suite, verdict);
    return length > 0 || verdict === "worse" ? `${length} ${verdict ?? "scored alone"}` : [];
  });
  return `${evaluated}: ${counts.join(", ")}.`;
}

export function suiteHeadline(suite: SuiteReport): string {
  const { errors, skipped } = suite;
  const sentences = [resultSentence(suite)];
  if (errors) sentences.push(`${pluralize(errors.length, "prompt")} could not be evaluated.`);
  if (skipped.length > 0) sentences.push(`${formatCount(skipped.length)} skipped.`);
  return sentences.join(" ");
}

/** Says that the verdicts are corrected, where they are. */
export function correctionSentences({ prompts }: SuiteReport): string[] {
  const corrected = prompts.find(({ against }) => against?.corrected)?.against?.corrected;
  if (!corrected) return [];
  const sentences = [
    `The ${corrected.comparisons} verdicts are corrected for their number, by Holm's method.`,
  ];
  const withdrawn = prompts.filter(({ against }) => against?.reason === "many-comparisons");
  if (withdrawn.length > 0)
    sentences.push(`That makes ${withdrawn.length} unclear, which alone would be clear.`);
  return sentences;
}

/** The warnings of these prompts, each with the prompt's name. */
export function suiteWarnings(prompts: readonly EvalReport[], quote: Quote): string[] {
  return prompts.flatMap((report) =>
    warningSentences(report, quote).map((sentence) => `${quote(report.prompt)}: ${sentence}`),
  );
}

interface Column {
  readonly name: Cell;
  /** `undefined` where the prompt has no such figure. A column without any is left out. */
  cell(report: EvalReport): Cell | undefined;
}

function scoreOf(report: EvalReport, side: Measurement | undefined): string | undefined {
  if (!side) return undefined;
  return comparableRows(report).length > 0 ? formatPercent(side.score) : NO_FIGURE;
}

function costCell({ costPer1000Cases: now, against }: EvalReport): string | undefined {
  const costs = against ? [against.costPer1000Cases, now] : [now];
  if (costs.every((cost) => cost == null)) return undefined;
  return costs.map(formatKnownCost).join(" → ");
}

/** One row for each prompt that was evaluated. */
export function summaryTable(suite: SuiteReport): ReportTable {
  const reports = promptsByUrgency(suite);
  const comparisons = reports.flatMap(({ against }) => against ?? []);
  const [first] = comparisons;
  const isOneBaseline = first && comparisons.every(({ prompt }) => prompt === first.prompt);
  const sides = [...reports, ...comparisons];
  const namesModels = new Set(sides.map(({ model }) => model)).size > 1;
  const labels: Column[] = [
    { name: "Prompt", cell: ({ prompt }) => ({ quoted: prompt }) },
    { name: "Model", cell: ({ model }) => (namesModels && model ? { quoted: model } : undefined) },
    { name: "Verdict", cell: ({ against }) => first && (against?.verdict ?? "scored alone") },
    { name: "Judge", cell: ({ judge }) => judge && judgeSummary(judge) },
  ];
  const figures: Column[] = [
    { name: "Cases", cell: ({ cases }) => formatCount(cases) },
    {
      name: isOneBaseline ? { quoted: first.prompt } : "Before",
      cell: (report) => scoreOf(report, report.against),
    },
    { name: "Score", cell: (report) => scoreOf(report, report) },
    {
      name: "Change",
      cell: ({ against }) => (against?.compared ? formatPoints(against.difference) : undefined),
    },
    { name: "Cost of 1,000 cases", cell: costCell },
  ];
  const isUsed = ({ cell }: Column): boolean => reports.some((one) => cell(one) !== undefined);
  const columns = [...labels, ...figures].filter(isUsed);
  return {
    title: ["Summary"],
    head: columns.map(({ name }) => name),
    rows: reports.map((report) => columns.map(({ cell }) => cell(report) ?? NO_FIGURE)),
    labelColumns: labels.filter(isUsed).length,
  };
}

export function errorTable({ errors = [] }: SuiteReport): ReportTable {
  return {
    title: ["Could not be evaluated"],
    head: ["Prompt", "Error"],
    rows: errors.map(({ prompt, message }) => [{ quoted: prompt }, { quoted: message }]),
    labelColumns: 2,
  };
}

/** One sentence for each reason, with the first `mostNames` prompts. */
export function skippedSentences(
  { skipped }: SuiteReport,
  quote: Quote,
  mostNames: number,
): string[] {
  return [...groupBy(skipped, ({ reason }) => reason)].map(([reason, group]) => {
    const names = group.slice(0, mostNames).map(({ prompt }) => quote(prompt));
    const rest = group.length > names.length ? ` and ${group.length - names.length} more` : "";
    return `Skipped (${quote(reason)}): ${names.join(", ")}${rest}.`;
  });
}

type Requests = Pick<EvalReport, "calls" | "spent">;

function totalRequests(parts: readonly Requests[]): Requests {
  const total = (kind: "made" | "cached"): number =>
    parts.reduce((sum, { calls }) => sum + calls[kind], 0);
  const paid = parts.filter(({ calls }) => calls.made > 0);
  return {
    calls: { made: total("made"), cached: total("cached") },
    spent: paid.length > 0 ? totalCost(paid.map(({ spent }) => spent)) : null,
  };
}

/** The requests of all prompts together, and what they cost. The judge's are counted apart. */
export function suiteCallsSentence({ prompts }: SuiteReport): string {
  const judges = prompts.flatMap(({ judge }) => judge ?? []);
  const judge = { ...totalRequests(judges), usage: totalUsage(judges.map(({ usage }) => usage)) };
  const total = totalRequests(prompts);
  const sentence = callsSentence({ ...total, judge: judges.length > 0 ? judge : undefined });
  // A project often has a local model without a price beside a hosted one.
  const known = totalRequests(prompts.filter(({ spent }) => spent != null));
  if (total.spent !== null || known.spent === null) return sentence;
  const requests = pluralize(known.calls.made, "request");
  return `${sentence} The cost is known for ${requests} to the model: ${formatKnownCost(known.spent)}.`;
}
