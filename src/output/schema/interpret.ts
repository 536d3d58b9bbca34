// Checks a value against a JSON Schema without generating code, for `slotwise/runtime`. It knows
// the common keywords, and its messages are ajv's.
import { childPath, isRecord, isSameJson, type Json, type JsonObject } from "../../core/json.js";
import { MUST_BE_LEFT_OUT } from "../instructions/conditions.js";
import { EQUALITY_MESSAGES, KEYWORD_MESSAGES } from "../instructions/validation-messages.js";
import { FIELD_MISSING } from "../instructions/value-issues.js";
import type { Check, ValidationIssue } from "../shape/shape.js";
import { asList, asObject } from "./keywords.js";
import { compilePattern } from "./patterns.js";
import { findPointerTarget } from "./refs.js";
import { allSubschemas } from "./subschemas.js";

const TYPES: readonly Json[] = "null boolean integer number string array object".split(" ");

/** Keywords that refuse no value. */
const ANNOTATION =
  /^(?:title|description|default|examples?|deprecated|readOnly|writeOnly|definitions|\$defs|\$comment|\$schema|x-.*)$/;

const isSchema = (value: Json): boolean => typeof value === "boolean" || isRecord(value);

function isPattern(value: Json): boolean {
  try {
    return typeof value === "string" && Boolean(compilePattern(value));
  } catch {
    return false;
  }
}

/** Whether `interpretSchema` enforces a keyword with this value. `$ref` depends on its target. */
function isEnforced(keyword: string, value: Json): boolean {
  if (/^(?:m(?:in|ax)(?:imum|Length|Items)|exclusiveM(?:in|ax)imum)$/.test(keyword))
    return typeof value === "number";
  switch (keyword) {
    case "type":
      return [value].flat().every((type) => TYPES.includes(type));
    case "const":
      return true;
    case "enum":
    case "required":
      return Array.isArray(value);
    case "pattern":
      return isPattern(value);
    case "items":
    case "additionalProperties":
      return isSchema(value);
    case "properties":
      return isRecord(value) && Object.values(value).every(isSchema);
    case "allOf":
    case "anyOf":
    case "oneOf":
      return Array.isArray(value) && value.every(isSchema);
    default:
      return ANNOTATION.test(keyword);
  }
}

/** The first keyword of a schema that `interpretSchema` would not enforce, with its value. */
export function findUnenforcedKeyword(root: JsonObject): JsonObject | undefined {
  const schemas = new Set<JsonObject | undefined>(allSubschemas(root));
  for (const schema of schemas) {
    for (const [keyword, value] of Object.entries(schema ?? {})) {
      // Below the root, an `$id` changes what the references inside it mean.
      if (keyword === "$id" && schema === root) continue;
      if (keyword === "$ref" && schemas.has(findPointerTarget(root, value))) continue;
      if (!isEnforced(keyword, value)) return { [keyword]: value };
    }
  }
  return undefined;
}

function hasType(value: Json, type: Json): boolean {
  if (value === null) return type === "null";
  if (Array.isArray(value)) return type === "array";
  return type === "integer" ? Number.isInteger(value) : type === typeof value;
}

