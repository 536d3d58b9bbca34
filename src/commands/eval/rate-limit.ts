// Waits out a server's `Retry-After`, so that one rate-limit window costs no rows.
import { sleep } from "../../core/deadline.js";
import { PromptError } from "../../core/errors.js";
import type { Model } from "../../core/model.js";
import { traitsOf } from "./cache.js";

const LONGEST_WAIT_MS = 60_000;
/** Rows run side by side, so one may find the next window used up by the others. */
const MOST_WAITS = 3;

/** A model that sends a request again after the wait that its error asks for. */
export function waitingOutRateLimits(model: Model): Model {
  return {
    ...traitsOf(model),
    async *stream(request, options) {
      const signal = options.signal ?? new AbortController().signal;
      for (let waits = 0; ; waits++) {
        let hasBegun = false;
        try {
          for await (const event of model.stream(request, options)) {
            hasBegun = true;
            yield event;
          }
          return;
        } catch (error) {
          const waitMs = error instanceof PromptError ? error.retryAfterMs : undefined;
          if (hasBegun || waitMs === undefined || waitMs > LONGEST_WAIT_MS || waits === MOST_WAITS)
            throw error;
          await sleep(waitMs, signal);
        }
      }
    },
  };
}
