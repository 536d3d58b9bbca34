// What several definitions share.
import { atOrigin, attempt, fail, type Report } from "../../core/errors.js";
import { excerpt, type JsonObject } from "../../core/json.js";
import type { Limits } from "../../core/limits.js";
import type { Origin } from "../../core/source.js";
import { fromCode } from "../../value/from-code.js";
import { held, itemsOf, list, toJson, type Value } from "../../value/value.js";

/** A slot's schema, by the name of one of the forms in `files/schema`. */
export function described(description: string, form: string): JsonObject {
  return { description, allOf: [{ $ref: `#/definitions/${form}` }] };
}

/** One thing or several from code, each checked and held. */
export function holdEach(input: unknown, origin: Origin, read: (item: unknown) => unknown): Value {
  const items: unknown[] = Array.isArray(input) ? input : [input];
  return list(
    items.map((item) => held(read(item), origin)),
    origin,
  );
}

/** Checks each item that code has not checked already. A faulty one is reported and left out. */
export function checkEach(value: Value, report: Report, check: (item: Value) => Value): Value {
  const checked = (item: Value): Value =>
    item.kind === "held" ? item : atOrigin(item.origin, () => check(item));
  return list(
    itemsOf(value).flatMap((item) => attempt(report, () => checked(item)) ?? []),
    value.origin,
  );
}

export function checkMap(name: string, value: Value): Value {
  if (value.kind === "dict") return value;
  return fail(
    "invalid-value",
    `${name} is ${excerpt(toJson(value))}.`,
    "Give a map of names to values.",
  );
}

/** A list whose held messages and media are written out as data. */
export function heldAsData(value: Value | undefined, limits: Limits): Value | undefined {
  if (value?.kind !== "list") return value;
  const asData = (item: Value): Value =>
    item.kind === "held"
      ? fromCode(item.held, { name: "the message", as: "sealed", limits })
      : item;
  return list(value.items.map(asData));
}