/** What is wrong with the value itself, whatever its items and fields are. */
function ownProblems(schema: JsonObject, value: Json): string[] {
  const problems: string[] = [];
  function limit(keyword: keyof typeof KEYWORD_MESSAGES.limits, holds: (n: number) => boolean) {
    const bound = schema[keyword];
    if (typeof bound === "number" && !holds(bound))
      problems.push(KEYWORD_MESSAGES.limits[keyword](bound));
  }
  const { type, pattern, const: only, enum: choices } = schema;
  if (type && ![type].flat().some((one) => hasType(value, one)))
    problems.push(KEYWORD_MESSAGES.type(type));
  if (only !== undefined && !isSameJson(only, value)) problems.push(EQUALITY_MESSAGES.const(only));
  if (choices && !asList(choices).some((choice) => isSameJson(choice, value)))
    problems.push(EQUALITY_MESSAGES.enum(choices));
  if (typeof value === "number") {
    limit("maximum", (bound) => value <= bound);
    limit("minimum", (bound) => value >= bound);
    limit("exclusiveMaximum", (bound) => value < bound);
    limit("exclusiveMinimum", (bound) => value > bound);
  } else if (typeof value === "string") {
    limit("maxLength", (bound) => [...value].length <= bound);
    limit("minLength", (bound) => [...value].length >= bound);
    if (typeof pattern === "string" && !compilePattern(pattern).test(value))
      problems.push(KEYWORD_MESSAGES.pattern(pattern));
  } else if (Array.isArray(value)) {
    limit("maxItems", (bound) => value.length <= bound);
    limit("minItems", (bound) => value.length >= bound);
  }
  return problems;
}

/** The check of one value. */
class Validation {
  readonly #root: JsonObject;
  /** By reference and path. Without it, a recursive union doubles the work at every level. */
  readonly #issuesByReference = new Map<string, ValidationIssue[]>();

  constructor(root: JsonObject) {
    this.#root = root;
  }

  issues(schema: Json | undefined, value: Json, path: string): ValidationIssue[] {
    if (schema === false) return [{ path, message: MUST_BE_LEFT_OUT }];
    if (!isRecord(schema)) return [];
    const issues = [
      ...ownProblems(schema, value).map((message) => ({ path, message })),
      ...this.#ofReference(schema.$ref, value, path),
      ...this.#ofUnion("anyOf", schema, value, path),
      ...this.#ofUnion("oneOf", schema, value, path),
      ...asList(schema.allOf).flatMap((part) => this.issues(part, value, path)),
      ...asList(value).flatMap((item, index) =>
        this.issues(schema.items, item, childPath(path, index)),
      ),
      ...(isRecord(value) ? this.#ofFields(schema, value, path) : []),
    ];
    return [...new Set(issues)];
  }

  #ofReference(reference: Json | undefined, value: Json, path: string): ValidationIssue[] {
    if (reference === undefined) return [];
    const key = JSON.stringify([reference, path]);
    const issues =
      this.#issuesByReference.get(key) ??
      this.issues(findPointerTarget(this.#root, reference), value, path);
    this.#issuesByReference.set(key, issues);
    return issues;
  }

  #ofUnion(
    keyword: "anyOf" | "oneOf",
    schema: JsonObject,
    value: Json,
    path: string,
  ): ValidationIssue[] {
    if (!schema[keyword]) return [];
    const results = asList(schema[keyword]).map((member) => this.issues(member, value, path));
    const matches = results.filter((issues) => issues.length === 0).length;
    const isValid = keyword === "anyOf" ? matches > 0 : matches === 1;
    return isValid ? [] : [...results.flat(), { path, message: KEYWORD_MESSAGES[keyword] }];
  }

  #ofFields(schema: JsonObject, value: JsonObject, path: string): ValidationIssue[] {
    const { additionalProperties } = schema;
    const properties = asObject(schema.properties);
    const missing = asList(schema.required)
      .map(String)
      .filter((name) => !Object.hasOwn(value, name))
      .map((name) => ({ path: childPath(path, name), message: FIELD_MISSING, missing: true }));
    const wrong = Object.entries(value).flatMap(([name, field]) => {
      if (Object.hasOwn(properties, name))
        return this.issues(properties[name], field, childPath(path, name));
      if (additionalProperties === false)
        return [{ path, message: KEYWORD_MESSAGES.forbiddenKey(name) }];
      return this.issues(additionalProperties, field, childPath(path, name));
    });
    return [...missing, ...wrong];
  }
}

/** The check of a schema in which `findUnenforcedKeyword` finds nothing. */
export function interpretSchema(schema: JsonObject): Check {
  return (value, path) => {
    const issues = new Validation(schema).issues(schema, value, path);
    return issues.length > 0 ? { issues } : { value };
  };
}
