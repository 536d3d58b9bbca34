// Combines two shapes into one that asks for both, as `allOf` does, and as keywords beside `$ref`
// or `anyOf` do.
import { isSameJson, type JsonObject } from "../../core/json.js";
import { describeConstraints } from "../instructions/constraints.js";
import {
  type DereferencedShape,
  dereference,
  type ListShape,
  type ObjectShape,
  type Shape,
} from "./shape.js";

/**
 * The `rest` of an object that lists no properties. Its other keys are kept, unless it is
 * intersected with an object that does list some.
 */
export const UNSTATED_REST: Shape = { kind: "any" };

/** A union of the options, or the only option itself. */
export const unionOf = (options: Shape[]): Shape =>
  options.length === 1 && options[0] ? options[0] : { kind: "union", options };

/** What the instructions say of a value beside its type. */
export type Remarks = Pick<Shape, "description" | "constraints" | "conditions">;

/** Both descriptions: first what this use of a type is for, and then what the type means. */
export function mergeDescriptions(
  general: string | undefined,
  specific: string | undefined,
): string | undefined {
  if (!general || !specific) return specific || general;
  const isIncluded = `; ${specific}; `.includes(`; ${general}; `);
  return isIncluded ? specific : `${specific}; ${general}`;
}

/**
 * The remarks of both. If both have a keyword, such as `pattern`, the second becomes a condition.
 */
export function mergeRemarks(first: Remarks, second: Remarks): Remarks {
  const stated = first.constraints ?? {};
  const clashes = Object.entries(second.constraints ?? {}).filter(
    ([key, value]) => key in stated && !isSameJson(stated[key], value),
  );
  const constraints: JsonObject = { ...second.constraints, ...stated };
  const conditions = new Set([
    ...(first.conditions ?? []),
    ...describeConstraints(Object.fromEntries(clashes)),
    ...(second.conditions ?? []),
  ]);
  return {
    description: mergeDescriptions(first.description, second.description),
    constraints: Object.keys(constraints).length > 0 ? constraints : undefined,
    conditions: conditions.size > 0 ? [...conditions] : undefined,
  };
}

/** The shape of the values that fit both shapes. */
export function intersect(first: Shape, second: Shape): Shape {
  if (first.kind === "any") return { ...second, ...mergeRemarks(first, second) };
  if (second.kind === "any") return { ...first, ...mergeRemarks(first, second) };
  const a = dereference(first);
  const b = dereference(second);
  const firstRemarks = mergeRemarks(a, first);
  const secondRemarks = mergeRemarks(b, second);
  if (a.kind === "union") {
    const options = compatibleOptions(a.options, b).map((option) => intersect(option, second));
    return { ...unionOf(options), ...firstRemarks };
  }
  if (b.kind === "union") {
    const options = compatibleOptions(b.options, a).map((option) => intersect(first, option));
    return { ...unionOf(options), ...secondRemarks };
  }
  const isSecondNarrower = a.kind !== "enum" && ["enum", "integer", "null"].includes(b.kind);
  const type = intersectMembers(a, b) ?? (isSecondNarrower ? second : first);
  return { ...type, ...mergeRemarks(firstRemarks, secondRemarks) };
}

/** For two containers or two choices. Of any other pair, one is simply the narrower. */
function intersectMembers(a: DereferencedShape, b: DereferencedShape): Shape | undefined {
  if (a.kind === "object" && b.kind === "object") return intersectObjects(a, b);
  if (a.kind === "list" && b.kind === "list") return intersectLists(a, b);
  if (a.kind === "map" && b.kind === "map")
    return { kind: "map", value: intersectChild(a.value, b.value) };
  if (a.kind === "object" && b.kind === "map") return withRest(a, b.value);
  if (a.kind === "map" && b.kind === "object") return withRest(b, a.value);
  if (a.kind === "enum" && b.kind === "enum") {
    const values = b.values.filter((value) => a.values.includes(value));
    return { kind: "enum", values: values.length > 0 ? values : b.values };
  }
  return undefined;
}

/** Null cannot also be an object, so of `["object", "null"]` beside an object, null is dropped. */
function compatibleOptions(
  options: readonly Shape[],
  { kind }: DereferencedShape,
): readonly Shape[] {
  if (kind === "union" || kind === "enum") return options;
  const kept = options.filter(
    (option) => (dereference(option).kind === "null") === (kind === "null"),
  );
  return kept.length > 0 ? kept : options;
}

/** A reference inside a container may be recursive, so it is not followed. */
const intersectChild = (first: Shape, second: Shape): Shape =>
  first.kind === "ref" ? { ...first, ...mergeRemarks(first, second) } : intersect(first, second);

const withRest = (object: ObjectShape, rest: Shape): Shape =>
  rest.kind === "any" ? object : { ...object, rest };

function intersectLists(a: ListShape, b: ListShape): Shape {
  const longer = (a.prefix?.length ?? 0) >= (b.prefix?.length ?? 0) ? a.prefix : b.prefix;
  const prefix = longer?.map((_, index) =>
    intersectChild(a.prefix?.[index] ?? a.item, b.prefix?.[index] ?? b.item),
  );
  return { kind: "list", item: intersectChild(a.item, b.item), prefix };
}

function intersectObjects(a: ObjectShape, b: ObjectShape): Shape {
  const fields = new Map(a.fields);
  for (const [name, shape] of b.fields) {
    const earlier = fields.get(name);
    fields.set(
      name,
      earlier
        ? { ...intersectChild(earlier, shape), ensure: earlier.ensure || shape.ensure }
        : shape,
    );
  }
  return { kind: "object", fields, rest: intersectRest(a.rest, b.rest) };
}

function intersectRest(a: Shape | undefined, b: Shape | undefined): Shape | undefined {
  if (a === UNSTATED_REST) return b;
  if (b === UNSTATED_REST) return a;
  return a ?? b;
}
