// Finds what a token budget now trims from a request, beyond what it trimmed before.
import { pathSteps } from "../../core/json.js";
import type { Trimmed } from "../../core/model.js";
import type { Rendering } from "../../render/request.js";
import { child, itemsOf, stringOf, type Value } from "../../value/value.js";

export interface Loss extends Trimmed {
  /** For a text that is cut, the characters that are left of it. */
  readonly charactersLeft?: number;
}

export function lossesIn({ trimmed, plan }: Rendering): Loss[] {
  return trimmed.map((loss) => {
    if (!loss.cut) return loss;
    const [slot, ...steps] = pathSteps(loss.path);
    const sections = plan.sections.filter((section) => section.slot === slot);
    const values = sections.map(({ value }) => steps.reduce<Value | undefined>(child, value));
    const texts = values.flatMap((value) => itemsOf(value));
    return { ...loss, charactersLeft: texts.map(stringOf).join("").length };
  });
}

function moreDropped({ path, dropped }: Loss, old: Loss | undefined): string[] {
  if (dropped <= (old?.dropped ?? 0)) return [];
  const what = path === "memory" ? "messages" : "items";
  return [`${path} now loses ${dropped} of its ${what}, where it lost ${old?.dropped || "none"}`];
}

function moreCut(
  { path, dropped, cut, charactersLeft = 0 }: Loss,
  old: Loss | undefined,
): string[] {
  if (!cut) return [];
  // An item that is now cut short, but was dropped before, is no greater loss.
  if (!old?.cut) return (old?.dropped ?? 0) > dropped ? [] : [`${path} is now cut short`];
  const fewer = (old.charactersLeft ?? 0) - charactersLeft;
  return fewer > 0 ? [`${path} is now cut shorter, by ${fewer} characters`] : [];
}

/** A sentence for each part of the request that loses more than it did. */
export function greaterLosses(before: readonly Loss[], after: readonly Loss[]): string[] {
  return after.flatMap((loss) => {
    const old = before.find(({ path }) => path === loss.path);
    return [...moreDropped(loss, old), ...moreCut(loss, old)];
  });
}
