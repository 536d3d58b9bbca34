// Trims a list whose items are ranked best first. An item that does not fit is skipped, so that
// smaller ones after it can stay.
import type { Trim } from "../../slots/definitions/budget.js";
import type { Plan } from "../plan.js";
import type { Selection, Trimmable } from "./trimmable.js";

export interface RankedList<Item> {
  readonly items: readonly Item[];
  /** An item's tokens. Counting may stop early, with any number above `room`. */
  costOf(item: Item, room: number): number;
  /** Present if `trim` lets items be cut short. */
  readonly cutter?: {
    shortest(item: Item): Item;
    longest(item: Item, room: number): Item | undefined;
    /** An item's bytes, which are known without the tokenizer. */
    sizeOf(item: Item): number;
  };
  withItems(plan: Plan, kept: readonly Item[]): Plan;
}

/** Makes a ranked list trimmable. Its first `keep` items are required. */
export function trimmableRanking<Item>(
  list: RankedList<Item>,
  { keep }: Pick<Trim, "keep">,
): Trimmable {
  const ranks = [...list.items.keys()];
  const part = partKeeping(list, ranks.slice(0, keep));
  if (keep === 0 || keep >= ranks.length) return part;
  const keepingShortest = (): Trimmable => {
    const costs = list.items.map((item) =>
      list.costOf(list.cutter?.shortest(item) ?? item, Infinity),
    );
    const byCost = ranks.toSorted((a, b) => (costs[a] ?? 0) - (costs[b] ?? 0));
    return partKeeping(list, byCost.slice(0, keep));
  };
  return { ...part, keepingShortest };
}

function partKeeping<Item>(list: RankedList<Item>, requiredRanks: readonly number[]): Trimmable {
  const { items, costOf, cutter } = list;
  const required = new Set(requiredRanks);
  const minimums = items.map((item, rank) =>
    required.has(rank) ? (cutter?.shortest(item) ?? item) : undefined,
  );

  const costOfMinimum = (minimum: Item | undefined): number =>
    minimum === undefined ? 0 : costOf(minimum, Infinity);

  /**
   * The whole item if it fits, else a cut one, else its minimum, which only required items have.
   */
  function formWithin(item: Item, minimum: Item | undefined, room: number): Item | undefined {
    if (room <= 0 || item === minimum) return minimum;
    const available = room + costOfMinimum(minimum);
    if (costOf(item, available) <= available) return item;
    return cutter?.longest(item, available) ?? minimum;
  }

  /**
   * Makes a test of whether an item fits, for a room that only shrinks. If items may be cut, one
   * that is at least as large as an earlier miss is not counted, which saves calls of the
   * tokenizer.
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

  function select(room: number): Selection {
    const fits = fitTest();
    const kept: Item[] = [];
    const keptRanks: number[] = [];
    const dropped: Item[] = [];
    let tokens = 0;
    let cut = false;
    for (const [rank, item] of items.entries()) {
      const minimum = minimums[rank];
      // A cut item has used up the room, so no scrap of the next one is added.
      const left: number = cut ? 0 : room - tokens;
      const isTooLarge =
        cutter && left > 0 && minimum === undefined && !fits(cutter.shortest(item), left);
      const form = isTooLarge ? undefined : formWithin(item, minimum, left);
      if (form === undefined) {
        dropped.push(item);
        continue;
      }
      kept.push(form);
      keptRanks.push(rank);
      cut ||= form !== item;
      if (form !== minimum) tokens += costOf(form, Infinity) - costOfMinimum(minimum);
    }
    return {
      dropped: dropped.length,
      kept: keptRanks,
      cut,
      tokens,
      apply: (plan) => list.withItems(plan, kept),
      wouldUse(more) {
        const fitsMore = fitTest();
        return cut || dropped.some((item) => fitsMore(item, more));
      },
    };
  }

  return { select };
}
