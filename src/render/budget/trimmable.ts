// What a budget asks of each part of a plan that may give way.
import type { Plan } from "../plan.js";

/** How much of one part is kept. */
export interface Selection {
  /** Items or messages. */
  readonly dropped: number;
  readonly cut: boolean;
  /** About how many tokens it has beyond the part's least. */
  readonly tokens: number;
  /** The plan with this part as chosen, whatever was chosen for it before. */
  apply(plan: Plan): Plan;
  /** Whether something that it lost would have fitted in so much room. */
  wouldUse(room: number): boolean;
}

export interface Trimmable {
  /** The most that adds about `room` tokens to the part's least. Below zero, that least. */
  select(room: number): Selection;
  /**
   * The same part, keeping its shortest items rather than its first, where `keep` leaves that
   * choice.
   */
  readonly keepingShortest?: () => Trimmable;
}

export const NO_ROOM = -1;
