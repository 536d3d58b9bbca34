// Lets a schema accept keys that an editor should not offer. Editors complete the names under
// `properties`, and only check those under `patternProperties`.
import type { JsonObject } from "../../core/json.js";

const patternOf = (key: string): string => `^${key.replace(/[$.]/g, "\\$&")}$`;

/** The keys as `patternProperties`, each with a pattern that matches only itself. */
export function unofferedKeys(keys: JsonObject): JsonObject {
  return Object.fromEntries(Object.entries(keys).map(([key, schema]) => [patternOf(key), schema]));
}

/** The names of all keys that a schema accepts by name, the offered ones first. */
export function acceptedKeys(schema: JsonObject): string[] {
  const unoffered = Object.keys(schema.patternProperties ?? {}).flatMap((pattern) => {
    const key = pattern.slice(1, -1).replaceAll("\\", "");
    return patternOf(key) === pattern ? [key] : [];
  });
  return [...Object.keys(schema.properties ?? {}), ...unoffered];
}
