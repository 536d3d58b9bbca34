// Matches a raw value's keys against a shape's fields, which tells the answer from other JSON in a
// reply.
import { alternatives, findFieldName, type ObjectShape, type Shape } from "../shape/shape.js";
import { isErrorKey } from "./coercion/wrappers.js";
import { isRawObject, type Raw, type RawObject, rawMembers, rawText } from "./raw.js";

/** Reads the JSON that a model put inside a string. */
export type ReadEmbedded = (text: string) => Raw | undefined;

/** How many of an object's keys are fields, in the member of the shape that knows the most. */
export function knownKeyCount(shape: Shape, object: RawObject): number {
  const keys = Object.keys(object);
  const counts = alternatives(shape).map((option) =>
    option.kind === "object"
      ? keys.filter((key) => findFieldName(option, key) !== undefined).length
      : 0,
  );
  return Math.max(...counts);
}

export const isKnownKey = (shape: Shape, key: string): boolean =>
  alternatives(shape).some(
    (option) => option.kind === "object" && findFieldName(option, key) !== undefined,
  );

/** Whether a value is, or holds at any depth, an object with a key of the shape. */
export function containsFields(shape: Shape, raw: Raw, readEmbedded: ReadEmbedded): boolean {
  const text = rawText(raw);
  const value = text === undefined ? raw : (readEmbedded(text) ?? null);
  const holds = (member: Raw): boolean => containsFields(shape, member, readEmbedded);
  if (!isRawObject(value)) return rawMembers(value).some(holds);
  return Object.entries(value).some(
    ([key, member]) => isKnownKey(shape, key) || (!isErrorKey(key) && holds(member)),
  );
}

/**
 * The key under which a written key appears in the result, or `undefined` if it is dropped. A
 * respelt key such as `First Name` is dropped if the object also has `first_name`.
 */
export function resultKeyFor(
  shape: ObjectShape,
  object: RawObject,
  key: string,
): string | undefined {
  if (shape.rest || shape.fields.has(key)) return key;
  const near = findFieldName(shape, key);
  return near !== undefined && !Object.hasOwn(object, near) ? near : undefined;
}
