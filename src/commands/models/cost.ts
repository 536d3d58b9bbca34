// What requests cost, and what they are expected to cost. An unknown cost is `null`, never zero.
import type { ModelRequest, Usage } from "../../core/model.js";
import type { Price } from "../../project/config/config.js";
import { requestTokens } from "../../render/budget/request-tokens.js";
import { TokenCounter } from "../../render/budget/token-counter.js";

const TOKENS_PER_PRICE = 1_000_000;

/** A reply's length cannot be known in advance, so an estimate assumes this one, and says so. */
const ASSUMED_REPLY_TOKENS = 100;

/** The cost of one reply. No request has zero tokens, so such a count means that none was given. */
export function costOf(usage: Usage | undefined, price: Price | undefined): number | null {
  if (!price || !usage || usage.inputTokens === 0) return null;
  const { inputTokens, outputTokens, cachedTokens = 0 } = usage;
  const input = Math.max(0, inputTokens - cachedTokens) * price.input;
  const cached = cachedTokens * (price.cached ?? price.input);
  return (input + cached + outputTokens * price.output) / TOKENS_PER_PRICE;
}

/** The sum, which is unknown if any part is. */
export function totalCost(costs: Iterable<number | null>): number | null {
  let total = 0;
  for (const cost of costs) {
    if (cost === null) return null;
    total += cost;
  }
  return total;
}

/** What some requests are expected to cost. Corrections and rounds of tool calls are extra. */
export interface CostEstimate {
  readonly input: number;
  readonly output: number;
  /** The length of a reply that `output` assumes. */
  readonly replyTokens: number;
  /** The number of requests that the two costs cover. */
  readonly priced: number;
  /** The number of requests to models without a price. */
  readonly unpriced: number;
}

export const NO_REQUESTS: CostEstimate = {
  input: 0,
  output: 0,
  replyTokens: ASSUMED_REPLY_TOKENS,
  priced: 0,
  unpriced: 0,
};

/** The estimated tokens of a request. */
export const inputTokensOf = (request: ModelRequest): number =>
  requestTokens(request.messages, request, new TokenCounter(undefined));

/** The estimate for `count` requests. Their tokens are only counted where there is a price. */
export function estimateCost(
  price: Price | undefined,
  tokensOfOne: () => number,
  count = 1,
): CostEstimate {
  if (!price) return { ...NO_REQUESTS, unpriced: count };
  return {
    ...NO_REQUESTS,
    input: (count * tokensOfOne() * price.input) / TOKENS_PER_PRICE,
    output: (count * ASSUMED_REPLY_TOKENS * price.output) / TOKENS_PER_PRICE,
    priced: count,
  };
}

export function addEstimates(a: CostEstimate, b: CostEstimate): CostEstimate {
  return {
    ...a,
    input: a.input + b.input,
    output: a.output + b.output,
    priced: a.priced + b.priced,
    unpriced: a.unpriced + b.unpriced,
  };
}
