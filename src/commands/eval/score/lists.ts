// The F1 of a list's items, in any order.
import type { Json } from "../../../core/json.js";
import { parseLooseBoolean } from "../../../output/parse/coercion/loose-scalars.js";
import { groupBy } from "../../../project/collections.js";
import { type Evidence, type Expectation, foldText, NO_EVIDENCE } from "./common.js";
import { toNumber } from "./scalars.js";

/**
 * The F1 of the items. `isPlain` says that they are scalars of one type with no matcher, which
 * allows a faster count.
 */
export function listScore(
  expected: readonly Expectation[],
  got: readonly Json[],
  isPlain: boolean,
  evidence: Evidence,
): number {
  if (expected.length + got.length === 0) return 1;
  const partners = isPlain ? matchEqualItems(expected, got) : matchItems(expected, got, evidence);
  const pairs = partners.filter(Boolean).length;
  return (2 * pairs) / (expected.length + got.length);
}

/** Values that may score as equal, such as `1.0` and `"1"`, have the same key. */
function bucketKey(value: Json): string {
  if (typeof value === "object") return "";
  const text = foldText(String(value));
  return String(toNumber(text) ?? parseLooseBoolean(text) ?? text);
}

/** Like `matchItems`, but compares an item only with those in its bucket, which is fast. */
function matchEqualItems(
  expected: readonly Expectation[],
  got: readonly Json[],
): (Expectation | undefined)[] {
  const buckets = groupBy(expected, ({ value }) => bucketKey(value));
  return got.map((item) => {
    const alike = buckets.get(bucketKey(item)) ?? [];
    const place = alike.findLastIndex((wanted) => wanted.score(item, NO_EVIDENCE) === 1);
    return place >= 0 ? alike.splice(place, 1)[0] : undefined;
  });
}

/** The expected values that no item satisfies, and the items that satisfy none. */
export function unmatchedItems(
  expected: readonly Expectation[],
  got: readonly Json[],
  evidence: Evidence,
  isPlain = false,
): { missing: Json[]; extra: Json[] } {
  const partners = isPlain ? matchEqualItems(expected, got) : matchItems(expected, got, evidence);
  const met = new Set(partners);
  return {
    missing: expected.filter((item) => !met.has(item)).map(({ value }) => value),
    extra: got.filter((_, index) => !partners[index]),
  };
}

/**
 * For each item of `got`, the expected item that it satisfies, if any. Each expected item is used
 * once. A matcher may fit several items, so this is a maximum bipartite matching: an earlier pair
 * is moved where that makes room for another.
 */
export function matchItems(
  expected: readonly Expectation[],
  got: readonly Json[],
  evidence: Evidence = NO_EVIDENCE,
): (Expectation | undefined)[] {
  const holders: (Expectation | undefined)[] = got.map(() => undefined);
  const pair = (wanted: Expectation, tried: Set<number>): boolean => {
    const fits = (index: number): boolean => wanted.score(got[index], evidence) === 1;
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
