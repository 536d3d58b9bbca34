// Whether a value has anything of a shape, which tells a payload from other JSON in a reply.

import { alternatives, fieldFor, type Shape } from "../shape/shape.js";
import { isRawObject, type Raw, type RawObject, Repeated } from "./raw.js";

export function knownKeyCount(shape: Shape, object: RawObject): number {
  const keys = Object.keys(object);
  const counts = alternatives(shape).map((option) =>
    option.kind === "object" ? keys.filter((key) => fieldFor(option, key) !== undefined).length : 0,
  );
  return Math.max(...counts);
}

/** An error's own `message` or `code` is no answer, though the shape may have fields of those names. */
export const isWrapperKey = (key: string): boolean => !/^errors?$/i.test(key);

export type ReadEmbedded = (text: string) => Raw | undefined;

/** The outermost objects with a key of the shape: the value itself, or those that it wraps. */
export function objectsOf(shape: Shape, raw: Raw, readEmbedded: ReadEmbedded, found: RawObject[] = []): RawObject[] {
  const value = typeof raw === "string" ? readEmbedded(raw) : raw;
  if (isRawObject(value) && knownKeyCount(shape, value) > 0) found.push(value);
  else {
    const members =
      value instanceof Repeated
        ? value.values
        : Array.isArray(value)
          ? value
          : isRawObject(value)
            ? Object.keys(value)
                .filter(isWrapperKey)
                .map((key) => value[key] as Raw)
            : [];
    for (const member of members) objectsOf(shape, member, readEmbedded, found);
  }
  return found;
}
