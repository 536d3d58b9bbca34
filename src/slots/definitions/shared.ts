// Helpers that several slot definitions share.
import { type ErrorHandler, fail, tryOrReport, withErrorOrigin } from "../../core/errors.js";
import { excerpt, type JsonObject } from "../../core/json.js";
import { DEFAULT_LIMITS, type Limits } from "../../core/limits.js";
import type { Origin } from "../../core/source.js";
import { mapBranches, mapItems, spreadItem } from "../../value/conditions.js";
import { conditionalFromCode, fromCode } from "../../value/from-code.js";
import { When } from "../../value/markers.js";
import { held, itemsOf, list, toJson, type Value } from "../../value/value.js";

/** A slot's editor schema: a description, and a reference to one of the schema's definitions. */
export function schemaRef(description: string, form: string): JsonObject {
  return { description, allOf: [{ $ref: `#/definitions/${form}` }] };
}

/** Reads one item or an array of them from code, and makes a list that holds the results. */
export function holdEach(input: unknown, origin: Origin, read: (item: unknown) => unknown): Value {
  function hold(item: unknown): Value {
    if (!(item instanceof When)) return held(read(item), origin);
    const context = { limits: DEFAULT_LIMITS, origin };
    return conditionalFromCode(item, context, (branch) => holdEach(branch, origin, read));
  }
  const items: unknown[] = Array.isArray(input) ? input : [input];
  return list(items.map(hold), origin);
}

/**
 * Checks each item that is not held, and so checked, already. A bad one is reported and left out.
 */
export function checkEach(
  value: Value,
  report: ErrorHandler,
  check: (item: Value) => Value,
): Value {
  const checked = (item: Value): Value =>
    item.kind === "held" ? item : withErrorOrigin(item.origin, () => check(item));
  const items = itemsOf(value)
    .flatMap(spreadItem)
    .flatMap((item) => tryOrReport(report, () => mapBranches(item, checked)) ?? []);
  return list(items, value.origin);
}

/** Fails a preview that needs something asynchronous, which `resolve()` would fetch first. */
export function needsResolve(reason: string): never {
  return fail(
    "needs-resolve",
    `${reason}, so it is not here yet.`,
    "Call await execution.resolve(), and use the execution that it returns.",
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

/** Converts the held messages and media of a list to data, for an export. */
export function heldAsData(value: Value | undefined, limits: Limits): Value | undefined {
  const asData = (item: Value): Value =>
    item.kind === "held"
      ? fromCode(item.held, { name: "the message", as: "sealed", limits })
      : item;
  return value && mapItems(value, asData);
}
