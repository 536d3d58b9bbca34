// Waits out a server's `Retry-After`, so that one rate-limit window costs no rows.
import { sleep } from "../../../core/deadline.js";
import { PromptError } from "../../../core/errors.js";
import type { Model } from "../../../core/model.js";
import { LONGEST_PAUSE_MS } from "../../models/pacing.js";
import { modelProperties } from "../cache/cached-model.js";

/** Rows run side by side, so one may find the next window used up by the others. */
const MAX_RETRIES = 3;

/** A model that sends a request again after the wait that its error asks for. */
export function withRateLimitRetry(model: Model): Model {
  return {
    ...modelProperties(model),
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
          const isShortWait = waitMs !== undefined && waitMs <= LONGEST_PAUSE_MS;
          if (hasBegun || !isShortWait || waits === MAX_RETRIES) throw error;
          await sleep(waitMs, signal);
        }
      }
    },
  };
}
