// Reads how many tokens a request may have, and makes the errors for a request that has more.
import { PromptError } from "../../core/errors.js";
import type { ModelOptions, ModelRequest } from "../../core/model.js";
import type { Origin } from "../../core/source.js";
import {
  BUDGET_SLOT,
  counterIn,
  readContextTokens,
  readHeadroom,
  readTrims,
  type Trim,
} from "../../slots/definitions/budget.js";
import { piecesOf } from "../messages.js";
import type { Plan } from "../plan.js";
import type { Resolver } from "../resolver.js";
import {
  messageTokens,
  requestTokens,
  schemaTokens,
  type ToolsAndSchema,
  toolTokens,
} from "./request-tokens.js";
import { TokenCounter } from "./token-counter.js";
import { checkTrims, hintFor } from "./trim-paths.js";

export interface TokenBudget {
  readonly contextTokens: number;
  /** The context minus the tokens reserved for the reply. */
  readonly limit: number;
  /** How far below the limit a run's first request is trimmed, if trimming can get that far. */
  readonly headroom: number;
  readonly trims: readonly Trim[];
  readonly counter: TokenCounter;
  readonly origin?: Origin;
}

/** The options that limit a reply's length: slotwise's own name, and those of providers. */
const REPLY_LIMITS = ["maxTokens", "max_tokens", "max_completion_tokens", "maxOutputTokens"];

/** Returns `undefined` without a budget, and while a placeholder in it is unfilled. */
export function readTokenBudget(
  resolver: Resolver,
  options: ModelOptions,
): TokenBudget | undefined {
  const supplied = resolver.slot(BUDGET_SLOT);
  const slot = supplied && resolver.fillReferences(supplied, BUDGET_SLOT, "leave");
  if (!slot || (slot.dynamic && resolver.unfilled.length > 0)) return undefined;
  const contextTokens = readContextTokens(slot);
  const trims = readTrims(slot);
  checkTrims(trims, resolver.layers);
  const forReply = Math.max(0, ...REPLY_LIMITS.map((name) => Number(options[name]) || 0));
  const counter = new TokenCounter(counterIn(slot));
  return {
    contextTokens,
    limit: contextTokens - forReply,
    headroom: readHeadroom(slot),
    trims,
    counter,
    origin: slot.origin,
  };
}

function describeExcess(tokens: number, { contextTokens, limit, counter }: TokenBudget): string {
  const count = `${counter.isEstimate ? "an estimated " : ""}${Math.ceil(tokens)} tokens`;
  const forReply = contextTokens - limit;
  const reason = forReply > 0 ? ` (${contextTokens}, less ${forReply} for the reply)` : "";
  return `${count}, and the budget is ${limit}${reason}`;
}

/** The tokens of each slot, the largest first. */
function tokensBySlot(
  plan: Plan,
  extras: ToolsAndSchema,
  counter: TokenCounter,
): [slot: string, tokens: number][] {
  const bySlot = new Map<string, number>();
  const add = (slot: string, tokens: number): void => {
    if (tokens > 0) bySlot.set(slot, (bySlot.get(slot) ?? 0) + Math.ceil(tokens));
  };
  for (const piece of piecesOf(plan)) {
    if ("sections" in piece)
      for (const { slot, body } of piece.sections) add(slot, counter.count(body.text));
    else add(piece.slot, messageTokens(piece.message, counter));
  }
  if (plan.attachments.length > 0)
    add("attachment", messageTokens({ role: "user", content: plan.attachments }, counter));
  add("tools", toolTokens(extras, counter));
  add("output", schemaTokens(extras, counter));
  return [...bySlot].sort(([, a], [, b]) => b - a);
}

/** The error for a plan that is still too long after everything in `trim` was taken out. */
export function overBudgetError(
  least: Plan,
  tokens: number,
  extras: ToolsAndSchema,
  budget: TokenBudget,
): PromptError {
  const { trims, counter, origin } = budget;
  const slots = tokensBySlot(least, extras, counter);
  const listed = slots.map(([slot, count]) => `${slot} ${count}`).join(", ");
  const hints = trims.flatMap((trim) => hintFor(trim, least) ?? []);
  const request =
    trims.length > 0 ? "With all that trim allows taken out, the request" : "The request";
  return new PromptError({
    code: "over-budget",
    problem: `${request} has ${describeExcess(tokens, budget)}. By section: ${listed}.`,
    fix: [...hints, "Shorten the largest, name it in trim, or raise the budget."].join(" "),
    issues: slots.map(([path, count]) => ({ path, message: `has ${count} tokens` })),
    origin,
  });
}

/**
 * The error for a later request of a run, if corrections or tool rounds took it over the budget.
 */
export function findOverBudgetError(
  { budget }: { readonly budget?: TokenBudget },
  request: Pick<ModelRequest, "messages" | "tools" | "responseFormat">,
): PromptError | undefined {
  if (!budget) return undefined;
  const { counter, limit, origin } = budget;
  const tokens = requestTokens(request.messages, request, counter);
  if (tokens <= limit) return undefined;
  return new PromptError({
    code: "over-budget",
    problem: `With what the run has added, its next request has ${describeExcess(tokens, budget)}.`,
    fix: "Give the budget headroomTokens for corrections and tool results, or raise it. The request was not sent.",
    origin,
  });
}
