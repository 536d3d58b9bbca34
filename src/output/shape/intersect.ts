// Two shapes at once, as `allOf` asks, and as keywords beside `$ref` or `anyOf` do.
import { type JsonObject, sameJson } from "../../core/json.js";
import { describeConstraints } from "../instructions/constraints.js";
import { type ListShape, type ObjectShape, resolved, type Shape } from "./shape.js";

/** Other keys of an object that lists no properties: kept, unless another facet lists them. */
export const UNSTATED: Shape = { kind: "any" };

export const unionOf = (options: Shape[]): Shape =>
  options.length === 1 && options[0] ? options[0] : { kind: "union", options };

type Remarks = Pick<Shape, "description" | "constraints" | "conditions">;

/** Both descriptions: first what this use of a type is for, and then what the type means. */
export function mergeDescriptions(
  general: string | undefined,
  specific: string | undefined,
): string | undefined {
  if (!general || !specific) return specific || general;
  const isToldAlready = `; ${specific}; `.includes(`; ${general}; `);
  return isToldAlready ? specific : `${specific}; ${general}`;
}

/** Where both state a keyword, such as two patterns, the second is told as a condition. */
export function mergeRemarks(first: Remarks, second: Remarks): Remarks {
  const stated = first.constraints ?? {};
  const clashes = Object.entries(second.constraints ?? {}).filter(
    ([key, value]) => key in stated && !sameJson(stated[key], value),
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

export function intersect(first: Shape, second: Shape): Shape {
  if (first.kind === "any") return { ...second, ...mergeRemarks(first, second) };
  if (second.kind === "any") return { ...first, ...mergeRemarks(first, second) };
  const [a, b] = [resolved(first), resolved(second)];
  const [left, right] = [mergeRemarks(a, first), mergeRemarks(b, second)];
  if (a.kind === "union") return { ...distribute(a.options, second), ...left };
  if (b.kind === "union")
    return { ...unionOf(fitting(b.options, a).map((one) => intersect(first, one))), ...right };
  const remarks = mergeRemarks(left, right);
  if (a.kind === "object" && b.kind === "object") return { ...bothObjects(a, b), ...remarks };
  if (a.kind === "list" && b.kind === "list") return { ...bothLists(a, b), ...remarks };
  if (a.kind === "map" && b.kind === "map")
    return { kind: "map", value: below(a.value, b.value), ...remarks };
  if (a.kind === "object" && b.kind === "map") return { ...withRest(a, b.value), ...remarks };
  if (a.kind === "map" && b.kind === "object") return { ...withRest(b, a.value), ...remarks };
  if (a.kind === "enum" && b.kind === "enum") {
    const values = b.values.filter((value) => a.values.includes(value));
    return { kind: "enum", values: values.length > 0 ? values : b.values, ...remarks };
  }
  const isNarrower = a.kind !== "enum" && ["enum", "integer", "null"].includes(b.kind);
  return { ...(isNarrower ? second : first), ...remarks };
}

const distribute = (options: readonly Shape[], other: Shape): Shape =>
  unionOf(fitting(options, other).map((option) => intersect(option, other)));

/** Null cannot also be an object, so `["object", "null"]` beside a list of objects offers null only if that does. */
function fitting(options: readonly Shape[], other: Shape): readonly Shape[] {
  const { kind } = resolved(other);
  if (kind === "union" || kind === "enum") return options;
  const kept = options.filter((option) => (resolved(option).kind === "null") === (kind === "null"));
  return kept.length > 0 ? kept : options;
}

/** A reference may be recursive, so it is not entered from below. */
const below = (first: Shape, second: Shape): Shape =>
  first.kind === "ref" ? { ...first, ...mergeRemarks(first, second) } : intersect(first, second);

const withRest = (object: ObjectShape, rest: Shape): Shape =>
  rest.kind === "any" ? object : { ...object, rest };

function bothLists(a: ListShape, b: ListShape): Shape {
  const longer = (a.prefix?.length ?? 0) >= (b.prefix?.length ?? 0) ? a.prefix : b.prefix;
  const prefix = longer?.map((_, index) =>
    below(a.prefix?.[index] ?? a.item, b.prefix?.[index] ?? b.item),
  );
  return { kind: "list", item: below(a.item, b.item), prefix };
}

function bothObjects(a: ObjectShape, b: ObjectShape): Shape {
  const fields = new Map(a.fields);
  for (const [name, shape] of b.fields) {
    const earlier = fields.get(name);
    fields.set(
      name,
      earlier ? { ...below(earlier, shape), ensure: earlier.ensure || shape.ensure } : shape,
    );
  }
  const rest = a.rest === UNSTATED ? b.rest : b.rest === UNSTATED ? a.rest : (a.rest ?? b.rest);
  return { kind: "object", fields, rest };
}
