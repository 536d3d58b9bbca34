// From the runs of the cases to one version's figures.
import { getOwn, type Json, withoutUndefined } from "../core/json.js";
import { partsOf } from "../core/messages.js";
import type { ModelRequest, Usage } from "../core/model.js";
import { promptRecordOf } from "../render/prompt-record.js";
import { toJson } from "../value/value.js";
import { confusionOf } from "./confusion.js";
import type { ReadyCase } from "./prepare.js";
import { asJson, type Call, type CaseRun, type Scored } from "./run-case.js";
import type { Version } from "./session.js";
import { mean, sum, wilsonInterval } from "./statistics.js";
import type { CaseResult, Interval, Measurement, Outcome } from "./types.js";

const WORST_FIRST: readonly Outcome[] = ["failed", "unreadable", "wrong", "passed"];

const NOT_RUN: Scored = {
  outcome: "failed",
  score: null,
  got: null,
  fields: {},
  error: { code: "model-failed", message: "The evaluation stopped before this case." },
};

export interface Runs {
  readonly version: Version;
  readonly request: ModelRequest | undefined;
  readonly cases: readonly ReadyCase[];
  /** For each case, its repeats. */
  readonly runs: readonly (readonly CaseRun[])[];
  readonly repeat: number;
}

export function measure({ version, request, cases, runs, repeat }: Runs): Measurement {
  const rows = cases.map((one, index) =>
    rowOf(
      one,
      Array.from({ length: repeat }, (_, turn) => runs[index]?.[turn] ?? NOT_RUN),
    ),
  );
  const outcomes = { passed: 0, wrong: 0, unreadable: 0, failed: 0 };
  for (const { outcome } of rows) outcomes[outcome]++;
  const scores = rows.flatMap(({ score }) => score ?? []);
  const calls = runs.flat().flatMap((run) => run.calls);
  const record = promptRecordOf(version.draft);
  return {
    prompt: version.name,
    ...withoutUndefined({ version: record.version, hash: record.hash }),
    outcomes,
    score: mean(scores),
    passRate: scores.length === 0 ? 0 : outcomes.passed / scores.length,
    fields: meansByField(rows),
    confusion: confusionOf(cases, rows),
    usage: usageOf(calls),
    time: timeOf(calls),
    ...shown(request),
    rows,
  };
}

export function passInterval({ outcomes: { passed, wrong, unreadable } }: Measurement): Interval {
  return wilsonInterval(passed, passed + wrong + unreadable);
}

function rowOf({ id, input, args, expect, expectation }: ReadyCase, repeats: readonly Scored[]): CaseResult {
  const rank = ({ outcome }: Scored): number => WORST_FIRST.indexOf(outcome);
  const [worst = NOT_RUN] = repeats.toSorted((a, b) => rank(a) - rank(b) || (a.score ?? 0) - (b.score ?? 0));
  const hasFailed = worst.outcome === "failed";
  return withoutUndefined({
    id,
    outcome: worst.outcome,
    score: hasFailed ? null : mean(repeats.map(({ score }) => score ?? 0)),
    input: input && toJson(input),
    args: args && toJson(args),
    expected: expectation ? expectation.value : (expect ?? null),
    got: worst.got,
    fields: hasFailed ? {} : meansByField(repeats),
    error: worst.error,
  });
}

function meansByField(results: readonly Pick<Scored, "fields">[]): Record<string, number> {
  const names = new Set(results.flatMap(({ fields }) => Object.keys(fields)));
  const meanOf = (name: string): number => mean(results.flatMap(({ fields }) => getOwn(fields, name) ?? []));
  return Object.fromEntries([...names].map((name) => [name, meanOf(name)]));
}

function usageOf(calls: readonly Call[]): Usage {
  const usages = calls.flatMap(({ usage }) => usage ?? []);
  const kinds = new Set(["inputTokens", "outputTokens", ...usages.flatMap(Object.keys)] as (keyof Usage)[]);
  const totals = [...kinds].map((kind) => [kind, sum(usages.map((usage) => usage[kind] ?? 0))]);
  return Object.fromEntries(totals) as Usage;
}

function timeOf(calls: readonly Call[]): Measurement["time"] {
  const times = calls.flatMap(({ isCached, durationMs }) => (isCached ? [] : (durationMs ?? [])));
  times.sort((a, b) => a - b);
  const quantile = (share: number): number => Math.round(times[Math.ceil(share * times.length) - 1] ?? 0);
  return times.length === 0 ? null : { medianMs: quantile(0.5), p95Ms: quantile(0.95) };
}

function shown(request: ModelRequest | undefined): Pick<Measurement, "request" | "settings"> {
  if (!request) return { request: [], settings: {} };
  const { messages, options, tools, toolChoice, responseFormat } = request;
  const settings = { ...options, tools: tools.length > 0 ? tools : undefined, toolChoice, responseFormat };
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
