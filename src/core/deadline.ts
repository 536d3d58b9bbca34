// Timeouts and sleeping, both of which end early when a signal aborts.
import { abortable, linkedController } from "./abort.js";

/** `setTimeout` fires at once when it is given a longer delay. */
export const LONGEST_TIMER_MS = 2 ** 31 - 1;

/** Has a signal that aborts when the time is up, when `outer` aborts, or when `end()` is called. */
export class Deadline {
  readonly signal: AbortSignal;
  /** Whether the signal aborted because the time was up. */
  hasPassed = false;
  readonly end: () => void;

  constructor(milliseconds: number, outer?: AbortSignal) {
    const { controller, release } = linkedController(outer);
    const expire = (): void => {
      this.hasPassed = !controller.signal.aborted;
      controller.abort();
    };
    const timer = setTimeout(expire, Math.min(milliseconds, LONGEST_TIMER_MS));
    this.signal = controller.signal;
    this.end = () => {
      clearTimeout(timer);
      release();
      controller.abort();
    };
  }
}

/** What `withDeadline` throws. Its message can follow a lead such as "The store failed:". */
export class DeadlineError extends Error {}

/** Runs `work`, and rejects when the time is up, even if `work` ignores its signal. */
export async function withDeadline<T>(
  milliseconds: number,
  outer: AbortSignal | undefined,
  work: (signal: AbortSignal) => Promise<T>,
): Promise<T> {
  const deadline = new Deadline(milliseconds, outer);
  try {
    return await abortable(work(deadline.signal), deadline.signal);
  } catch (error) {
    throw deadline.hasPassed
      ? new DeadlineError(`it did not answer within ${milliseconds} ms`)
      : error;
  } finally {
    deadline.end();
  }
}

export async function sleep(milliseconds: number, signal: AbortSignal): Promise<void> {
  const deadline = new Deadline(milliseconds, signal);
  if (!deadline.signal.aborted)
    await new Promise((resolve) => deadline.signal.addEventListener("abort", resolve));
  deadline.end();
  signal.throwIfAborted();
}
