// Sums up one version's runs: its score, pass rate, tokens and time.
import countBy from "lodash-es/countBy.js";
import { getOwn, type Json, withoutUndefined } from "../../../core/json.js";
import type { Limits } from "../../../core/limits.js";
import { partsOf } from "../../../core/messages.js";
import type { ModelRequest, Trimmed } from "../../../core/model.js";
import { totalUsage } from "../../../core/usage.js";
import { promptRecordOf } from "../../../render/prompt-record.js";
import { child, toJson } from "../../../value/value.js";
import { valueToJsonText } from "../../../value/write-json.js";
import { modelLabel } from "../../models/connect.js";
import { totalCost } from "../../models/cost.js";
import type { CheckedCase } from "../cases/check.js";
import { historyAsJson } from "../cases/history.js";
import { asJson, type CaseRun, type ModelCallRecord, type ScoredResult } from "../run/run-case.js";
import type { DryRun, PromptVersion } from "../run/session.js";
import type { CaseResult, Interval, Measurement, Outcome } from "../types.js";
import { mean, passRateInterval } from "../verdict/statistics.js";
import { confusionMatrices } from "./confusion.js";
import { checksOfRepeats, criterionScores } from "./criteria.js";

const WORST_FIRST: readonly Outcome[] = ["failed", "unreadable", "wrong", "passed"];

const NOT_RUN: CaseRun = {
  outcome: "failed",
  score: null,
  got: null,
  fields: {},
  error: { code: "model-failed", message: "The evaluation stopped before this case." },
  calls: [],
};

/** One version, what it sent, and what came of that. */
export interface VersionRun {
  readonly version: PromptVersion;
  readonly dryRun: DryRun;
  /** For each case, its repeats. */
  readonly runs: readonly (readonly CaseRun[])[];
}

/** The runs of each case, with a failure for each that a stopped session left out. */
export function fillMissingRuns(runs: VersionRun["runs"], repeat: number): CaseRun[][] {
  return runs.map((repeats) =>
    Array.from({ length: repeat }, (_, turn) => repeats[turn] ?? NOT_RUN),
  );
}

/**
 * Equal for cases with the same request, and the same results of the tools that were called. A case
 * that gives no request is like no other.
 */
export function requestKeyAt(index: number, { dryRun, runs }: VersionRun): string {
  const rendered = dryRun.cases[index];
  if (!rendered) return String(index);
  const calls = (runs[index] ?? []).flatMap(({ toolCalls = [] }) => toolCalls);
  const called = [...new Set(calls.map(({ name }) => name))].sort();
  const results = called.flatMap((name) => child(rendered.toolResults, name) ?? []);
  return [rendered.key, ...results.map((result) => valueToJsonText(result))].join(" ");
}

const hasScore = (repeats: readonly CaseRun[]): boolean =>
  repeats.every(({ score }) => score !== null);

const isAnswered = (repeats: readonly CaseRun[]): boolean =>
  repeats.every(({ outcome }) => outcome !== "failed");

const isTimed = (repeats: readonly CaseRun[]): boolean =>
  isAnswered(repeats) && repeats.some(({ calls }) => calls.some(({ isCached }) => !isCached));

/** `items` has one item for each case. Keeps those whose runs pass `test` in every version. */
function filterByCase<T>(
  versions: readonly VersionRun[],
  test: typeof hasScore,
  items: readonly T[],
): T[] {
  return items.filter((_, index) => versions.every(({ runs }) => test(runs[index] ?? [])));
}

const callsOf = (runs: VersionRun["runs"]): ModelCallRecord[] =>
  runs.flat().flatMap(({ calls }) => calls);

