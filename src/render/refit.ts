// Trims a run's first request again, to make room for what its tool rounds have added.
import { PromptError } from "../core/errors.js";
import type { Message } from "../core/messages.js";
import { type Fitted, fit } from "./budget/fit.js";
import { requestTokens } from "./budget/request-tokens.js";
import { messagesOf } from "./messages.js";
import { contractOf } from "./output.js";
import { quotableTexts } from "./quotable.js";
import type { Rendering } from "./request.js";

/**
 * The rendering, trimmed so that the run's next `messages` fit once they start with it. Returns
 * `undefined` if the budget does not allow enough to be trimmed.
 */
export function refit(rendering: Rendering, messages: readonly Message[]): Rendering | undefined {
  const fitted = fitBeside(rendering, messages);
  if (!fitted) return undefined;
  const { request, resolver } = rendering;
  const { plan } = fitted;
  return {
    ...rendering,
    ...fitted,
    request: { ...request, messages: messagesOf(plan) },
    contract: contractOf(resolver, plan.output, () => quotableTexts(resolver, plan.sections)),
  };
}

function fitBeside(rendering: Rendering, messages: readonly Message[]): Fitted | undefined {
  const { request, plan, whole, budget, resolver } = rendering;
  if (!budget) return undefined;
  const count = (some: readonly Message[]): number => requestTokens(some, request, budget.counter);
  const added = count(messages) - count(messagesOf(plan));
  try {
    return fit(whole, request, { ...budget, limit: budget.limit - added }, resolver);
  } catch (error) {
    if (error instanceof PromptError && error.code === "over-budget") return undefined;
    throw error;
  }
}
