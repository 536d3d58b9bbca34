// Runs versions of a prompt on cases, and keeps count of the calls.

import { createHash } from "node:crypto";
import { throwIfAborted } from "../../../core/abort.js";
import { type ErrorHandler, tryOrReport } from "../../../core/errors.js";
import type { ModelRequest, Trimmed } from "../../../core/model.js";
import { withValues } from "../../../project/project.js";
import type { Draft } from "../../../render/draft.js";
import { resolveDraft } from "../../../run/resolve.js";
import type { Value } from "../../../value/value.js";
import type { Connection } from "../../models/connect.js";
import {
  addEstimates,
  type CostEstimate,
  estimateCost,
  inputTokensOf,
  NO_REQUESTS,
  totalCost,
} from "../../models/cost.js";
import type { CacheLookup } from "../cache/cached-model.js";
import { type CheckedCase, renderCase } from "../cases/check.js";
import type { Judge } from "../score/scorer.js";
import type { CallCounts } from "../types.js";
import { type CaseRun, type ModelCallRecord, runCase } from "./run-case.js";
import { MAX_CONSECUTIVE_FAILURES, WorkerPool } from "./worker-pool.js";

/** One version of a prompt. */
export interface PromptVersion {
  readonly name: string;
  readonly draft: Draft;
  /** The cache behind the draft's model, if it is known. Only the forecast reads it. */
  readonly cache?: CacheLookup;
  /** Where the draft's model comes from, if a command chose it. It has the model's price. */
  readonly connection?: Connection;
}

export interface SessionOptions {
  readonly concurrency: number;
  readonly repeat: number;
  readonly signal?: AbortSignal;
  /** Answers the cases' `$judge` checks. */
  readonly judge?: Judge;
  /** Whether it runs several versions, of which the server may refuse one and answer another. */
  readonly isComparison?: boolean;
  /** Called before each request. It may throw to stop the request. */
  beforeCall?(): void;
  /** Called after each run of a case. */
  onRun?(run: CaseRun, version: PromptVersion): void;
}

/** How many first requests an evaluation will make. Corrections and tool rounds are extra. */
export interface Forecast {
  cached: number;
  toRequest: number;
  /** Requests that are equal to one in `toRequest`, and so will share its reply. */
  repeated: number;
  /** Of the requests in `toRequest`. */
  cost: CostEstimate;
  /** The labels and judged values, where there is a judge. Some of its answers may be cached. */
  judgeQuestions?: number;
}

/** What is kept of one case's rendered request. */
interface RenderedCase {
  /** A hash of the request. Cases with the same key count as one piece of evidence. */
  readonly key: string;
  /** What the case's tools answer, which later requests hold. */
  readonly toolResults: Value | undefined;
  /** What the budget cut from the request. */
  readonly trimmed: readonly Trimmed[];
}

/** What a version will send, found without calling a model. */
export interface DryRun {
  readonly firstRequest?: ModelRequest;
  /** One for each case; `undefined` where the case gives no request. */
  readonly cases: readonly (RenderedCase | undefined)[];
}

/** Metadata is left out, since it is never sent. */
function hashRequest({ metadata: _, ...sent }: ModelRequest): string {
  return createHash("sha256").update(JSON.stringify(sent)).digest("base64");
}

/** The runs of one evaluation or tuning. They share the call counts and stop together. */
export class EvalSession {
  readonly forecast: Forecast = { cached: 0, toRequest: 0, repeated: 0, cost: NO_REQUESTS };
  readonly #options: SessionOptions;
  readonly #runner: WorkerPool;
  readonly #calls = { made: 0, cached: 0 };
  readonly #keysToAsk = new Set<string>();
  #hasReply = false;
  #hasPrice = false;
  #spent: number | null = 0;

  constructor(options: SessionOptions) {
    this.#options = options;
    this.#runner = new WorkerPool({ concurrency: options.concurrency, sendsFirstAlone: true });
  }

