// Walking a JSON Schema, where a key of `properties` may be spelt like a keyword.
import { isRecord, type Json, type JsonObject } from "../core/json.js";

const HOLD_SCHEMAS = ["items", "prefixItems", "additionalProperties", "anyOf", "oneOf", "allOf", "not", "contains"];
const HOLD_NAMED_SCHEMAS = ["properties", "patternProperties", "$defs", "definitions"];

/** A copy with `change` applied to each schema that is directly inside this one. */
export function mapSubschemas(schema: JsonObject, change: (inner: JsonObject) => JsonObject): JsonObject {
  const changed = (value: Json): Json => {
    if (Array.isArray(value)) return value.map(changed);
    return isRecord(value) ? change(value) : value;
  };
  const entries = Object.entries(schema).map(([keyword, value]) => {
    if (HOLD_SCHEMAS.includes(keyword)) return [keyword, changed(value)];
    if (!HOLD_NAMED_SCHEMAS.includes(keyword) || !isRecord(value)) return [keyword, value];
    return [keyword, Object.fromEntries(Object.entries(value).map(([name, inner]) => [name, changed(inner)]))];
  });
  return Object.fromEntries(entries);
}

/** The schema and all that is inside it. References are not followed. */
export function allSubschemas(root: JsonObject): JsonObject[] {
  const all = [root];
  const note = (inner: JsonObject): JsonObject => {
    all.push(inner);
    return inner;
  };
  for (const schema of all) mapSubschemas(schema, note);
  return all;
}

/** What a reference such as `#/$defs/Address` points at. */
export function targetOf(root: JsonObject, reference: Json | undefined): JsonObject | undefined {
  if (reference === "#") return root;
  if (typeof reference !== "string" || !reference.startsWith("#/")) return undefined;
  let target: Json | undefined = root;
  for (const step of reference.split("/").slice(1)) {
    const key = decodeURIComponent(step).replaceAll("~1", "/").replaceAll("~0", "~");
    target = Object.hasOwn(Object(target), key) ? Object(target)[key] : undefined;
  }
  return isRecord(target) ? target : undefined;
}
