// The F1 of a list's items, in any order.
import type { Json } from "../../core/json.js";
import type { Expectation } from "./kinds.js";

export function listScore(expected: readonly Expectation[], got: readonly Json[]): number {
  if (expected.length + got.length === 0) return 1;
  return (2 * mostPairs(expected, got)) / (expected.length + got.length);
}

/** Each item counts once. A matcher may fit several, so an earlier pair gives way where that makes room for another. */
function mostPairs(expected: readonly Expectation[], got: readonly Json[]): number {
  const holders: (Expectation | undefined)[] = got.map(() => undefined);
  const pair = (wanted: Expectation, tried: Set<number>): boolean => {
    const fits = (index: number): boolean => wanted.score(got[index]) === 1;
    const canBeFreed = (holder: Expectation | undefined, index: number): boolean =>
      holder !== undefined && !tried.has(index) && fits(index) && pair(holder, tried.add(index));
    const free = holders.findIndex((holder, index) => !holder && fits(index));
    const place = free >= 0 ? free : holders.findIndex(canBeFreed);
    if (place >= 0) holders[place] = wanted;
    return place >= 0;
  };
  // Items that could not be freed stay so until a pair is made, and need not be tried again before that.
  let tried = new Set<number>();
  let pairs = 0;
  for (const wanted of expected) {
    if (!pair(wanted, tried)) continue;
    pairs++;
    tried = new Set();
  }
  return pairs;
}
