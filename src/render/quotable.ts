// Collects the texts that a quotation in a reply may come from: the request's input and info.
import { textOf } from "../core/messages.js";
import { childValues, isScalar, scalarText, type Value } from "../value/value.js";
import { bodyOf } from "./body.js";
import type { PlanSection } from "./plan.js";
import type { Resolver } from "./resolver.js";
import { turnsOf } from "./turns.js";

function textsIn(value: Value): string[] {
  if (isScalar(value)) return [scalarText(value)];
  const keys = value.kind === "dict" ? [...value.entries.keys()] : [];
  return [...keys, ...childValues(value).flatMap(textsIn)];
}

function sentValues(sections: readonly PlanSection[]): (Value | undefined)[] {
  return sections
    .filter(({ slot }) => slot === "input" || slot === "info")
    .map(({ value }) => value);
}

function wholeValues(resolver: Resolver): (Value | undefined)[] {
  const fillSlot = (slot: string, value: Value | undefined) =>
    value && resolver.fillReferences(value, slot, "copy");
  return [
    fillSlot("input", resolver.slot("input")),
    ...resolver.scopes("info").map((info) => fillSlot("info", info)),
  ];
}

/**
 * Given a plan's `sections`, this returns only what the budget kept. A list or a map gives both its
 * single texts and its YAML, since a model may quote either.
 */
export function quotableTexts(resolver: Resolver, sections?: readonly PlanSection[]): string[] {
  const values = (sections ? sentValues(sections) : wholeValues(resolver)).filter(
    (value) => value !== undefined,
  );
  const texts = values.flatMap((value) =>
    isScalar(value)
      ? scalarText(value)
      : [...textsIn(value), bodyOf(value, resolver.settings.titles).text],
  );
  const question = resolver.slot("input") ? undefined : turnsOf(resolver, "prompt").at(-1)?.message;
  if (question?.role === "user") texts.push(textOf(question.content));
  return texts.filter((text) => text.trim() !== "");
}
