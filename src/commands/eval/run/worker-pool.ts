// The one runner of many rows, for batches, evaluations and tuning.

/** After this many failures in succession, the rest would fail too. */
export const MAX_CONSECUTIVE_FAILURES = 25;

/** What the runner needs to know of a finished row. */
export interface RowOutcome {
  /** Whether a request went to the model, and not only to a cache. */
  readonly calledModel: boolean;
  /** The message of a failure that is not the row's own fault. */
  readonly failure?: string;
}

export interface WorkerPoolOptions {
  readonly concurrency: number;
  /** Local servers share a prompt's prefix only once one request has finished, so the first may go alone. */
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

  /** Workers draw from the one iterator, so only the rows in flight are in memory. A skipped row gives nothing. */
  async run<Row>(
    rows: Iterator<Row> | AsyncIterator<Row>,
    runRow: (row: Row) => Promise<RowOutcome | undefined>,
  ): Promise<void> {
    const errors: unknown[] = [];
    const work = async (isAlone: boolean): Promise<void> => {
      try {
        while (this.stoppedBy === undefined && errors.length === 0) {
          const next = await rows.next();
          if (next.done) return;
          const end = await runRow(next.value);
          if (end) this.#count(end);
          if (isAlone && end?.calledModel) return;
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
