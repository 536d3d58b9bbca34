// Writes costs. They have no symbol, since the currency is whichever the config's prices are in.
import { pluralize } from "../../project/printable.js";
import type { CostEstimate } from "../models/cost.js";

/** Two decimals, or two significant digits of a cost that they would round away: `0.00042`. */
export function formatCost(cost: number): string {
  const digits =
    cost > 0 && cost < 0.1
      ? { minimumSignificantDigits: 2, maximumSignificantDigits: 2 }
      : { minimumFractionDigits: 2, maximumFractionDigits: 2 };
  return cost.toLocaleString("en-US", digits);
}

/** A report that an earlier release stored has no costs at all. */
export const formatKnownCost = (cost: number | null | undefined): string =>
  cost == null ? "unknown" : formatCost(cost);

/** What a command says before it calls a model. Without any price, it has nothing to say. */
export function estimateSentence(estimate: CostEstimate, bound = "about"): string | undefined {
  const { input, output, replyTokens, priced, unpriced } = estimate;
  if (priced === 0) return undefined;
  const replies = `${formatCost(output)} for replies of ${replyTokens} tokens each`;
  const parts = `${formatCost(input)} for ${pluralize(priced, "request")}, and ${replies}`;
  const sentence = `Expect a cost of ${bound} ${formatCost(input + output)}: ${parts}.`;
  if (unpriced === 0) return sentence;
  return `${sentence} This leaves out ${pluralize(unpriced, "request")} without a price.`;
}
