import { abortable, linkedController } from "../core/abort.js";

/** Fails once the time is up, whether or not the work heeds its signal. */
export async function withDeadline<T>(
  milliseconds: number,
  outer: AbortSignal | undefined,
  work: (signal: AbortSignal) => Promise<T>,
): Promise<T> {
  const { controller, release } = linkedController(outer);
  const timer = setTimeout(() => controller.abort(), Math.min(milliseconds, 2 ** 31 - 1));
  try {
    return await abortable(work(controller.signal), controller.signal);
  } catch (error) {
    throw controller.signal.aborted && !outer?.aborted
      ? new Error(`it did not answer within ${milliseconds} ms`)
      : error;
  } finally {
    clearTimeout(timer);
    release();
  }
}
