// Chooses from a ranked list. An item that does not fit is passed by, so that smaller ones after it
// stay.
import type { Trim } from "../../slots/definitions/budget.js";
import type { Plan } from "../plan.js";
import type { Selection, Trimmable } from "./trimmable.js";

export interface RankedList<Item> {
  readonly items: readonly Item[];
  /** An item's tokens, or any number past `room` where it has more. */
  costOf(item: Item, room: number): number;
  /** Where `trim` lets items be cut. */
  readonly cutter?: {
    shortest(item: Item): Item;
    longest(item: Item, room: number): Item | undefined;
    /** An item's bytes, which are known without the tokenizer. */
    sizeOf(item: Item): number;
  };
  withItems(plan: Plan, kept: readonly Item[]): Plan;
}

export function trimmableRanking<Item>(
  list: RankedList<Item>,
  { keep }: Pick<Trim, "keep">,
): Trimmable {
  const ranks = [...list.items.keys()];
  const part = partKeeping(list, ranks.slice(0, keep));
  if (keep === 0 || keep >= ranks.length) return part;
  const tighter = (): Trimmable => {
    const costs = list.items.map((item) =>
      list.costOf(list.cutter?.shortest(item) ?? item, Infinity),
    );
    const byCost = ranks.toSorted((a, b) => (costs[a] ?? 0) - (costs[b] ?? 0));
    return partKeeping(list, byCost.slice(0, keep));
  };
  return { ...part, keepingShortest: tighter };
}

function partKeeping<Item>(list: RankedList<Item>, requiredRanks: readonly number[]): Trimmable {
  const { items, costOf, cutter } = list;
  const required = new Set(requiredRanks);
  const leastForms = items.map((item, rank) =>
    required.has(rank) ? (cutter?.shortest(item) ?? item) : undefined,
  );

  /** The item whole, else cut, else in its least form, which may be none. */
  function formWithin(item: Item, least: Item | undefined, room: number): Item | undefined {
    if (room <= 0 || item === least) return least;
    const available = room + (least === undefined ? 0 : costOf(least, Infinity));
    return costOf(item, available) <= available
      ? item
      : (cutter?.longest(item, available) ?? least);
  }

  /**
   * Makes a test for a room that never grows. Where items may be cut, one that is no smaller than
   * an earlier miss is not counted, so that a long list costs few calls of the tokenizer.
   */
  function fitTest(): (item: Item, room: number) => boolean {
    let smallestMiss = Infinity;
    return (item, room) => {
      const size = cutter?.sizeOf(item);
      if (size !== undefined && size >= smallestMiss) return false;
      const fits = costOf(item, room) <= room;
      if (!fits) smallestMiss = size ?? Infinity;
      return fits;
    };
  }

  function within(room: number): Selection {
    const fits = fitTest();
    const kept: Item[] = [];
    const lost: Item[] = [];
    let tokens = 0;
    let cut = false;
    for (const [rank, item] of items.entries()) {
      const least = leastForms[rank];
      // A cut item has taken the room; a scrap of the next would help nobody.
      const left: number = cut ? 0 : room - tokens;
      const isHopeless =
        cutter && left > 0 && least === undefined && !fits(cutter.shortest(item), left);
      const form = isHopeless ? undefined : formWithin(item, least, left);
      if (form === undefined) {
        lost.push(item);
        continue;
      }
      kept.push(form);
      cut ||= form !== item;
      if (form !== least)
        tokens += costOf(form, Infinity) - (least === undefined ? 0 : costOf(least, Infinity));
    }
    return {
      dropped: lost.length,
      cut,
      tokens,
      apply: (plan) => list.withItems(plan, kept),
      wouldUse(more) {
        const fitsMore = fitTest();
        return cut || lost.some((item) => fitsMore(item, more));
      },
    };
  }

  return { select: within };
}
