// Reads the keywords of a JSON Schema, any of which may be absent or of the wrong type.
import { isRecord, type Json, type JsonObject, type Scalar } from "../../core/json.js";

/** The value if it is a list, else an empty list. */
export const asList = (value: Json | undefined): Json[] => (Array.isArray(value) ? value : []);

/** The value if it is an object, else an empty object. */
export const asObject = (value: Json | undefined): JsonObject => (isRecord(value) ? value : {});

export const isJsonScalar = (value: Json): value is Scalar =>
  value === null || typeof value !== "object";

/** The values that `const` or `enum` allows. */
export const choicesOf = (node: JsonObject): Json[] =>
  node.const === undefined ? asList(node.enum) : [node.const];

/** The schemas of a tuple's positions and of a list's other items, in draft-07 or 2020-12. */
export function listParts(node: JsonObject): { positions: Json[]; others: Json | undefined } {
  return {
    positions: asList(node.prefixItems ?? node.items),
    others: Array.isArray(node.items) ? node.additionalItems : node.items,
  };
}

/** A copy of the schema with only the keywords that pass the test. */
export function filterKeywords(
  schema: JsonObject,
  isKept: (keyword: string, value: Json) => boolean,
): JsonObject {
  return Object.fromEntries(Object.entries(schema).filter(([key, value]) => isKept(key, value)));
}
