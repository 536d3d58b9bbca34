// Runs versions of a prompt on cases, and keeps count of the calls.

import { createHash } from "node:crypto";
import { throwIfAborted } from "../../../core/abort.js";
import { attempt, type Report } from "../../../core/errors.js";
import type { ModelRequest, Trimmed } from "../../../core/model.js";
import { withValues } from "../../../project/project.js";
import type { Draft } from "../../../render/draft.js";
import { resolveDraft } from "../../../run/resolve.js";
import { lookupOf } from "../cache/cached-model.js";
import { type CheckedCase, renderCase } from "../prepare.js";
import type { CallCounts } from "../types.js";
import { type CaseRun, runCase } from "./run-case.js";
import { MAX_CONSECUTIVE_FAILURES, WorkerPool } from "./worker-pool.js";

/** One version of a prompt. */
export interface PromptVersion {
  readonly name: string;
  readonly draft: Draft;
}

export interface SessionOptions {
  readonly concurrency: number;
  readonly repeat: number;
  readonly signal?: AbortSignal;
  /** Whether it runs several versions, of which the server may refuse one and answer another. */
  readonly isComparison?: boolean;
  beforeCall?(): void;
  onRun?(run: CaseRun, version: PromptVersion): void;
}

/** The first requests of an evaluation. Corrections and tool rounds come on top. */
export interface Forecast {
  cached: number;
  toAsk: number;
  /** Those that equal one to be asked, and so will share its reply. */
  repeated: number;
}

/** What a version will send. */
export interface DryRun {
  readonly firstRequest?: ModelRequest;
  /** For each case that has a request: a hash of it, and what the budget cut from it. */
  readonly cases: readonly (
    | { readonly key: string; readonly trimmed: readonly Trimmed[] }
    | undefined
  )[];
}

/** Metadata is left out, since it is never sent. */
function hashRequest({ metadata: _, ...sent }: ModelRequest): string {
  return createHash("sha256").update(JSON.stringify(sent)).digest("base64");
}

export class EvalSession {
  readonly forecast: Forecast = { cached: 0, toAsk: 0, repeated: 0 };
  readonly #options: SessionOptions;
  readonly #runner: WorkerPool;
  readonly #calls = { made: 0, cached: 0 };
  readonly #keysToAsk = new Set<string>();
  #hasReply = false;

  constructor(options: SessionOptions) {
    this.#options = options;
    this.#runner = new WorkerPool({ concurrency: options.concurrency, sendsFirstAlone: true });
  }

  get calls(): CallCounts {
    return { ...this.#calls };
  }

  /** Why nothing more is run, if that is so. */
  get stopped(): string | undefined {
    const failure = this.#runner.stoppedBy;
    return (
      failure &&
      `Stopped after ${MAX_CONSECUTIVE_FAILURES} failures in succession. The last: ${failure}`
    );
  }

  /** Renders each case's request, and reports those that cannot be sent. No model is asked. */
  async dryRun(
    { draft }: PromptVersion,
    cases: readonly CheckedCase[],
    report: Report,
    versionName?: string,
  ): Promise<DryRun> {
    let firstRequest: ModelRequest | undefined;
    const rehearsed: DryRun["cases"][number][] = [];
    for (const one of cases) {
      throwIfAborted(this.#options.signal);
      const resolved = await resolveDraft(withValues(draft, one), this.#options.signal);
      const rendering = attempt(report, () => renderCase(resolved, one, versionName));
      if (rendering) this.#foresee(draft, rendering.request);
      firstRequest ??= rendering?.request;
      rehearsed.push(
        rendering && { key: hashRequest(rendering.request), trimmed: rendering.trimmed },
      );
    }
    return { firstRequest, cases: rehearsed };
  }

  /** The runs of each case. Once the session has stopped, some are missing. */
  async run(version: PromptVersion, cases: readonly CheckedCase[]): Promise<CaseRun[][]> {
    const { repeat: repeats, signal, beforeCall, onRun } = this.#options;
    const runs = cases.map((): CaseRun[] => []);
    function* jobs(): Generator<{ one: CheckedCase; index: number; repeat: number }> {
      for (const [index, one] of cases.entries())
        for (let repeat = 0; repeat < repeats; repeat++) yield { one, index, repeat };
    }
    await this.#runner.run(jobs(), async ({ one, index, repeat }) => {
      const run = await runCase(withValues(version.draft, one), one, {
        repeat,
        signal,
        beforeCall,
      });
      (runs[index] as CaseRun[])[repeat] = run;
      for (const { isCached } of run.calls) this.#calls[isCached ? "cached" : "made"]++;
      onRun?.(run, version);
      this.#hasReply ||= run.outcome !== "failed";
      return {
        calledModel: run.calls.some(({ isCached }) => !isCached),
        failure: this.#mayBeOutage(run) ? run.error?.message : undefined,
      };
    });
    return runs;
  }

  /** A refused request is a result, such as a long case's, unless the server refuses them all. */
  #mayBeOutage({ outcome, score }: CaseRun): boolean {
    if (outcome !== "failed") return false;
    return score === null || !(this.#hasReply || this.#options.isComparison);
  }

  #foresee({ settings }: Draft, request: ModelRequest): void {
    const cache = lookupOf(settings.model);
    for (let repeat = 0; repeat < this.#options.repeat; repeat++) {
      const key = cache?.keyOf(request, repeat);
      if (key === undefined) this.forecast.toAsk++;
      else if (this.#keysToAsk.has(key)) this.forecast.repeated++;
      else if (cache?.has(request, repeat)) this.forecast.cached++;
      else {
        this.#keysToAsk.add(key);
        this.forecast.toAsk++;
      }
    }
  }
}
