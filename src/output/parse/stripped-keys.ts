// Detects a field that the user's schema lost. A schema library takes the first member of a union
// that fits, and strips the keys which that member does not know.
import { childPath, getOwn, isRecord, type Json } from "../../core/json.js";
import { memoizeByIdentity } from "../../core/memo.js";
import { alternatives, nodesOf, type Shape } from "../shape/shape.js";
import { type AnswerPart, membersOfPart } from "./missing-fields.js";

const objectsIn = (shape: Shape) =>
  alternatives(shape).filter((option) => option.kind === "object");

const mayStrip = memoizeByIdentity((shape: Shape): boolean => {
  const nodes = [...nodesOf(shape)];
  return nodes.some(({ check }) => check) && nodes.some((node) => objectsIn(node).length > 1);
});

/**
 * A transform may drop a key on purpose, so a key counts as stripped only where exactly the keys of
 * one member are left.
 */
function findStrippedKey({ shape, value }: AnswerPart, checked: unknown): string | undefined {
  const members = objectsIn(shape);
  if (members.length < 2 || !isRecord(value) || !isRecord(checked)) return undefined;
  const keys = Object.keys(value);
  const isLeft = (key: string): boolean => Object.hasOwn(checked, key);
  const explains = ({ fields }: (typeof members)[number]): boolean =>
    keys.every((key) => fields.has(key) === isLeft(key)) &&
    Object.keys(checked).every((key) => fields.has(key)) &&
    [...fields].every(([name, { ensure }]) => !ensure || isLeft(name));
  return members.some(explains)
    ? keys.find((key) => !isLeft(key) && value[key] !== null)
    : undefined;
}

function findStrippedPath(part: AnswerPart, checked: unknown, path: string): string | undefined {
  if (part.value === checked || typeof checked !== "object" || checked === null) return undefined;
  const key = findStrippedKey(part, checked);
  if (key !== undefined) return childPath(path, key);
  for (const [step, member] of membersOfPart(part)) {
    const lost = findStrippedPath(
      member,
      getOwn(checked as Record<string, unknown>, String(step)),
      childPath(path, step),
    );
    if (lost !== undefined) return lost;
  }
  return undefined;
}

/** The path of a field that `coerced` has and that a union stripped from the schema's result. */
export function findKeyStrippedByUnion(
  shape: Shape,
  coerced: Json,
  checked: unknown,
): string | undefined {
  return coerced !== checked && mayStrip(shape)
    ? findStrippedPath({ shape, value: coerced }, checked, "")
    : undefined;
}
