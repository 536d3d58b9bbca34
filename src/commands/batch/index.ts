// A batch: a prompt run once for each row of a file, with results that survive a kill.

import { Execution } from "../../agent/execution.js";
import { fail, PromptError } from "../../core/errors.js";
import type { Trimmed, Usage } from "../../core/model.js";
import { type Project, withValues } from "../../project/project.js";
import type { Draft } from "../../render/draft.js";
import type { FileRow, Row } from "../eval/cases/row.js";
import { withRateLimitRetry } from "../eval/run/rate-limit.js";
import { requireModel } from "../eval/run/run-case.js";
import { WorkerPool } from "../eval/run/worker-pool.js";
import { type CostEstimate, costOf, totalCost } from "../models/cost.js";
import { Pacers } from "../models/pacing.js";
import { type PrepareRunOptions, prepareRun } from "../models/prepare-run.js";
import { estimateRows } from "./estimate.js";
import { ResultsFile, type RowResult } from "./results.js";
import { openRows, type RowOptions, type RowSource } from "./rows.js";
import { fingerprintOf, hashSetup, isSameSetup } from "./setup.js";

export interface BatchOptions extends PrepareRunOptions, RowOptions {
  /** The file of rows. */
  readonly inputs: string;
  /** The file of results. A batch resumes from the results that it already holds. */
  readonly out: string;
  readonly concurrency: number;
  /** Whether the rows that failed in an earlier run are run again. */
  readonly retryFailed?: boolean;
  /** Whether `out` may hold results of another prompt or model. */
  readonly allowMixed?: boolean;
  /** Called before the first row, where the model has a price. */
  onEstimate?(cost: CostEstimate): void;
  /** Called before the first row, and after each. */
  onProgress?(counts: BatchCounts): void;
}

export interface BatchCounts {
  readonly total: number;
  /** The rows that have a result, failed ones and those of earlier runs included. */
  readonly finished: number;
  readonly failed: number;
  /** The rows that already had a result when this run began. */
  readonly earlier: number;
}

export interface BatchSummary extends BatchCounts {
  readonly firstFailure?: RowResult;
  /** The rows that succeeded on a request which the budget had cut, in earlier runs too. */
  readonly trimmed: number;
  /** Whether a row said what it expects, which a batch does not check. */
  readonly hasExpectations: boolean;
  /** What this run's rows cost; `null` where that is not known. */
  readonly spent: number | null;
}

/** Runs a prompt file on each row that has no result yet. */
export async function runBatch(
  project: Project,
  file: string,
  options: BatchOptions,
): Promise<BatchSummary> {
  const { inputs, out, concurrency, retryFailed = false, onProgress } = options;
  const prepared = await prepareRun(project, file, { pacers: new Pacers(), ...options });
  const price = prepared.connection?.price;
  const draft = retryRateLimits(prepared.draft);
  const setup = hashSetup(draft, prepared.modelName);
  const rows = await openRows(inputs, draft, options);
  const { total, lastRow } = await countRows(rows, inputs);
  const results = await ResultsFile.read(out, lastRow);
  if (results.finished > 0) await checkSameRows(results, rows, options);
  const isMixed = [...results.setups.values()].some((stored) => !isSameSetup(stored, setup));
  if (isMixed && !options.allowMixed)
    fail(
      "invalid-value",
      `${out} holds results of another prompt or model.`,
      "Give `out` another file, or add `allowMixed`.",
    );
  await results.open(retryFailed);
  const earlier = results.finished;
  const counts = (): BatchCounts => ({
    total,
    earlier,
    finished: results.finished,
    failed: results.failed,
  });
  const isPending = ({ number }: FileRow): boolean => results.fingerprintAt(number) === undefined;
  if (price)
    options.onEstimate?.(
      await estimateRows(draft, { rows, count: total - earlier, isPending }, price),
    );
  onProgress?.(counts());

  let spent = price ? 0 : null;
  let firstFailure: RowResult | undefined;
  let hasExpectations = false;
  await new WorkerPool({ concurrency, sendsFirstAlone: false }).run(rows(), async (found) => {
    if (!isPending(found)) return undefined;
    const { result, row, usage } = await runRow(draft, found);
    const cost = price && usage && costOf(usage, price);
    if (cost !== undefined) spent = totalCost([spent, cost]);
    results.add({ ...result, cost, ...setup });
    if (!result.ok) firstFailure ??= result;
    hasExpectations ||= row?.keys.some((key) => key === "expect" || key === "expected") ?? false;
    onProgress?.(counts());
    return { calledModel: true, failure: isOutage(result) ? result.error?.message : undefined };
  });
  results.close();
  return { ...counts(), trimmed: results.trimmed, firstFailure, hasExpectations, spent };
}

function retryRateLimits(draft: Draft): Draft {
  const model = withRateLimitRetry(requireModel(draft));
  return { ...draft, settings: { ...draft.settings, model } };
}

/** A server that is down, a wrong key or a wrong model, as opposed to a problem of the row. */
const isOutage = ({ error }: RowResult): boolean =>
  error?.code === "model-failed" && [undefined, 401, 403, 404].includes(error.status);

async function countRows(
  rows: RowSource,
  inputs: string,
): Promise<{ total: number; lastRow: number }> {
  let total = 0;
  let lastRow = 0;
  for await (const { number } of rows()) {
    total++;
    lastRow = number;
  }
  if (total === 0)
    fail(
      "invalid-value",
      `${inputs} has no rows.`,
      "Write one for each request, with its input and args.",
    );
  return { total, lastRow };
}

/** Throws if a stored result belongs to a row that has since changed or gone. */
async function checkSameRows(
  results: ResultsFile,
  rows: RowSource,
  { inputs, out }: BatchOptions,
): Promise<void> {
  let matched = 0;
  let changedLine: number | undefined;
  for await (const row of rows()) {
    const known = results.fingerprintAt(row.number);
    if (known === fingerprintOf(row)) matched++;
    else if (known !== undefined) changedLine ??= row.at.line;
  }
  if (matched === results.finished) return;
  const problem =
    changedLine === undefined
      ? `${out} has results that match no row of ${inputs}.`
      : `${inputs}:${changedLine} is not the row that ${out} has a result for.`;
  fail(
    "invalid-value",
    problem,
    "Give `out` another file; to add rows to a batch, put them at the end.",
  );
}

interface RowRun {
  readonly result: RowResult;
  /** Absent if the row could not be parsed. */
  readonly row?: Row;
  /** Absent if the model never replied. */
  readonly usage?: Usage;
}

async function runRow(draft: Draft, found: FileRow): Promise<RowRun> {
  let used: Usage | undefined;
  let row: Row | undefined;
  let details: { ok: boolean; [detail: string]: unknown };
  let cuts: readonly Trimmed[] | undefined;
  try {
    row = found.read();
    const execution = new Execution<unknown>(withValues(draft, row));
    const { status, data, toolCalls, attempts, usage, trimmed } = await execution.run();
    details = { ok: true, ...(status === "done" ? { data } : { toolCalls }), attempts, usage };
    cuts = trimmed;
    used = usage;
  } catch (error) {
    if (!(error instanceof PromptError)) throw error;
    const { code, status, message, attempts } = error;
    details = { ok: false, error: { code, status, message, reply: attempts?.at(-1)?.text } };
    cuts = error.trimmed;
    if (attempts?.length || error.usage?.inputTokens) used = error.usage;
  }
  const result = {
    row: found.number,
    id: row?.id,
    ...details,
    trimmed: cuts?.length ? cuts : undefined,
    fingerprint: fingerprintOf(found),
  };
  return { result, row, usage: used };
}
