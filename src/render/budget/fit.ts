// Trims a plan to its token budget. Every part that `trim` names is first cut to its minimum, and
// then given back as much room as is left. Parts count their items one by one, so each selection is
// checked by counting the whole request.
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

/** A plan, with the tokens of its whole request. */
interface Counted {
  readonly plan: Plan;
  readonly tokens: number;
}

/** A selection for one part, and the plan that results from it. */
interface Attempt extends Counted {
  readonly selection: Selection;
}

type Count = (plan: Plan) => Counted;

/**
 * Once a part has lost items, the parts that are trimmed before it only get leftover room of at
 * least this many tokens.
 */
const MIN_LEFTOVER_TOKENS = 200;

/** Returns the plan within its budget and what was taken out, or throws an `over-budget` error. */
export function fit(
  whole: Plan,
  extras: ToolsAndSchema,
  budget: TokenBudget,
  resolver: Resolver,
): Fitted {
  const { counter, trims } = budget;
  const target = budget.limit - budget.headroom;
  if (requestTokens(messagesOf(whole), extras, counter, target) <= target)
    return { plan: whole, trimmed: [] };

  const count: Count = (plan) => ({
    plan,
    tokens: requestTokens(messagesOf(plan), extras, counter),
  });
  const countMinimum = (parts: readonly Trimmable[]): Counted =>
    count(parts.reduce((plan, part) => part.select(NO_ROOM).apply(plan), whole));

  let partsByTrim = trims.map((trim) => findTrimmables(trim, whole, { resolver, counter }));
  let minimum = countMinimum(partsByTrim.flat());
  if (minimum.tokens > budget.limit) {
    partsByTrim = partsByTrim.map((parts) => parts.map((part) => part.keepingShortest?.() ?? part));
    minimum = countMinimum(partsByTrim.flat());
  }
  if (minimum.tokens > budget.limit)
    throw overBudgetError(minimum.plan, minimum.tokens, extras, budget);

  const { plan, selections } = shareRoom(partsByTrim.flat(), minimum, target, count);
  const trimmed = trims.map(({ path }, index): Trimmed => {
    const made = (partsByTrim[index] ?? []).flatMap((part) => selections.get(part) ?? []);
    const kept = keptPositions(made);
    return {
      path,
      dropped: made.reduce((sum, { dropped }) => sum + dropped, 0),
      cut: made.some(({ cut }) => cut),
      ...(kept && { kept }),
    };
  });
  return { plan, trimmed: trimmed.filter(({ dropped, cut }) => dropped > 0 || cut) };
}

/**
 * The positions that the lists at one path kept. Where both scopes have a list there, the agent's
 * is sent first, so the execution's positions follow it. `made` is in trimming order.
 */
function keptPositions(made: readonly Selection[]): number[] | undefined {
  let positions: number[] | undefined;
  let offset = 0;
  for (const { kept, dropped } of made.toReversed()) {
    if (!kept) continue;
    positions = [...(positions ?? []), ...kept.map((position) => offset + position)];
    offset += kept.length + dropped;
  }
  return positions;
}

/** Hands out the room above the minimum. The part that is trimmed last is served first. */
function shareRoom(
  parts: readonly Trimmable[],
  minimum: Counted,
  limit: number,
  count: Count,
): { plan: Plan; selections: Map<Trimmable, Selection> } {
  const allRoom = limit - minimum.tokens;
  const selections = new Map<Trimmable, Selection>();
  let current = minimum;
  let neededRoom = 0;
  for (const part of parts.toReversed()) {
    const hasRoom = limit - current.tokens >= neededRoom;
    const attempt = hasRoom
      ? selectMost(part, current, limit, count)
      : selectMinimum(part, current);
    selections.set(part, attempt.selection);
    current = attempt;
    if (attempt.selection.reservesRoom) neededRoom = Infinity;
    // An item that could never have fitted is no reason to keep room from the other parts.
    if (neededRoom === 0 && attempt.selection.wouldUse(allRoom)) neededRoom = MIN_LEFTOVER_TOKENS;
  }
  return { plan: current.plan, selections };
}

function selectMinimum(part: Trimmable, base: Counted): Attempt {
  return { ...base, selection: part.select(NO_ROOM) };
}

/** Selects the most of a part that fits. `base` has the part at its minimum, and fits. */
function selectMost(part: Trimmable, base: Counted, limit: number, count: Count): Attempt {
  const tryRoom = (room: number): Attempt => {
    const selection = part.select(room);
    return { ...count(selection.apply(base.plan)), selection };
  };
  let attempt = tryRoom(limit - base.tokens);

  // Items counted one by one may add up to more than they have together, which leaves more room.
  const { tokens, dropped, cut } = attempt.selection;
  const overcount = base.tokens + tokens - attempt.tokens;
  if (attempt.tokens <= limit && overcount > 0 && (dropped > 0 || cut)) {
    const fuller = tryRoom(limit - base.tokens + overcount);
    if (fuller.tokens <= limit) return fuller;
  }
  // They may also add up to less, as when the first item brings a heading with it. The steps
  // double, so this soon ends, at worst with the minimum.
  for (let step = 1; attempt.tokens > limit; step *= 2) {
    const room = attempt.selection.tokens - Math.max(attempt.tokens - limit, step);
    attempt = room > 0 ? tryRoom(room) : selectMinimum(part, base);
  }
  return attempt;
}
