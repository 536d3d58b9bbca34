// OpenAPI 3.0, draft-04 and many MCP servers write keywords that today's JSON Schema spells otherwise.
import { isRecord, type Json, type JsonObject } from "../../core/json.js";

const HOLDS_SCHEMAS = new Set([
  ...["items", "prefixItems", "additionalItems", "unevaluatedItems", "contains"],
  ...["additionalProperties", "unevaluatedProperties", "propertyNames"],
  ...["allOf", "anyOf", "oneOf", "not", "if", "then", "else"],
  "components",
]);
const HOLDS_NAMED_SCHEMAS = new Set([
  ...["properties", "patternProperties", "dependentSchemas", "dependencies"],
  ...["$defs", "definitions", "schemas"],
]);
const COMBINERS = ["$ref", "allOf", "anyOf", "oneOf", "not", "if", "then", "else"];

const entriesWhere = (
  node: JsonObject,
  isKept: (key: string, value: Json) => boolean,
): JsonObject =>
  Object.fromEntries(Object.entries(node).filter(([key, value]) => isKept(key, value)));

const mapValues = (node: JsonObject, change: (value: Json, key: string) => Json): JsonObject =>
  Object.fromEntries(Object.entries(node).map(([key, value]) => [key, change(value, key)]));

/** `"description": null`, as serialisers write what is unset; draft-04's `id`; named `examples`. */
function withoutNoise(node: JsonObject): JsonObject {
  const isNoise = (key: string, value: Json): boolean =>
    (value === null && key !== "const" && key !== "default" && key !== "type") ||
    key === "id" ||
    (key === "examples" && !Array.isArray(value));
  return entriesWhere(node, (key, value) => !isNoise(key, value));
}

/** `{ minimum: 0, exclusiveMinimum: true }` is `{ exclusiveMinimum: 0 }`. */
function withNumericBound(node: JsonObject, bound: string, exclusive: string): JsonObject {
  const { [exclusive]: flag, ...others } = node;
  if (typeof flag !== "boolean") return node;
  const { [bound]: limit, ...unbounded } = others;
  return flag && limit !== undefined ? { ...unbounded, [exclusive]: limit } : others;
}

/** `required: true` on a property belongs in its object's list. */
function withRequiredList(node: JsonObject): JsonObject {
  const { required, ...others } = node;
  const properties = Object.entries(isRecord(node.properties) ? node.properties : {});
  const flagged = properties
    .filter(([, item]) => isRecord(item) && item.required === true)
    .map(([name]) => name);
  if (flagged.length === 0) return typeof required === "boolean" ? others : node;
  return {
    ...others,
    required: [...new Set([...(Array.isArray(required) ? required : []), ...flagged])],
  };
}

/** `nullable: true` lets null past the type, the choices and whatever the schema is combined from. */
function withNullAsType(node: JsonObject): JsonObject {
  const { nullable, ...stated } = node;
  if (nullable !== true) return stated;
  const own = entriesWhere(stated, (key) => !COMBINERS.includes(key) && key !== "const");
  const combined = entriesWhere(stated, (key) => COMBINERS.includes(key) || key === "const");
  if (own.type !== undefined) own.type = [...new Set([own.type, "null"].flat())];
  if (Array.isArray(own.enum)) own.enum = [...new Set([...own.enum, null])];
  if (Object.keys(combined).length === 0) return own;
  const { discriminator } = own;
  return {
    ...own,
    anyOf: [discriminator ? { ...combined, discriminator } : combined, { type: "null" }],
  };
}

/** The schema with each schema that it holds directly changed. */
export function mapSubschemas(
  schema: JsonObject,
  change: (inner: JsonObject) => JsonObject,
): JsonObject {
  const one = (item: Json): Json => (isRecord(item) ? change(item) : item);
  return mapValues(schema, (value, key) => {
    if (HOLDS_NAMED_SCHEMAS.has(key) && isRecord(value)) return mapValues(value, one);
    if (!HOLDS_SCHEMAS.has(key)) return value;
    return Array.isArray(value) ? value.map(one) : one(value);
  });
}

/** The same schema, in keywords that draft-07 and 2020-12 know. */
export function modernize(schema: JsonObject): JsonObject {
  const below = mapSubschemas(withRequiredList(withoutNoise(schema)), modernize);
  const bounded = withNumericBound(
    withNumericBound(below, "minimum", "exclusiveMinimum"),
    "maximum",
    "exclusiveMaximum",
  );
  return withNullAsType(bounded);
}
