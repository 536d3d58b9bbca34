// Looks up the part of a shape that a key or an index leads to.
import { alternatives, findFieldName, type Shape } from "../shape/shape.js";

/** The shape of an object's member or a list's item, by the first alternative that has one. */
export function memberShape(shape: Shape, key: string | number): Shape | undefined {
  const own =
    shape.kind === "object" && typeof key === "string" ? shape.fields.get(key) : undefined;
  if (own) return own;
  for (const option of alternatives(shape)) {
    if (option.kind === "any") return option;
    if (typeof key === "number") {
      if (option.kind === "list") return option.prefix?.[key] ?? option.item;
    } else if (option.kind === "map") return option.value;
    else if (option.kind === "object") {
      const member = option.fields.get(findFieldName(option, key) ?? key) ?? option.rest;
      if (member) return member;
    }
  }
  return undefined;
}

/** Whether any text at all is a value of the shape. */
export const takesText = (shape: Shape): boolean =>
  shape.kind === "string" ||
  alternatives(shape).some(({ kind }) => kind === "string" || kind === "any");
