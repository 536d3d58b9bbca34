// Collects a shape's field names at every depth, by which a parser tells a key from a word.
import { memoizeByIdentity } from "../../../core/memo.js";
import { looseName, nodesOf, type Shape } from "../../shape/shape.js";

export const fieldNamesOf = memoizeByIdentity((shape: Shape) => {
  const nodes = [...nodesOf(shape)];
  const fields = nodes.flatMap((node) => (node.kind === "object" ? [...node.fields.keys()] : []));
  return {
    names: new Set(fields.map(looseName)),
    // A string that has been a property's name before is much quicker to use as one.
    interned: new Map(fields.map((name) => [name, name])),
    takesAnyKey: nodes.some(
      (node) => node.kind === "map" || node.kind === "any" || (node.kind === "object" && node.rest),
    ),
  };
});

/** The fields that are followed by a colon somewhere in a text, as `n` is in `onen: 1`. */
export function fieldsBeforeColons(shape: Shape, text: string): string[] {
  const isKey = (name: string): boolean => text.includes(`${name}:`) || text.includes(`${name}":`);
  return [...fieldNamesOf(shape).interned.keys()].filter(isKey);
}

/** Whether the shape has a field of this name at any depth, ignoring case and separators. */
export const isFieldOf = (shape: Shape, name: string): boolean =>
  fieldNamesOf(shape).names.has(looseName(name));