  get calls(): CallCounts {
    return { ...this.#calls };
  }

  /** What the requests that went to the model have cost, if that is known. */
  get spent(): number | null {
    return this.#hasPrice ? this.#spent : null;
  }

  /** Why the session stopped early, if it did. */
  get stopped(): string | undefined {
    const failure = this.#runner.stoppedBy;
    return (
      failure &&
      `Stopped after ${MAX_CONSECUTIVE_FAILURES} failures in succession. The last: ${failure}`
    );
  }

  /** Renders each case's request, and reports those that cannot be sent. No model is asked. */
  async dryRun(
    version: PromptVersion,
    cases: readonly CheckedCase[],
    report: ErrorHandler,
    versionName?: string,
  ): Promise<DryRun> {
    let firstRequest: ModelRequest | undefined;
    const rendered: (RenderedCase | undefined)[] = [];
    for (const one of cases) {
      throwIfAborted(this.#options.signal);
      const resolved = await resolveDraft(withValues(version.draft, one), this.#options.signal);
      const rendering = tryOrReport(report, () => renderCase(resolved, one, versionName));
      if (rendering) this.#addToForecast(version, rendering.request);
      firstRequest ??= rendering?.request;
      rendered.push(
        rendering && {
          key: hashRequest(rendering.request),
          toolResults: one.toolResults,
          trimmed: rendering.trimmed,
        },
      );
    }
    return { firstRequest, cases: rendered };
  }

  /** The runs of each case. Once the session has stopped, some are missing. */
  async run(version: PromptVersion, cases: readonly CheckedCase[]): Promise<CaseRun[][]> {
    const { repeat: repeats, signal, judge, beforeCall, onRun } = this.#options;
    const price = version.connection?.price;
    this.#hasPrice ||= price !== undefined;
    const runs = cases.map((): CaseRun[] => []);
    function* jobs(): Generator<{ one: CheckedCase; index: number; repeat: number }> {
      for (const [index, one] of cases.entries())
        for (let repeat = 0; repeat < repeats; repeat++) yield { one, index, repeat };
    }
    await this.#runner.run(jobs(), async ({ one, index, repeat }) => {
      const run = await runCase(withValues(version.draft, one), one, {
        repeat,
        signal,
        judge,
        price,
        beforeCall,
      });
      (runs[index] as CaseRun[])[repeat] = run;
      for (const call of run.calls) this.#count(call);
      onRun?.(run, version);
      this.#hasReply ||= run.outcome !== "failed";
      return {
        calledModel: run.calls.some(({ isCached }) => !isCached),
        failure: this.#mayBeOutage(run) ? run.error?.message : undefined,
      };
    });
    return runs;
  }

  #count({ isCached, cost }: ModelCallRecord): void {
    this.#calls[isCached ? "cached" : "made"]++;
    if (!isCached && cost !== undefined) this.#spent = totalCost([this.#spent, cost]);
  }

  /**
   * Whether a failure counts towards stopping the session. A request that the server rejects, such
   * as one that is too long, is a result and no outage, unless the server rejects every request.
   */
  #mayBeOutage({ outcome, score }: CaseRun): boolean {
    if (outcome !== "failed") return false;
    return score === null || !(this.#hasReply || this.#options.isComparison);
  }

  #addToForecast({ cache, connection }: PromptVersion, request: ModelRequest): void {
    const earlier = this.forecast.toRequest;
    for (let repeat = 0; repeat < this.#options.repeat; repeat++) {
      const key = cache?.keyOf(request, repeat);
      if (key === undefined) this.forecast.toRequest++;
      else if (this.#keysToAsk.has(key)) this.forecast.repeated++;
      else if (cache?.has(request, repeat)) this.forecast.cached++;
      else {
        this.#keysToAsk.add(key);
        this.forecast.toRequest++;
      }
    }
    const added = this.forecast.toRequest - earlier;
    if (added === 0) return;
    const cost = estimateCost(connection?.price, () => inputTokensOf(request), added);
    this.forecast.cost = addEstimates(this.forecast.cost, cost);
  }
}
