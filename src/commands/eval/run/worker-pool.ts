// Runs many rows concurrently for batches, evaluations and tuning, and stops in an outage.
/** After this many failures in succession, the rest would fail too. */
export const MAX_CONSECUTIVE_FAILURES = 25;

/** What the pool needs to know about a finished row. */
export interface RowOutcome {
  /** Whether a request went to the model, and not only to a cache. */
  readonly calledModel: boolean;
  /**
   * The error message, if the row failed for a reason outside it, such as a server that is down.
   */
  readonly failure?: string;
}

export interface WorkerPoolOptions {
  readonly concurrency: number;
  /**
   * Whether the first request finishes before the others start. A local server can reuse a prompt's
   * prefix only once one request has finished.
   */
  readonly sendsFirstAlone: boolean;
}

export class WorkerPool {
  /** The last failure, once there have been too many in succession. Nothing is run after that. */
  stoppedBy: string | undefined;
  readonly #options: WorkerPoolOptions;
  #failures = 0;

  constructor(options: WorkerPoolOptions) {
    this.#options = options;
  }

  /**
   * Calls `runRow` for each row. It returns `undefined` for a row that it skips. The workers share
   * one iterator, so only the rows in flight are in memory.
   */
  async run<Row>(
    rows: Iterator<Row> | AsyncIterator<Row>,
    runRow: (row: Row) => Promise<RowOutcome | undefined>,
  ): Promise<void> {
    const errors: unknown[] = [];
    const work = async (stopsAfterFirstCall: boolean): Promise<void> => {
      try {
        while (this.stoppedBy === undefined && errors.length === 0) {
          const next = await rows.next();
          if (next.done) return;
          const outcome = await runRow(next.value);
          if (outcome) this.#count(outcome);
          if (stopsAfterFirstCall && outcome?.calledModel) return;
        }
      } catch (error) {
        // The rows in flight are paid for, so they finish before this is thrown.
        errors.push(error);
      }
    };
    if (this.#options.sendsFirstAlone) await work(true);
    await Promise.all(Array.from({ length: this.#options.concurrency }, () => work(false)));
    await rows.return?.();
    if (errors.length > 0) throw errors[0];
  }

  #count({ failure }: RowOutcome): void {
    this.#failures = failure === undefined ? 0 : this.#failures + 1;
    if (this.#failures >= MAX_CONSECUTIVE_FAILURES) this.stoppedBy ??= failure;
  }
}
