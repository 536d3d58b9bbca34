// Trims a plan to its budget. Parts are chosen by their items' tokens, and each choice is checked by counting the request.
import type { Trimmed } from "../../core/model.js";
import { messagesOf } from "../messages.js";
import type { Plan } from "../plan.js";
import type { Resolver } from "../resolver.js";
import { type Allowance, overBudgetError } from "./allowance.js";
import { partsNamed } from "./named-parts.js";
import { type Choice, LEAST, type Part } from "./part.js";
import { type Extras, requestTokens } from "./request-tokens.js";

export interface Fitted {
  readonly plan: Plan;
  readonly trimmed: Trimmed[];
}

interface Counted {
  readonly plan: Plan;
  readonly tokens: number;
}

type Count = (plan: Plan) => Counted;

/** Less room than this, left over by a part that lost items, is not handed back to those that gave way before it. */
const WORTH_HANDING_BACK = 200;

export function fit(whole: Plan, extras: Extras, allowance: Allowance, resolver: Resolver): Fitted {
  const { counter, trims } = allowance;
  const limit = allowance.limit - allowance.headroom;
  if (requestTokens(messagesOf(whole), extras, counter, limit) <= limit)
    return { plan: whole, trimmed: [] };

  const trimmable: Plan = { ...whole, opening: undefined };
  const count: Count = (plan) => ({
    plan,
    tokens: requestTokens(messagesOf(plan), extras, counter),
  });
  const leastOf = (parts: readonly (readonly Part[])[]): Counted =>
    count(parts.flat().reduce((plan, part) => part.within(LEAST).apply(plan), trimmable));
  let named = trims.map((trim) => partsNamed(trim, whole, { resolver, counter }));
  let current = leastOf(named);
  if (current.tokens > allowance.limit) {
    named = named.map((parts) => parts.map((part) => part.tighter?.() ?? part));
    current = leastOf(named);
  }
  if (current.tokens > allowance.limit)
    throw overBudgetError(current.plan, current.tokens, extras, allowance);

  // The last named gives way last, so it is the first to be given room.
  const allRoom = limit - current.tokens;
  const choices = new Map<Part, Choice>();
  let isFull = false;
  for (const part of named.flat().toReversed()) {
    const getsRoom: boolean = limit - current.tokens >= (isFull ? WORTH_HANDING_BACK : 0);
    const [choice, counted]: [Choice, Counted] = getsRoom
      ? mostOf(part, current, limit, count)
      : [part.within(LEAST), current];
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
function mostOf(part: Part, base: Counted, limit: number, count: Count): [Choice, Counted] {
  const tried = (room: number): [Choice, Counted] => {
    const choice = part.within(room);
    return [choice, count(choice.apply(base.plan))];
  };
  let [choice, counted] = tried(limit - base.tokens);

  // Items counted one by one may come to more than they do together, and then there is room for another.
  const overcount = base.tokens + choice.tokens - counted.tokens;
  if (counted.tokens <= limit && overcount > 0 && (choice.dropped > 0 || choice.cut)) {
    const [fuller, fullerCounted] = tried(limit - base.tokens + overcount);
    if (fullerCounted.tokens <= limit) return [fuller, fullerCounted];
  }
  // Or to less, as where the first item brings a title. The steps grow, so this soon ends, at worst with the least.
  for (let step = 1; counted.tokens > limit; step *= 2) {
    const room = choice.tokens - Math.max(counted.tokens - limit, step);
    [choice, counted] = room > 0 ? tried(room) : [part.within(LEAST), base];
  }
  return [choice, counted];
}
