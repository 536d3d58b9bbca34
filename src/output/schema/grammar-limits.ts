// Which keywords local servers can take. They compile a schema into a grammar, and some keywords
// make them fail or crash.
import type { Json, JsonObject } from "../../core/json.js";

/** Ollama cannot compile a longer repetition. */
const MAX_REPETITIONS = 2000;
const BOUNDS = ["minLength", "maxLength", "minItems", "maxItems"];

/**
 * `(?` crashes Ollama, and llama-server knows no escapes such as `\d` or `\-`. Both need the
 * pattern to start with `^` and end with `$`.
 */
function isCompilablePattern(pattern: string): boolean {
  const isAnchored = pattern.startsWith("^") && pattern.endsWith("$");
  const inside = pattern.slice(1, -1).replaceAll("[^", "[");
  const repeats = [...pattern.matchAll(/[{,](\d+)/g)].map(([, count]) => Number(count));
  return (
    isAnchored &&
    !/\(\?|\\[^.]|[\^$"]|[*+?}]\?/.test(inside) &&
    repeats.every((count) => count <= MAX_REPETITIONS)
  );
}

/**
 * Whether common servers can compile this keyword of `schema`. A keyword that is left out is still
 * described to the model, and still checked.
 */
export function fitsGrammar(keyword: string, value: Json, schema: JsonObject): boolean {
  if (keyword === "pattern")
    return schema.format === undefined && isCompilablePattern(String(value));
  return !BOUNDS.includes(keyword) || Number(value) <= MAX_REPETITIONS;
}
