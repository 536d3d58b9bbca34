// A value may fit several members of an `anyOf` at once, as a contact with a phone and an email
// does. It then keeps the fields of each.
import {
  childPath,
  getOwn,
  isRecord,
  type Json,
  type JsonObject,
  setOwn,
} from "../../../core/json.js";
import { looseName } from "../../shape/shape.js";
import { isRawObject, type Raw } from "../raw.js";
import { DROPPED_KEY } from "../repairs.js";
import type { CoercionResult, DroppedKey } from "./result.js";

/** The keys of both values, at every depth, or `undefined` where they read one key differently. */
function mergeValues(first: Json, second: Json): Json | undefined {
  if (Array.isArray(first) && Array.isArray(second) && first.length === second.length) {
    const items = first.map((item, index) => mergeValues(item, second[index] as Json));
    return items.every((item) => item !== undefined) ? items : undefined;
  }
  if (!isRecord(first) || !isRecord(second)) return first === second ? first : undefined;
  const result: JsonObject = { ...first };
  for (const [key, item] of Object.entries(second)) {
    const earlier = getOwn(first, key);
    const value = earlier === undefined ? item : mergeValues(earlier, item);
    if (value === undefined) return undefined;
    setOwn(result, key, value);
  }
  return result;
}

/** Whether a result has the same top level as `raw`. One that unwrapped it cannot be merged. */
function readsInPlace({ value }: CoercionResult, raw: Raw): boolean {
  if (!isRawObject(raw)) return Array.isArray(raw) && Array.isArray(value);
  const written = new Set(Object.keys(raw).map(looseName));
  return isRecord(value) && Object.keys(value).every((key) => written.has(looseName(key)));
}

/** The paths of a dropped key and of everything that holds it. */
function pathsTo({ steps, key }: DroppedKey): string[] {
  const paths: string[] = [];
  for (const step of [...steps, key]) paths.push(childPath(paths.at(-1) ?? "", step));
  return paths;
}

const uniqueBy = <T>(items: readonly T[], keyOf: (item: T) => string): T[] => [
  ...new Map(items.map((item) => [keyOf(item), item])).values(),
];

/** One result with every key that any of `results` keeps, unless they contradict each other. */
export function mergeResults(
  results: readonly CoercionResult[],
  raw: Raw,
): CoercionResult | undefined {
  if (!results.every((result) => readsInPlace(result, raw))) return undefined;
  const values: (Json | undefined)[] = results.map(({ value }) => value);
  const value = values.reduce((sum, next) =>
    sum === undefined ? undefined : mergeValues(sum, next as Json),
  );
  if (value === undefined) return undefined;

  const droppedPaths = results.map(
    ({ droppedKeys }) => new Set(droppedKeys.map(({ path }) => path)),
  );
  const isDroppedByAll = (drop: DroppedKey): boolean =>
    droppedPaths.every((dropped) => pathsTo(drop).some((path) => dropped.has(path)));
  const droppedKeys = uniqueBy(
    results.flatMap((result) => result.droppedKeys).filter(isDroppedByAll),
    ({ path }) => path,
  );
  const lost = new Set(droppedKeys.map(({ path }) => path));
  const repairs = results
    .flatMap((result) => result.repairs)
    .filter(({ path, message }) => message !== DROPPED_KEY || lost.has(path));
  return {
    value,
    issues: [],
    droppedKeys,
    repairs: uniqueBy(repairs, ({ path, message }) => `${path} ${message}`),
  };
}
