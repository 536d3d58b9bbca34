// Trims a plan to its budget. Parts are chosen by their items' tokens, and each choice is checked
// by counting the request.
import type { Trimmed } from "../../core/model.js";
import { messagesOf } from "../messages.js";
import type { Plan } from "../plan.js";
import type { Resolver } from "../resolver.js";
import { requestTokens, type ToolsAndSchema } from "./request-tokens.js";
import { overBudgetError, type TokenBudget } from "./token-budget.js";
import { findTrimmables } from "./trim-paths.js";
import { NO_ROOM, type Selection, type Trimmable } from "./trimmable.js";

export interface Fitted {
  readonly plan: Plan;
  readonly trimmed: Trimmed[];
}

interface Counted {
  readonly plan: Plan;
  readonly tokens: number;
}

type Count = (plan: Plan) => Counted;

/**
 * Less room than this, left over by a part that lost items, is not handed back to those that gave
 * way before it.
 */
const WORTH_HANDING_BACK = 200;

export function fit(
  whole: Plan,
  extras: ToolsAndSchema,
  budget: TokenBudget,
  resolver: Resolver,
): Fitted {
  const { counter, trims } = budget;
  const limit = budget.limit - budget.headroom;
  if (requestTokens(messagesOf(whole), extras, counter, limit) <= limit)
    return { plan: whole, trimmed: [] };

  const count: Count = (plan) => ({
    plan,
    tokens: requestTokens(messagesOf(plan), extras, counter),
  });
  const leastOf = (parts: readonly (readonly Trimmable[])[]): Counted =>
    count(parts.flat().reduce((plan, part) => part.select(NO_ROOM).apply(plan), whole));
  let named = trims.map((trim) => findTrimmables(trim, whole, { resolver, counter }));
  let current = leastOf(named);
  if (current.tokens > budget.limit) {
    named = named.map((parts) => parts.map((part) => part.keepingShortest?.() ?? part));
    current = leastOf(named);
  }
  if (current.tokens > budget.limit)
    throw overBudgetError(current.plan, current.tokens, extras, budget);

  // The last named gives way last, so it is the first to be given room.
  const allRoom = limit - current.tokens;
  const choices = new Map<Trimmable, Selection>();
  let isFull = false;
  for (const part of named.flat().toReversed()) {
    const getsRoom: boolean = limit - current.tokens >= (isFull ? WORTH_HANDING_BACK : 0);
    const [choice, counted]: [Selection, Counted] = getsRoom
      ? mostOf(part, current, limit, count)
      : [part.select(NO_ROOM), current];
    choices.set(part, choice);
    current = counted;
    // An item that could never have fitted is no reason for the other parts to go.
    isFull ||= choice.wouldUse(allRoom);
  }

  const trimmed = trims.map(({ path }, index): Trimmed => {
    const made = (named[index] ?? []).flatMap((part) => choices.get(part) ?? []);
    return {
      path,
      dropped: made.reduce((sum, { dropped }) => sum + dropped, 0),
      cut: made.some(({ cut }) => cut),
    };
  });
  return { plan: current.plan, trimmed: trimmed.filter(({ dropped, cut }) => dropped > 0 || cut) };
}

/** The most of a part that fits beside the rest. `base` has the part at its least, and fits. */
function mostOf(part: Trimmable, base: Counted, limit: number, count: Count): [Selection, Counted] {
  const tried = (room: number): [Selection, Counted] => {
    const choice = part.select(room);
    return [choice, count(choice.apply(base.plan))];
  };
  let [choice, counted] = tried(limit - base.tokens);

  // Items counted one by one may come to more than they do together, and then there is room for
  // another.
  const overcount = base.tokens + choice.tokens - counted.tokens;
  if (counted.tokens <= limit && overcount > 0 && (choice.dropped > 0 || choice.cut)) {
    const [fuller, fullerCounted] = tried(limit - base.tokens + overcount);
    if (fullerCounted.tokens <= limit) return [fuller, fullerCounted];
  }
  // Or to less, as where the first item brings a title. The steps grow, so this soon ends, at worst
  // with the least.
  for (let step = 1; counted.tokens > limit; step *= 2) {
    const room = choice.tokens - Math.max(counted.tokens - limit, step);
    [choice, counted] = room > 0 ? tried(room) : [part.select(NO_ROOM), base];
  }
  return [choice, counted];
}
