// When a failed request is sent again, and after how long.
import pRetry from "p-retry";
import { sleep } from "../../core/deadline.js";
import type { StreamOptions } from "../../core/model.js";
import type { Endpoint } from "./endpoint.js";
import { ServerFailure } from "./server-failure.js";

const FIRST_BACKOFF_MS = 500;
const LONGEST_BACKOFF_MS = 8000;
/** Rate limits are usually counted by the minute. */
const LONGEST_RETRY_AFTER_MS = 60_000;

export function withRetries<T>(
  endpoint: Endpoint,
  signal: AbortSignal,
  attempt: () => Promise<T>,
  waitToRetry: StreamOptions["waitToRetry"] = ({ delayMs }) => sleep(delayMs, signal),
): Promise<T> {
  return pRetry(attempt, {
    retries: endpoint.maxRetries,
    minTimeout: 0,
    async shouldRetry({ error, attemptNumber }) {
      if (signal.aborted || !(error instanceof ServerFailure && error.isTransient)) return false;
      const delay = delayOf(error, attemptNumber, endpoint);
      if (delay === undefined) return false;
      await waitToRetry({ status: error.failure.status, delayMs: delay, signal });
      return true;
    },
  });
}

/** `undefined` if the server asks for too long a wait: an earlier retry would be refused too. */
function delayOf(
  { failure }: ServerFailure,
  attemptNumber: number,
  endpoint: Endpoint,
): number | undefined {
  const { maxRetryDelayMs, timeoutMs } = endpoint;
  const { retryAfterMs } = failure;
  const backoff = FIRST_BACKOFF_MS * 2 ** (attemptNumber - 1) * (1 - Math.random() / 4);
  if (maxRetryDelayMs !== undefined) return Math.min(retryAfterMs ?? backoff, maxRetryDelayMs);
  if (retryAfterMs === undefined) return Math.min(backoff, LONGEST_BACKOFF_MS);
  return retryAfterMs <= LONGEST_RETRY_AFTER_MS && retryAfterMs < timeoutMs
    ? retryAfterMs
    : undefined;
}
