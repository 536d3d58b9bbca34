// A tool's schema for servers that read less of JSON Schema than OpenAI does.
import type { JsonObject } from "../../core/json.js";
import { memoizeByIdentity } from "../../core/memo.js";
import { fitsGrammar } from "../../output/schema/grammar-limits.js";
import { findPointerTarget } from "../../output/schema/refs.js";
import { allSubschemas, mapSubschemas } from "../../output/schema/subschemas.js";

/** Definitions that each use the next one twice would otherwise double the schema at every step. */
const MOST_EXPANSIONS = 500;

/** Inlines each `$ref`, which Ollama reads as `{}`. A recursive one stays, with the definitions. */
function withoutReferences(root: JsonObject): JsonObject {
  let expansions = 0;
  function expand(schema: JsonObject, open: readonly JsonObject[]): JsonObject {
    const { $ref, $defs: _defs, definitions: _definitions, ...own } = schema;
    const expanded = mapSubschemas(own, (inner) => expand(inner, open));
    if ($ref === undefined) return expanded;
    const target = findPointerTarget(root, $ref);
    if (!target || open.includes(target) || ++expansions > MOST_EXPANSIONS)
      return { $ref, ...expanded };
    return mergeWithTarget(expand(target, [...open, target]), expanded);
  }
  const expanded = expand(root, [root]);
  const keepsReference = allSubschemas(expanded).some(({ $ref }) => $ref !== undefined);
  if (!keepsReference) return expanded;
  const { $defs, definitions } = root;
  return { ...expanded, ...($defs && { $defs }), ...(definitions && { definitions }) };
}

/** Keywords beside a reference add to its target; they must not replace the target's fields. */
const mergeWithTarget = (target: JsonObject, beside: JsonObject): JsonObject =>
  target.properties && (beside.properties || beside.required)
    ? { ...beside, allOf: [target, ...[beside.allOf ?? []].flat()] }
    : { ...target, ...beside };

/**
 * llama-server compiles the schema into a grammar. A rule that it cannot compile is moved to the
 * description.
 */
function withCompilableRules(schema: JsonObject): JsonObject {
  const entries = Object.entries(mapSubschemas(schema, withCompilableRules));
  const kept = Object.fromEntries(
    entries.filter(([keyword, value]) => fitsGrammar(keyword, value, schema)),
  );
  const movedRules = entries
    .filter(([keyword]) => !Object.hasOwn(kept, keyword) && !(keyword === "pattern" && kept.format))
    .map(([keyword, value]) => `(${keyword}: ${value})`);
  return movedRules.length === 0
    ? kept
    : { ...kept, description: [kept.description ?? [], movedRules].flat().join(" ") };
}

export const plainSchema = memoizeByIdentity((schema: JsonObject) =>
  withCompilableRules(withoutReferences(schema)),
);
