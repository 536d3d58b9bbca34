// Adds up the tokens of several requests.
import type { Usage } from "./model.js";

const OPTIONAL_COUNTS = ["cachedTokens", "cacheWriteTokens", "reasoningTokens"] as const;

/** An optional count that no request reported stays absent, because unknown is not zero. */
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