/** One version's figures. Each covers the same cases as that figure of the `other` version. */
export function measure(
  cases: readonly CheckedCase[],
  own: VersionRun,
  other?: VersionRun,
): Measurement & { readonly passInterval: Interval } {
  const { version, dryRun, runs } = own;
  const versions = other ? [own, other] : [own];
  const rows = cases.map((one, index) =>
    summarizeCase(
      one,
      runs[index] ?? [],
      version.draft.settings.limits,
      dryRun.cases[index]?.trimmed,
    ),
  );
  const outcomes = { passed: 0, wrong: 0, unreadable: 0, failed: 0 };
  for (const { outcome } of rows) outcomes[outcome]++;

  const counted = filterByCase(versions, hasScore, rows);
  const passed = counted.filter(({ outcome }) => outcome === "passed").length;
  const requestKeys = cases.map((_, index) => requestKeyAt(index, own));
  const casesPerRequest = Object.values(countBy(filterByCase(versions, hasScore, requestKeys)));
  // A version that came wholly from the cache has no time, so only the other's is shown.
  const timedTest = versions.every((one) => one.runs.some(isTimed)) ? isTimed : isAnswered;
  const record = promptRecordOf(version.draft);
  const answered = filterByCase(versions, isAnswered, runs);
  const billed = other ? answered : runs;
  const costOfAnswered = costOfRuns(answered);
  return withoutUndefined({
    prompt: version.name,
    version: record.version,
    hash: record.hash,
    model: version.connection && modelLabel(version.connection),
    outcomes,
    trimmedCases: rows.filter(({ trimmed }) => trimmed).length || undefined,
    score: mean(counted.map(({ score }) => score ?? 0)),
    passRate: counted.length === 0 ? 0 : passed / counted.length,
    passInterval: passRateInterval(passed, casesPerRequest),
    fields: meansByField(counted),
    criteria: criterionScores(counted),
    confusion: confusionMatrices(filterByCase(versions, hasScore, cases), counted),
    usage: totalUsage(callsOf(billed).map(({ usage }) => usage)),
    cost: costOfRuns(billed),
    costPer1000Cases: costOfAnswered && (1000 * costOfAnswered) / answered.flat().length,
    time: latency(callsOf(other ? filterByCase(versions, timedTest, runs) : runs)),
    ...describeRequest(dryRun.firstRequest),
    rows,
  });
}

/**
 * One case's row in the report. Its scores are the means of its repeats, and the rest comes from
 * the worst repeat.
 */
function summarizeCase(
  one: CheckedCase,
  repeats: readonly CaseRun[],
  limits: Limits,
  trimmed: readonly Trimmed[] = [],
): CaseResult {
  const { id, input, args, info, chatHistory, toolResults, scorer } = one;
  const rank = ({ outcome }: ScoredResult): number => WORST_FIRST.indexOf(outcome);
  const [worst = NOT_RUN] = repeats.toSorted(
    (a, b) => rank(a) - rank(b) || (a.score ?? -1) - (b.score ?? -1),
  );
  const isScored = hasScore(repeats);
  return withoutUndefined({
    id,
    outcome: worst.outcome,
    score: isScored ? mean(repeats.map(({ score }) => score ?? 0)) : null,
    input: input && toJson(input),
    args: args && toJson(args),
    info: info && toJson(info),
    chatHistory: historyAsJson(chatHistory, limits),
    toolResults: toolResults && toJson(toolResults),
    expected: scorer.expected,
    got: worst.got,
    fields: isScored ? meansByField(repeats) : {},
    checks: isScored ? checksOfRepeats(worst, repeats) : undefined,
    reason: worst.reason,
    toolCalls: worst.toolCalls,
    error: worst.error,
    trimmed: trimmed.length > 0 ? trimmed : undefined,
  });
}

function meansByField(results: readonly Pick<ScoredResult, "fields">[]): Record<string, number> {
  const names = new Set(results.flatMap(({ fields }) => Object.keys(fields)));
  const meanOf = (name: string): number =>
    mean(results.flatMap(({ fields }) => getOwn(fields, name) ?? []));
  return Object.fromEntries([...names].map((name) => [name, meanOf(name)]));
}

/** Without a single reply, nothing is known of the cost. */
function costOfRuns(runs: VersionRun["runs"]): number | null {
  const costs = callsOf(runs).flatMap(({ cost }) => (cost === undefined ? [] : [cost]));
  return costs.length === 0 ? null : totalCost(costs);
}

function latency(calls: readonly ModelCallRecord[]): Measurement["time"] {
  const times = calls.flatMap(({ isCached, durationMs }) => (isCached ? [] : (durationMs ?? [])));
  times.sort((a, b) => a - b);
  const quantile = (share: number): number =>
    Math.round(times[Math.ceil(share * times.length) - 1] ?? 0);
  return times.length === 0 ? null : { medianMs: quantile(0.5), p95Ms: quantile(0.95) };
}

function describeRequest(
  request: ModelRequest | undefined,
): Pick<Measurement, "request" | "settings"> {
  if (!request) return { request: [], settings: {} };
  const { messages, options, tools, toolChoice, responseFormat } = request;
  const settings = {
    ...options,
    tools: tools.length > 0 ? tools : undefined,
    toolChoice,
    responseFormat,
  };
  return {
    request: messages.map(({ role, content }) => ({
      role,
      content: partsOf(content)
        .map((part) => (part.type === "text" ? part.text : `<${part.type}>`))
        .join("\n\n"),
    })),
    settings: asJson(settings) as Record<string, Json>,
  };
}
