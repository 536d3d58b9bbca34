// Trims a list or a text inside one section.
import { utf8Length } from "../../core/limits.js";
import type { Trim } from "../../slots/definitions/budget.js";
import { toInlineText } from "../../value/fill-placeholders.js";
import {
  child,
  data,
  dict,
  type Entry,
  type List,
  list,
  stringOf,
  type Value,
} from "../../value/value.js";
import { bodyOf } from "../body.js";
import type { Plan, PlanSection } from "../plan.js";
import type { Resolver } from "../resolver.js";
import { sectionBody } from "../sections.js";
import { longestCut, shortestCut } from "./cut-text.js";
import type { TokenCounter } from "./token-counter.js";
import { type RankedList, trimmableRanking } from "./trim-ranking.js";
import type { Trimmable } from "./trimmable.js";

/**
 * Where a trimmed value is: its section's place in the plan, and the steps into that section's
 * value.
 */
export interface ValueLocation {
  readonly section: number;
  readonly steps: readonly string[];
}

export interface FitContext {
  readonly resolver: Resolver;
  readonly counter: TokenCounter;
}

/** An item that is cut keeps this many characters, since fewer would say nothing. */
const SHORTEST_ITEM = 80;

/** A copy of `holder` with the value at the path replaced. */
function replaceAt(holder: Value, [step, ...rest]: readonly string[], replacement: Value): Value {
  if (step === undefined) return replacement;
  const old = child(holder, step);
  if (!old) return holder;
  const value = replaceAt(old, rest, replacement);
  if (holder.kind === "list") return list(holder.items.with(Number(step), value), holder.origin);
  if (holder.kind !== "dict") return holder;
  const { key } = holder.entries.get(step) as Entry;
  return dict(new Map(holder.entries).set(step, { key, value }), holder.origin);
}

function withValue(
  plan: Plan,
  { section: index, steps }: ValueLocation,
  replacement: Value,
  resolver: Resolver,
): Plan {
  const section = plan.sections[index] as PlanSection;
  const value = replaceAt(section.value ?? replacement, steps, replacement);
  const body = sectionBody(section.slot, value, resolver);
  return { ...plan, sections: plan.sections.with(index, { ...section, value, body }) };
}

/**
 * The longest text in a value, and the steps to it. In a document with a title and a body, that is
 * the body.
 */
function longestTextIn(value: Value): { readonly text: string; readonly steps: readonly string[] } {
  let longest = { text: stringOf(value) ?? "", steps: [] as readonly string[] };
  if (value.kind !== "dict" && value.kind !== "list") return longest;
  const keys = value.kind === "dict" ? value.entries.keys() : value.items.keys();
  for (const key of keys) {
    const inner = longestTextIn(child(value, String(key)) as Value);
    if (inner.text.length > longest.text.length)
      longest = { text: inner.text, steps: [String(key), ...inner.steps] };
  }
  return longest;
}

/** Cuts an item by shortening its longest text, to no fewer than `keep` characters. */
function cutterFor(costOf: RankedList<Value>["costOf"], keep: number): RankedList<Value>["cutter"] {
  const withText = (item: Value, steps: readonly string[], text: string): Value =>
    replaceAt(item, steps, data(text, steps.reduce<Value | undefined>(child, item)?.origin));
  return {
    shortest(item) {
      const { text, steps } = longestTextIn(item);
      const cut = shortestCut(text, keep);
      return cut === text ? item : withText(item, steps, cut);
    },
    longest(item, room) {
      const { text, steps } = longestTextIn(item);
      const fits = (start: string): boolean => costOf(withText(item, steps, start), room) <= room;
      const shortest = shortestCut(text, keep);
      if (shortest === text || !fits(shortest)) return undefined;
      const cut = longestCut(text, fits);
      return withText(item, steps, cut.length > shortest.length ? cut : shortest);
    },
    sizeOf: (item) => utf8Length(toInlineText(item)),
  };
}

/** Counts an item as the indented lines that it takes at its depth in the section. */
function costAt(
  depth: number,
  asLines: (item: Value) => Value,
  context: FitContext,
): RankedList<Value>["costOf"] {
  const newLine = `\n${"  ".repeat(depth)}`;
  // An item is counted at each attempt of one fit, but written as YAML only once.
  const texts = new WeakMap<Value, string>();
  return (item, room) => {
    let text = texts.get(item);
    if (text === undefined) {
      const lines = bodyOf(asLines(item), context.resolver.settings.titles).text;
      text = `${newLine.slice(1)}${lines.replaceAll("\n", newLine)}\n`;
      texts.set(item, text);
    }
    return context.counter.upTo(text, room);
  };
}

export function trimmableList(
  whole: List,
  place: ValueLocation,
  trim: Trim,
  context: FitContext,
): Trimmable {
  const costOf = costAt(place.steps.length, (item) => list([item]), context);
  const ranked: RankedList<Value> = {
    items: whole.items,
    costOf,
    cutter: trim.cut ? cutterFor(costOf, SHORTEST_ITEM) : undefined,
    withItems: (plan, kept) => withValue(plan, place, list(kept, whole.origin), context.resolver),
  };
  return trimmableRanking(ranked, trim);
}

/** A text is trimmed as a list of one required item that may be cut. */
export function trimmableText(
  whole: Value,
  place: ValueLocation,
  trim: Trim,
  context: FitContext,
): Trimmable {
  const costOf = costAt(place.steps.length, (item) => item, context);
  const ranked: RankedList<Value> = {
    items: [whole],
    costOf,
    cutter: cutterFor(costOf, trim.keep),
    withItems: (plan, [kept = whole]) => withValue(plan, place, kept, context.resolver),
  };
  const { select } = trimmableRanking(ranked, { keep: 1 });
  return { select: (room) => ({ ...select(room), kept: undefined }) };
}
