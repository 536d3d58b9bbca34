// Walks the schemas inside a JSON Schema. It descends only into keywords that are known to hold
// schemas, since a property may be named like a keyword, and a `default` may look like a schema.
import { isRecord, type Json, type JsonObject } from "../../core/json.js";

/** Keywords whose value is a schema, or a list of schemas. */
const HOLDS_SCHEMAS = new Set([
  ...["items", "prefixItems", "additionalItems", "unevaluatedItems", "contains"],
  ...["additionalProperties", "unevaluatedProperties", "propertyNames"],
  ...["allOf", "anyOf", "oneOf", "not", "if", "then", "else"],
  // OpenAPI keeps its definitions in `components.schemas`.
  "components",
]);

/** Keywords whose value maps names to schemas. */
const HOLDS_NAMED_SCHEMAS = new Set([
  ...["properties", "patternProperties", "dependentSchemas", "dependencies"],
  ...["$defs", "definitions", "schemas"],
]);

const mapValues = (node: JsonObject, change: (value: Json, key: string) => Json): JsonObject =>
  Object.fromEntries(Object.entries(node).map(([key, value]) => [key, change(value, key)]));

/** A copy of the schema, with `change` applied to each schema directly inside it. */
export function mapSubschemas(
  schema: JsonObject,
  change: (inner: JsonObject) => JsonObject,
): JsonObject {
  const changeOne = (item: Json): Json => (isRecord(item) ? change(item) : item);
  return mapValues(schema, (value, key) => {
    if (HOLDS_NAMED_SCHEMAS.has(key) && isRecord(value)) return mapValues(value, changeOne);
    if (!HOLDS_SCHEMAS.has(key)) return value;
    return Array.isArray(value) ? value.map(changeOne) : changeOne(value);
  });
}

/** The schema and every schema inside it, at any depth. References are not followed. */
export function allSubschemas(root: JsonObject): JsonObject[] {
  const all = [root];
  const collect = (inner: JsonObject): JsonObject => {
    all.push(inner);
    return inner;
  };
  // `all` is also the work queue, and the mapped copies are discarded.
  for (const schema of all) mapSubschemas(schema, collect);
  return all;
}
