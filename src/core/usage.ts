// What requests cost, the failed ones included.
import type { ResponseDetails, Usage } from "./model.js";

const OPTIONAL_COUNTS = ["cachedTokens", "cacheWriteTokens", "reasoningTokens"] as const;

/** A count that no request gave stays absent, which is not the same as none. */
export function totalUsage(usages: readonly (Usage | undefined)[]): Usage {
  const total: { -readonly [Name in keyof Usage]: Usage[Name] } = {
    inputTokens: 0,
    outputTokens: 0,
  };
  for (const usage of usages) {
    if (!usage) continue;
    total.inputTokens += usage.inputTokens ?? 0;
    total.outputTokens += usage.outputTokens ?? 0;
    for (const name of OPTIONAL_COUNTS)
      if (usage[name] !== undefined) total[name] = (total[name] ?? 0) + usage[name];
  }
  return total;
}

const reported = new WeakMap<Error, ResponseDetails>();

/** Notes what a provider had said of its reply by the time it failed, for the run's record. */
export function withResponse<Failure extends Error>(
  error: Failure,
  details: ResponseDetails,
): Failure {
  reported.set(error, details);
  return error;
}

export const responseOf = (error: Error): ResponseDetails => reported.get(error) ?? {};
