// Rewrites the keywords of OpenAPI 3.0, draft-04 and many MCP servers as current JSON Schema.
import { isRecord, type Json, type JsonObject } from "../../core/json.js";
import { asList, asObject, filterKeywords } from "./keywords.js";
import { mapSubschemas } from "./subschemas.js";

/** Keywords that refuse null whatever `type` and `enum` say. */
const COMBINERS = ["$ref", "allOf", "anyOf", "oneOf", "not", "if", "then", "else", "const"];

/**
 * Drops `"description": null` (a serialiser's unset value), draft-04's `id` and OpenAPI's named
 * `examples`.
 */
function withoutNoise(node: JsonObject): JsonObject {
  const isNoise = (key: string, value: Json): boolean =>
    (value === null && key !== "const" && key !== "default" && key !== "type") ||
    key === "id" ||
    (key === "examples" && !Array.isArray(value));
  return filterKeywords(node, (key, value) => !isNoise(key, value));
}

/** Rewrites `{ minimum: 0, exclusiveMinimum: true }` as `{ exclusiveMinimum: 0 }`. */
function withNumericBound(node: JsonObject, bound: string, exclusive: string): JsonObject {
  const { [exclusive]: flag, ...others } = node;
  if (typeof flag !== "boolean") return node;
  const { [bound]: limit, ...unbounded } = others;
  return flag && limit !== undefined ? { ...unbounded, [exclusive]: limit } : others;
}

/** Moves `required: true` from a property to its object's `required` list. */
function withRequiredList(node: JsonObject): JsonObject {
  const { required, ...others } = node;
  const properties = Object.entries(asObject(node.properties));
  const flagged = properties
    .filter(([, item]) => isRecord(item) && item.required === true)
    .map(([name]) => name);
  if (flagged.length === 0) return typeof required === "boolean" ? others : node;
  return {
    ...others,
    required: [...new Set([...asList(required), ...flagged])],
  };
}

/** `nullable: true` allows null despite the type, the choices and any combined schemas. */
function withNullAsType(node: JsonObject): JsonObject {
  const { nullable, ...stated } = node;
  if (nullable !== true) return stated;
  const own = filterKeywords(stated, (key) => !COMBINERS.includes(key));
  const combined = filterKeywords(stated, (key) => COMBINERS.includes(key));
  if (own.type !== undefined) own.type = [...new Set([own.type, "null"].flat())];
  if (Array.isArray(own.enum)) own.enum = [...new Set([...own.enum, null])];
  if (Object.keys(combined).length === 0) return own;
  const { discriminator } = own;
  return {
    ...own,
    anyOf: [discriminator ? { ...combined, discriminator } : combined, { type: "null" }],
  };
}

/** The same schema, in keywords that draft-07 and 2020-12 know. */
export function modernize(schema: JsonObject): JsonObject {
  let node = withRequiredList(withoutNoise(schema));
  node = mapSubschemas(node, modernize);
  node = withNumericBound(node, "minimum", "exclusiveMinimum");
  node = withNumericBound(node, "maximum", "exclusiveMaximum");
  return withNullAsType(node);
}
