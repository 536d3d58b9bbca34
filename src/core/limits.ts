// The sizes past which slotwise refuses, and the error that says so.
import { PromptError } from "./errors.js";
import { withoutUndefined } from "./json.js";
import { checkCount, checkOptions } from "./options.js";
import type { Origin } from "./source.js";

/** Sizes past which slotwise refuses with `limit-exceeded`. */
export interface Limits {
  /** One prompt file or included file. */
  readonly promptFileBytes: number;
  /** One load, with its aliases and includes written out. */
  readonly expandedBytes: number;
  /** Maps and lists inside each other, in values, files and replies. */
  readonly nesting: number;
  /** Files that extend or include each other. */
  readonly includeDepth: number;
  readonly replyBytes: number;
  readonly attachmentBytes: number;
  /** Rounds of tool calls in one run. */
  readonly toolRounds: number;
}

const MB = 1024 * 1024;

export const DEFAULT_LIMITS: Limits = Object.freeze({
  promptFileBytes: 4 * MB,
  expandedBytes: 16 * MB,
  nesting: 100,
  includeDepth: 32,
  replyBytes: 16 * MB,
  attachmentBytes: 32 * MB,
  toolRounds: 16,
});

export function resolveLimits(overrides?: Partial<Limits>): Limits {
  if (overrides === undefined) return DEFAULT_LIMITS;
  checkOptions(overrides, Object.keys(DEFAULT_LIMITS), "limits");
  const limits = { ...DEFAULT_LIMITS, ...withoutUndefined(overrides) };
  for (const [name, value] of Object.entries(limits)) checkCount(value, `limits.${name}`);
  return limits;
}

export function limitError(
  name: keyof Limits,
  limits: Limits,
  subject: string,
  origin?: Origin,
): PromptError {
  return new PromptError({
    code: "limit-exceeded",
    problem: `${subject} is past the ${name} limit of ${limits[name]}.`,
    fix: `Reduce it, or raise the limit with createAgent({ limits: { ${name} } }).`,
    origin,
  });
}

export function utf8Length(text: string): number {
  return new TextEncoder().encode(text).length;
}

export function exceedsBytes(text: string, limit: number): boolean {
  return text.length > limit || (text.length * 3 > limit && utf8Length(text) > limit);
}
