// Walking a JSON Schema, where a key of `properties` may be spelt like a keyword.
import { isRecord, type Json, type JsonObject } from "../core/json.js";
import { mapSubschemas } from "../output/schema/dialects.js";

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
