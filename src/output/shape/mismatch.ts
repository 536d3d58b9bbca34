// Checks a caller's value against a declared shape. Unlike a model's reply, it is never coerced.
import { fail } from "../../core/errors.js";
import { childPath, excerpt } from "../../core/json.js";
import type { Origin } from "../../core/source.js";
import { child, isNull, stringOf, toJson, type Value } from "../../value/value.js";
import {
  alternatives,
  type Check,
  type DereferencedShape,
  type ObjectShape,
  type Shape,
} from "./shape.js";
import { writeToken } from "./type-tokens.js";

export interface Mismatch {
  /** Such as `args.pages[0].id`. */
  readonly path: string;
  /** A sentence that starts with the path. */
  readonly problem: string;
  readonly isMissing?: boolean;
  readonly origin?: Origin;
}

export function missingValue(path: string, shape: Shape, origin?: Origin): Mismatch {
  const problem = `${path} has no value, and its type is ${writeToken(shape)}.`;
  return { path, problem, isMissing: true, origin };
}

/** Whether the value is of this kind, whatever its items or fields are. */
export function isOfKind(value: Value, shape: DereferencedShape): boolean {
  const scalar = value.kind === "data" ? value.value : stringOf(value);
  switch (shape.kind) {
    case "any":
      return true;
    case "null":
      return scalar === null;
    case "integer":
      return Number.isInteger(scalar);
    case "enum":
      return scalar !== undefined && shape.values.includes(scalar);
    case "list":
      return value.kind === "list";
    case "map":
    case "object":
      return value.kind === "dict";
    default:
      return typeof scalar === shape.kind;
  }
}

const isBlank = (value: Value): boolean =>
  isNull(value) ||
  stringOf(value)?.trim() === "" ||
  (value.kind === "list" && value.items.length === 0);

/** The first place where the value does not have the shape. */
export function findMismatch(value: Value, shape: Shape, path: string): Mismatch | undefined {
  const { origin } = value;
  // A whole placeholder that is still unfilled has no type yet, and is reported as unfilled.
  if (value.kind === "text" && value.whole) return undefined;
  if (shape.ensure === "not_null" && isBlank(value))
    return { path, problem: `${path} is empty, and its type says not_null.`, origin };
  if (shape.check) return runSchema(shape.check, value, path);

  const candidates = alternatives(shape).filter((option) => isOfKind(value, option));
  if (candidates.length === 0) {
    const problem = `${path} is ${excerpt(toJson(value))}, but its type is ${writeToken(shape)}.`;
    return { path, problem, origin };
  }
  const mismatches = candidates.map((option) => findInMembers(value, option, path));
  return mismatches.includes(undefined) ? undefined : mismatches[0];
}

function findInMembers(value: Value, shape: DereferencedShape, path: string): Mismatch | undefined {
  if (shape.kind === "object") return findInFields(value, shape, path);
  if (shape.kind === "list" && value.kind === "list") {
    for (const [index, item] of value.items.entries()) {
      const mismatch = findMismatch(item, shape.item, childPath(path, index));
      if (mismatch) return mismatch;
    }
  }
  if (shape.kind === "map" && value.kind === "dict") {
    for (const [name, entry] of value.entries) {
      const mismatch = findMismatch(entry.value, shape.value, childPath(path, name));
      if (mismatch) return mismatch;
    }
  }
  return undefined;
}

/** Keys that the shape does not list are allowed, as they are in TypeScript. */
function findInFields(value: Value, { fields }: ObjectShape, path: string): Mismatch | undefined {
  for (const [name, field] of fields) {
    const member = child(value, name);
    if (!member && field.ensure) return missingValue(childPath(path, name), field, value.origin);
    const mismatch = member && findMismatch(member, field, childPath(path, name));
    if (mismatch) return mismatch;
  }
  return undefined;
}

/** Only the schema's verdict is used. What it would transform the value into is not. */
function runSchema(check: Check, value: Value, path: string): Mismatch | undefined {
  const verdict = check(toJson(value), path);
  if (verdict instanceof Promise) {
    verdict.catch(() => {});
    const problem = `The type of ${path} has an asynchronous rule.`;
    fail("async-rule", problem, "Check that rule yourself, before you pass the value.");
  }
  const [issue] = verdict.issues ?? [];
  if (!issue) return undefined;
  const problem = `${issue.path} does not fit its schema: ${issue.message.replace(/\.$/, "")}.`;
  return { path: issue.path, problem, isMissing: issue.missing, origin: value.origin };
}
