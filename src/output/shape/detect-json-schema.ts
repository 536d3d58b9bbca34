// Tells a JSON Schema from a map of fields. Read as fields, a schema would ask the model for keys
// such as "type" and "properties", and would enforce nothing.
import {
  child,
  childValues,
  type Dict,
  isNull,
  isScalar,
  scalarText,
  stringOf,
  type Value,
} from "../../value/value.js";
import { parseToken } from "./type-tokens.js";

const SCALAR_TYPES = ["string", "integer", "number", "boolean", "null"];
const CONTAINER_TYPES = ["object", "array"];
const COMBINATORS = ["anyOf", "oneOf", "allOf"];
/** The shape notation has none of these, so one of them settles it. */
const CORE_KEYWORDS = ["$schema", "$id", "$ref", "$defs"];
const KEYWORDS = new Set([
  ...COMBINATORS,
  ...["type", "enum", "const", "nullable", "not", "if", "then", "else"],
  ...["definitions", "discriminator", "title", "description", "default", "example", "examples"],
  ...["deprecated", "readOnly", "writeOnly"],
  ...["properties", "required", "additionalProperties", "patternProperties", "propertyNames"],
  ...["minProperties", "maxProperties"],
  ...["items", "prefixItems", "minItems", "maxItems", "uniqueItems"],
  ...["format", "pattern", "minLength", "maxLength", "contentEncoding", "contentMediaType"],
  ...["minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf"],
]);

/** Gemini's schemas write their types in capitals. */
const typeName = (value: Value | undefined): string => stringOf(value)?.toLowerCase() ?? "";

const isTypeName = (value: Value | undefined): boolean =>
  SCALAR_TYPES.includes(typeName(value)) || CONTAINER_TYPES.includes(typeName(value));

const hasOnlyKeywords = (map: Dict): boolean =>
  [...map.entries.keys()].every((key) => KEYWORDS.has(key) || /^(?:[$.]|x-)/.test(key));

const membersAt = (map: Dict, key: string): readonly Value[] => {
  const value = child(map, key);
  return value ? childValues(value) : [];
};

/**
 * Whether a value is a literal such as `"the city"`, `3` or `["a"]`, where a field would have a
 * type such as `"str"` or `["int"]`.
 */
function isLiteral(value: Value): boolean {
  if (value.kind === "list") return value.items.some(isLiteral);
  return isScalar(value) && !isNull(value) && !parseToken(scalarText(value));
}

/** Under `properties` or `anyOf`, even `{ type: "string" }` is a schema. */
function isSubschema(value: Value): boolean {
  if (value.kind !== "dict") return false;
  return (hasOnlyKeywords(value) && isTypeName(child(value, "type"))) || isJsonSchema(value);
}

/**
 * Whether a map has `{ type: "object", properties }` or `{ type: "array", items }` among its keys.
 */
function describesContainer(map: Dict): boolean {
  const type = typeName(child(map, "type"));
  if (type === "object") return child(map, "properties")?.kind === "dict";
  return type === "array" && child(map, "items")?.kind === "dict";
}

/** Whether a map whose keys are all keywords also uses one of them as only a schema does. */
function usesKeyword(map: Dict): boolean {
  const type = typeName(child(map, "type"));
  if (CONTAINER_TYPES.includes(type)) return true;
  // `{ type: "string", description: "the city" }`, but not `{ type: "string", title: "string" }`.
  if (SCALAR_TYPES.includes(type))
    return [...map.entries].some(
      ([key, { value }]) => !/^[$.]/.test(key) && key !== "type" && isLiteral(value),
    );
  const types = membersAt(map, "type");
  if (types.length > 1 && types.every(isTypeName)) return true;
  const choices = child(map, "enum");
  if (choices?.kind === "list" && choices.items.length > 1) return true;
  if (child(map, "properties")?.kind === "dict" && membersAt(map, "properties").some(isSubschema))
    return true;
  return COMBINATORS.some((key) => membersAt(map, key).some(isSubschema));
}

/**
 * Whether a map in the shape notation is really a JSON Schema. `{ type: "string" }` alone is not
 * taken for one, since it is also a valid field named "type".
 */
export function isJsonSchema(map: Dict): boolean {
  if (CORE_KEYWORDS.some((key) => map.entries.has(key)) || describesContainer(map)) return true;
  return hasOnlyKeywords(map) && usesKeyword(map);
}

const ANNOTATIONS = ["title", "description", "default", "example", "examples"];
const RARE_KEYWORD = /^(?:dependen|unevaluated|(?:min|max)?contains$|additionalItems$)/i;

/** Whether a map has keys of its own and no rule of JSON Schema, as `{ count: int }` does. */
export function isOtherThanSchema({ entries }: Dict): boolean {
  const names = [...entries.keys()].filter((name) => !ANNOTATIONS.includes(name));
  const isOfSchema = (name: string): boolean =>
    KEYWORDS.has(name) || RARE_KEYWORD.test(name) || /^\$(?!type$|desc$|ensure$)/.test(name);
  return names.length > 0 && !names.some(isOfSchema);
}
