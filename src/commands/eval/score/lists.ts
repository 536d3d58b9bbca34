// The F1 of a list's items, in any order.
import type { Json } from "../../../core/json.js";
import { parseLooseBoolean } from "../../../output/parse/coercion/loose-scalars.js";
import { type Expectation, foldText } from "./common.js";
import { toNumber } from "./scalars.js";

/**
 * The F1 of the items. `isPlain` says that they are scalars of one type with no matcher, which
 * allows a faster count.
 */
export function listScore(
  expected: readonly Expectation[],
  got: readonly Json[],
  isPlain: boolean,
): number {
  if (expected.length + got.length === 0) return 1;
  const pairs = isPlain
    ? countEqualPairs(expected, got)
    : matchItems(expected, got).filter(Boolean).length;
  return (2 * pairs) / (expected.length + got.length);
}

/** Values that may score as equal, such as `1.0` and `"1"`, have the same key. */
function bucketKey(value: Json): string {
  if (typeof value === "object") return "";
  const text = foldText(String(value));
  return String(toNumber(text) ?? parseLooseBoolean(text) ?? text);
}

/** Compares each item only with those in its bucket, which keeps a long list fast. */
function countEqualPairs(expected: readonly Expectation[], got: readonly Json[]): number {
  const buckets = new Map<string, Json[]>();
  for (const item of got) {
    const text = bucketKey(item);
    const bucket = buckets.get(text);
    if (bucket) bucket.push(item);
    else buckets.set(text, [item]);
  }
  let pairs = 0;
  for (const wanted of expected) {
    const alike = buckets.get(bucketKey(wanted.value)) ?? [];
    const place = alike.findLastIndex((item) => wanted.score(item) === 1);
    if (place >= 0) pairs += alike.splice(place, 1).length;
  }
  return pairs;
}

/**
 * For each item of `got`, the expected item that it satisfies, if any. Each expected item is used
 * once. A matcher may fit several items, so this is a maximum bipartite matching: an earlier pair
 * is moved where that makes room for another.
 */
export function matchItems(
  expected: readonly Expectation[],
  got: readonly Json[],
): (Expectation | undefined)[] {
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
  // An item that could not be freed need not be tried again until a new pair has been made.
  let tried = new Set<number>();
  for (const wanted of expected) if (pair(wanted, tried)) tried = new Set();
  return holders;
}
