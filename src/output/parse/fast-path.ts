// The fast path for a clean reply: checks that parsed JSON fits its shape with no coercion. It uses
// closures rather than generated code, so that it runs where eval is forbidden.
import { isRecord } from "../../core/json.js";
import { memoizeByIdentity } from "../../core/memo.js";
import { nodesOf, type ObjectShape, type Shape } from "../shape/shape.js";
import { createEchoTest, isEchoedKey, startsLikePlaceholder } from "./echo/echoed-value.js";
import type { Raw } from "./raw.js";

/**
 * Counts the object keys in a value that fits exactly. A value that does not fit gives NaN, which
 * spreads through every sum.
 */
type Counter = (value: unknown, depthLeft: number) => number;

const NO_FIT = Number.NaN;
const fitsIf = (condition: boolean): number => (condition ? 0 : NO_FIT);

/** A larger number may have lost digits, which only its text can tell. */
const isInSafeRange = (value: number): boolean => Math.abs(value) <= Number.MAX_SAFE_INTEGER;

const countAny: Counter = (value, depthLeft) => {
  if (typeof value === "number") return fitsIf(isInSafeRange(value));
  if (typeof value !== "object" || value === null) return 0;
  if (depthLeft === 0) return NO_FIT;
  const members = Array.isArray(value) ? value : Object.values(value);
  let count = Array.isArray(value) ? 0 : members.length;
  for (const member of members) count += countAny(member, depthLeft - 1);
  return count;
};

/** Counts the keys of parsed JSON that needs no coercion at all; NaN otherwise. */
export const keyCounter: (shape: Shape) => Counter = memoizeByIdentity((shape: Shape): Counter => {
  const counter = withoutEchoes(shape, counterOfType(shape));
  if (shape.ensure !== "not_null") return counter;
  const isBlank = (value: unknown): boolean =>
    value === null ||
    (typeof value === "string" ? value.trim() === "" : Array.isArray(value) && value.length === 0);
  return (value, depthLeft) => (isBlank(value) ? NO_FIT : counter(value, depthLeft));
});

/** Wraps a counter so that a value which may echo the instructions takes the slow path. */
function withoutEchoes(shape: Shape, counter: Counter): Counter {
  const isDescribed = shape.description !== undefined;
  const cannotEcho =
    ["integer", "number", "boolean", "object"].includes(shape.kind) ||
    (shape.kind === "list" && !isDescribed);
  if (cannotEcho) return counter;
  const isEcho = createEchoTest(shape);
  if (shape.kind === "string" && !isDescribed)
    return (value) =>
      fitsIf(typeof value === "string" && !(startsLikePlaceholder(value) && isEcho(value)));
  return (value, depthLeft) => (isEcho(value as Raw) ? NO_FIT : counter(value, depthLeft));
}

function counterOfType(shape: Shape): Counter {
  switch (shape.kind) {
    case "any":
      return countAny;
    case "string":
      return (value) => fitsIf(typeof value === "string");
    case "boolean":
      return (value) => fitsIf(typeof value === "boolean");
    case "null":
      return (value) => fitsIf(value === null);
    case "integer":
      return (value) => fitsIf(Number.isSafeInteger(value));
    case "number":
      return (value) => fitsIf(typeof value === "number" && isInSafeRange(value));
    case "enum": {
      const values = new Set<unknown>(shape.values);
      return (value) => fitsIf(values.has(value));
    }
    case "ref":
      return (value, depthLeft) => keyCounter(shape.definition.target)(value, depthLeft);
    case "union": {
      // Trying several recursive options in turn could take exponential time, so those take the
      // slow path.
      if (shape.options.filter(reachesReference).length > 1) return () => NO_FIT;
      const options = shape.options.map(keyCounter);
      return (value, depthLeft) => {
        for (const option of options) {
          const count = option(value, depthLeft);
          if (count >= 0) return count;
        }
        return NO_FIT;
      };
    }
    case "list": {
      const item = keyCounter(shape.item);
      const prefix = shape.prefix?.map(keyCounter);
      const type = prefix ? undefined : plainTypeOf(shape.item);
      return (value, depthLeft) => {
        if (!Array.isArray(value) || depthLeft === 0) return NO_FIT;
        let count = 0;
        for (let index = 0; index < value.length && count >= 0; index++)
          if (!fitsPlainType(type, value[index]))
            count += (prefix?.[index] ?? item)(value[index], depthLeft - 1);
        return count;
      };
    }
    case "map":
      return objectCounter({ kind: "object", fields: new Map(), rest: shape.value });
    case "object":
      return objectCounter(shape);
  }
}

const reachesReference = (shape: Shape): boolean =>
  [...nodesOf(shape)].some(({ kind }) => kind === "ref");

/** The commonest types are tested in place, which saves a call for most values. */
function fitsPlainType(type: Shape["kind"] | undefined, value: unknown): boolean {
  if (typeof value === "string") return type === "string" && !startsLikePlaceholder(value);
  if (typeof value === "boolean") return type === "boolean";
  if (typeof value !== "number") return false;
  return type === "number"
    ? isInSafeRange(value)
    : type === "integer" && Number.isSafeInteger(value);
}

const plainTypeOf = (shape: Shape): Shape["kind"] | undefined =>
  shape.ensure === "not_null" || (shape.kind === "string" && shape.description)
    ? undefined
    : shape.kind;

function objectCounter(shape: ObjectShape): Counter {
  const members = [...shape.fields].map(([name, item]) => ({
    name,
    counter: keyCounter(item),
    weight: item.ensure ? 1 : 0,
    plainType: plainTypeOf(item),
  }));
  const byName = new Map(members.map((member) => [member.name, member]));
  const requiredCount = members.reduce((sum, member) => sum + member.weight, 0);
  const rest = shape.rest && keyCounter(shape.rest);
  return (value, depthLeft) => {
    if (!isRecord(value) || depthLeft === 0) return NO_FIT;
    let count = 0;
    let required = 0;
    let position = 0;
    for (const key in value) {
      // Keys usually come in the order of the shape, which saves a lookup.
      const expected = members[position++];
      const member = expected !== undefined && expected.name === key ? expected : byName.get(key);
      const item = value[key];
      if (member === undefined)
        count += rest && !isEchoedKey(key) ? rest(item, depthLeft - 1) : NO_FIT;
      else {
        required += member.weight;
        const type = member.plainType;
        if (!fitsPlainType(type, item)) count += member.counter(item, depthLeft - 1);
      }
    }
    return required === requiredCount ? count + position : NO_FIT;
  };
}
