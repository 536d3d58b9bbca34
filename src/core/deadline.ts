// The one place where time runs out.
import { abortable, linkedController } from "./abort.js";

/** A longer timer would fire at once. */
export const LONGEST_TIMER_MS = 2 ** 31 - 1;

/** A signal that aborts with another, when its time is up, or when the work has ended. */
export class Deadline {
  readonly signal: AbortSignal;
  /** Whether it was the time, and not the other signal, that aborted. */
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

/** What `withDeadline` throws. Its message goes on from a sentence about whoever was asked. */
export class TimeUp extends Error {}

/** Fails once the time is up, whether or not the work heeds its signal. */
export async function withDeadline<T>(
  milliseconds: number,
  outer: AbortSignal | undefined,
  work: (signal: AbortSignal) => Promise<T>,
): Promise<T> {
  const deadline = new Deadline(milliseconds, outer);
  try {
    return await abortable(work(deadline.signal), deadline.signal);
  } catch (error) {
    throw deadline.hasPassed ? new TimeUp(`it did not answer within ${milliseconds} ms`) : error;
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
