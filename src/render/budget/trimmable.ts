// The interface between the fit and each part of a plan that a budget may trim.
//
// A part's minimum is what `keep` says must stay. Room is always counted on top of that minimum.
import type { Plan } from "../plan.js";

/** How much of one part is kept. */
export interface Selection {
  /** How many items or messages are left out. */
  readonly dropped: number;
  /** Whether a text was cut short. */
  readonly cut: boolean;
  /** For a list, the original positions of the items that stay. */
  readonly kept?: readonly number[];
  /** About how many tokens it has beyond the part's minimum. */
  readonly tokens: number;
  /**
   * Whether the room that it leaves is for its own growth in later requests. Parts that filled that
   * room would change with every request, and so could not be cached.
   */
  readonly reservesRoom?: boolean;
  /** Returns the plan with this selection in place of any earlier one for the same part. */
  apply(plan: Plan): Plan;
  /** Whether something that was left out would have fitted in this much room. */
  wouldUse(room: number): boolean;
}

/** A history, a list or a text that an entry of `trim` names. */
export interface Trimmable {
  /** Selects as much as fits in about `room` more tokens. */
  select(room: number): Selection;
  /** The same part, with its shortest items as its minimum instead of its first ones. */
  readonly keepingShortest?: () => Trimmable;
}

/** The room for which a part selects only its minimum. */
export const NO_ROOM = -1;
