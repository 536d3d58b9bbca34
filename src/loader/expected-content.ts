// What each place in a prompt expects. This decides whether `$include` gives text or data there.
import { fail } from "../core/errors.js";
import { excerpt, isRecord, tryParseJson } from "../core/json.js";
import { isJsonSchema, isOtherThanSchema } from "../output/shape/detect-json-schema.js";
import { parseToken } from "../output/shape/type-tokens.js";
import { child, dictOf, itemsOf, stringOf, toJson, type Value } from "../value/value.js";

/** `schemas` is a map of names to schemas, such as a schema's `properties`. */
export type Expected = "text" | "shape" | "schema" | "schemas" | "tools";

const DATA_FILE = /\.(?:ya?ml|json5?)$/i;

const SCHEMA_MAPS = ["properties", "patternProperties", "dependentSchemas", "$defs", "definitions"];
const SUBSCHEMAS = `items prefixItems contains additionalProperties propertyNames
  allOf anyOf oneOf not if then else`.split(/\s+/);

const DESCRIPTIONS: Readonly<Record<Exclude<Expected, "text">, string>> = {
  shape: "a shape or a JSON Schema",
  schema: "a JSON Schema",
  schemas: "a map of JSON Schemas",
  tools: "a tool or a list of tools",
};

/** What a map expects under `key`, where the map itself is a `parent`. */
export function expectedUnder(parent: Expected, key: string): Expected {
  if (key === "$then" || key === "$else") return parent;
  if (key === "$if") return "text";
  switch (parent) {
    case "shape":
      if (/^[$.]json_schema$/.test(key)) return "schema";
      // Directives such as `$desc` hold text. Fields, `$type` and placeholder keys hold a shape.
      return /^[$.](?!type$|[{<])/.test(key) ? "text" : "shape";
    case "schema":
      if (SCHEMA_MAPS.includes(key)) return "schemas";
      return SUBSCHEMAS.includes(key) ? "schema" : "text";
    case "schemas":
      return "schema";
    case "tools":
      if (key === "input") return "shape";
      return key === "tools" ? "tools" : "text";
    case "text":
      return "text";
  }
}

/** The same for the item at `index` of one `[key, value]` pair of `$entries`. */
export function expectedInPair(parent: Expected, pair: Value, index: number): Expected {
  if (index !== 1) return "text";
  const key = child(pair, "0");
  return expectedUnder(parent, stringOf(child(key, "$verbatim") ?? key) ?? "");
}

export const isIncludedAsData = (expected: Expected, path: string): boolean =>
  expected !== "text" && DATA_FILE.test(path);

/** An included list of tools takes the place of one item of a list. */
export const flattenIncludedTools = (
  items: readonly Value[],
  expected: Expected,
): readonly Value[] => (expected === "tools" ? items.flatMap(itemsOf) : items);

/**
 * Refuses text where data is needed. In a shape, text is a description, so a JSON Schema in a
 * `.txt` file would be accepted and enforce nothing.
 */
export function checkIncludedText(expected: Expected, path: string, text: string): void {
  if (expected === "text" || (expected === "shape" && !isRecord(tryParseJson(text)))) return;
  fail(
    "invalid-value",
    `${excerpt(path)} is included as text, where ${DESCRIPTIONS[expected]} is needed.`,
    "Include a file whose name ends in .json or .yaml.",
  );
}

/** The value that replaces an `$include` of data. In a shape, a JSON Schema gets `$json_schema`. */
export function includedData(expected: Expected, path: string, root: Value): Value {
  const isSchemaForShape = expected === "shape" && root.kind === "dict" && isJsonSchema(root);
  if (isSchemaForShape) return dictOf([["$json_schema", root]], root.origin);
  // A validator ignores keys that it does not know, so such a file would enforce nothing.
  if (expected === "schema" && root.kind === "dict" && isOtherThanSchema(root))
    fail(
      "invalid-value",
      `${excerpt(path)} has no keyword of JSON Schema, such as type or properties.`,
      "If it holds a shape, include it without $json_schema.",
    );
  const isList = root.kind === "list" && (expected === "shape" || expected === "tools");
  const isType = expected === "shape" && parseToken(stringOf(root) ?? "") !== undefined;
  if (expected === "text" || root.kind === "dict" || isList || isType) return root;
  return fail(
    "invalid-value",
    `${excerpt(path)} holds ${excerpt(toJson(root))}, where ${DESCRIPTIONS[expected]} is needed.`,
    "Correct that file, or include another.",
  );
}
