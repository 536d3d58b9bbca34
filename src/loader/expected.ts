// What each place in a prompt holds, which decides whether `$include` gives a file's text or its data.
import { fail } from "../core/errors.js";
import { excerpt, isRecord, tryJson } from "../core/json.js";
import { isJsonSchema } from "../output/schema/bare-schema.js";
import { parseToken } from "../output/shape/tokens.js";
import { child, dictOf, itemsOf, stringOf, toJson, type Value } from "../value/value.js";

/** `schemas` is a map of names to schemas, such as a schema's `properties`. */
export type Expected = "text" | "shape" | "schema" | "schemas" | "tools";

const DATA_FILE = /\.(?:ya?ml|json5?)$/i;

const SCHEMA_MAPS = ["properties", "patternProperties", "dependentSchemas", "$defs", "definitions"];
const SUBSCHEMAS = `items prefixItems contains additionalProperties propertyNames
  allOf anyOf oneOf not if then else`.split(/\s+/);

const WANTED: Readonly<Record<Exclude<Expected, "text">, string>> = {
  shape: "a shape or a JSON Schema",
  schema: "a JSON Schema",
  schemas: "a map of JSON Schemas",
  tools: "a tool or a list of tools",
};

/** What the value under `key` holds, in a map that holds `holder`. A list's items hold what it does. */
export function expectedUnder(holder: Expected, key: string): Expected {
  switch (holder) {
    case "shape":
      if (/^[$.]json_schema$/.test(key)) return "schema";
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

/** The same for an item of one `[key, value]` pair of `$entries`. */
export function expectedInPair(holder: Expected, pair: Value, index: number): Expected {
  const key = child(pair, "0");
  return index === 1
    ? expectedUnder(holder, stringOf(child(key, "$verbatim") ?? key) ?? "")
    : "text";
}

export const givesData = (expected: Expected, path: string): boolean =>
  expected !== "text" && DATA_FILE.test(path);

/** An included list of tools takes the place of one item of a list. */
export const flattenIncludedTools = (
  items: readonly Value[],
  expected: Expected,
): readonly Value[] => (expected === "tools" ? items.flatMap(itemsOf) : items);

/** In a shape, text is a description. A schema in a file with another ending would enforce nothing. */
export function checkIncludedText(expected: Expected, path: string, text: string): void {
  if (expected === "text" || (expected === "shape" && !isRecord(tryJson(text)))) return;
  fail(
    "invalid-value",
    `${excerpt(path)} is included as text, where ${WANTED[expected]} is needed.`,
    "Include a file whose name ends in .json or .yaml.",
  );
}

/** A file's data as it stands in place of its `$include`. A JSON Schema for a shape is read as a schema. */
export function includedData(expected: Expected, path: string, root: Value): Value {
  const isSchemaForShape = expected === "shape" && root.kind === "dict" && isJsonSchema(root);
  if (isSchemaForShape) return dictOf([["$json_schema", root]], root.origin);
  const isList = root.kind === "list" && (expected === "shape" || expected === "tools");
  const isType = expected === "shape" && parseToken(stringOf(root) ?? "") !== undefined;
  if (expected === "text" || root.kind === "dict" || isList || isType) return root;
  return fail(
    "invalid-value",
    `${excerpt(path)} holds ${excerpt(toJson(root))}, where ${WANTED[expected]} is needed.`,
    "Correct that file, or include another.",
  );
}
