// Validates a value that already has the right types: required paths, quotations, the user's
// schemas and the user's rules.

import { childPath, getOwn, isRecord, type Json, setOwn } from "../../core/json.js";
import { memoizeByIdentity } from "../../core/memo.js";
import { REFUSED_BY_RULE } from "../instructions/validation-messages.js";
import { findMissingKeys } from "./ensure.js";
import { findInventedQuotes, hasQuotes } from "./quotes.js";
import {
  childShapes,
  nodesOf,
  type Shape,
  type ValidationIssue,
  type ValidationResult,
} from "./shape.js";

/** A rule from `validate()`: it returns `true`, or the reason why the data is not acceptable. */
export type Rule<T> = (data: T) => boolean | string | Promise<boolean | string>;

/** All that a reply must meet. `paths` are those of `ensureKeys`. */
export interface Requirements {
  readonly shape?: Shape;
  readonly paths: readonly string[];
  readonly rules: readonly Rule<unknown>[];
  /** The texts that a quotation may come from. Without this, quotations are not checked. */
  readonly sources?: () => readonly string[];
}

/**
 * Steps that may each be asynchronous. The caller awaits each yielded value and passes it back, so
 * the same code serves synchronous and asynchronous parsing.
 */
export type Steps<T> = Generator<unknown, T, unknown>;

// A check is never below a reference, so this ends on recursive shapes.
const hasChecks: (shape: Shape) => boolean = memoizeByIdentity(
  (shape: Shape) =>
    shape.check !== undefined || (shape.kind !== "ref" && childShapes(shape).some(hasChecks)),
);

/** A Standard Schema may accept more than it describes (`z.preprocess`); a JSON Schema cannot. */
export const isStandardShape = ({ check }: Shape): boolean =>
  check !== undefined && "isStandard" in check;

export const containsStandardShape = memoizeByIdentity((shape: Shape) =>
  [...nodesOf(shape)].some(isStandardShape),
);

/** Runs each check in the shape, adds to `issues`, and returns the transformed value. */
function* runChecks(
  shape: Shape,
  value: Json,
  path: string,
  issues: ValidationIssue[],
): Steps<unknown> {
  if (shape.check) {
    const verdict = (yield shape.check(value, path)) as ValidationResult;
    for (const issue of verdict.issues ?? []) issues.push(issue);
    return verdict.issues ? value : verdict.value;
  }
  if (!hasChecks(shape)) return value;
  if (shape.kind === "list" && Array.isArray(value)) {
    const items: unknown[] = [];
    for (const [index, item] of value.entries())
      items.push(yield* runChecks(shape.item, item, childPath(path, index), issues));
    return items;
  }
  if (shape.kind !== "object" || !isRecord(value)) return value;
  const object: Record<string, unknown> = { ...value };
  for (const [name, field] of shape.fields) {
    const item = getOwn(value, name);
    if (item !== undefined)
      setOwn(object, name, yield* runChecks(field, item, childPath(path, name), issues));
  }
  return object;
}

/** What follows coercion in every format: required paths, quotations and the user's schemas. */
export function* validate(
  coerced: Json,
  { shape, paths, sources }: Requirements,
): Steps<ValidationResult> {
  const issues = paths.flatMap((path) => findMissingKeys(coerced, path));
  if (shape && sources && hasQuotes(shape))
    issues.push(...findInventedQuotes(shape, coerced, sources()));
  const value = shape ? yield* runChecks(shape, coerced, "", issues) : coerced;
  return issues.length > 0 ? { issues } : { value };
}

/** Rules are written against the result's type, so give them only data that `validate` accepted. */
export function* applyRules(data: unknown, rules: Requirements["rules"]): Steps<ValidationIssue[]> {
  const issues: ValidationIssue[] = [];
  for (const rule of rules) {
    const answer = yield rule(data);
    if (answer === true) continue;
    const message = typeof answer === "string" && answer !== "" ? answer : REFUSED_BY_RULE;
    issues.push({ path: "", message });
  }
  return issues;
}
