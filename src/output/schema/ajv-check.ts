// Checks a value against a JSON Schema with ajv, which is loaded on first use.

import type { ErrorObject, ValidateFunction } from "ajv";
import type Ajv from "ajv/dist/core.js";
import { describeCause, fail, PromptError } from "../../core/errors.js";
import { childPath, type Json, type JsonObject } from "../../core/json.js";
import { loadAjv, loadAjv2020, loadAjvFormats } from "../../core/lazy-parsers.cjs";
import { describeAjvError } from "../instructions/validation-messages.js";
import { FIELD_MISSING } from "../instructions/value-issues.js";
import type { Check, ValidationIssue } from "../shape/shape.js";
import { compileWithCachedRefs, EQUALITY_KEYWORDS, needsCachedRefs } from "./ajv-keywords.js";
import { compilePattern } from "./patterns.js";
import { unescapePointerStep } from "./refs.js";

type Draft = "07" | "2020-12";

interface Compiler {
  readonly ajv: Ajv.default;
  readonly compiled: Map<string, ValidateFunction>;
}

/** ajv keeps a little of every schema that it compiles, so it is replaced after this many. */
const SCHEMAS_PER_COMPILER = 200;

const compilers = new Map<Draft, Compiler>();

function createAjv(draft: Draft, validateSchema = true): Ajv.default {
  const options = {
    allErrors: true,
    strict: false,
    logger: false,
    ownProperties: true,
    multipleOfPrecision: 9,
    validateSchema,
    // ajv uses `code` only to write a validator out as source.
    code: {
      regExp: Object.assign((pattern: string) => compilePattern(pattern), {
        code: "compilePattern",
      }),
    },
  } as const;
  const ajv = draft === "07" ? new (loadAjv().Ajv)(options) : new (loadAjv2020().Ajv2020)(options);
  loadAjvFormats().default.default(ajv);
  for (const definition of EQUALITY_KEYWORDS)
    ajv.removeKeyword(definition.keyword).addKeyword(definition);
  return ajv;
}

function compilerFor(draft: Draft): Compiler {
  let compiler = compilers.get(draft);
  if (!compiler || compiler.compiled.size >= SCHEMAS_PER_COMPILER) {
    compiler = { ajv: createAjv(draft), compiled: new Map() };
    compilers.set(draft, compiler);
  }
  return compiler;
}

/** `text` is the schema as JSON. Without a version, a tuple in the old style means draft-07. */
function detectDraft({ $schema }: JsonObject, text: string): Draft {
  const isUnversioned =
    $schema === undefined || /2019-09|json-schema\.org\/schema|openapis\.org/.test(String($schema));
  if (isUnversioned) return /"(?:items":\[|additionalItems":)/.test(text) ? "07" : "2020-12";
  if (/draft-0[467]/.test(String($schema))) return "07";
  if (/2020-12/.test(String($schema))) return "2020-12";
  return fail(
    "invalid-shape",
    `The JSON Schema version ${String($schema)} is not supported.`,
    "Use draft-07 or 2020-12.",
  );
}

function compile(schema: JsonObject): ValidateFunction {
  const text = JSON.stringify(schema);
  const draft = detectDraft(schema, text);
  const cached = compilers.get(draft)?.compiled.get(text);
  if (cached) return cached;
  const { ajv, compiled } = compilerFor(draft);
  // ajv's own `$async` would make the check return a promise, which always looks like a pass.
  const { $schema: _version, $async: _async, ...body } = schema;
  try {
    // This also checks the schema itself, which the second compilation leaves out.
    let validate = ajv.compile(body);
    if (needsCachedRefs(text)) validate = compileWithCachedRefs(createAjv(draft, false), body);
    compiled.set(text, validate);
    return validate;
  } catch (cause) {
    compilers.delete(draft);
    const fix =
      cause instanceof EvalError
        ? "Checking a JSON Schema needs eval; where that is forbidden, use the field notation or a Standard Schema."
        : "Correct the schema.";
    throw new PromptError({
      code: "invalid-shape",
      problem: `The JSON Schema cannot be compiled: ${describeCause(cause)}`,
      fix,
      cause,
    });
  } finally {
    // Frees each `$id` for the next schema.
    ajv.removeSchema();
  }
}

function toIssue(error: ErrorObject, root: Json, rootPath: string): ValidationIssue {
  let node: unknown = root;
  let path = rootPath;
  for (const step of error.instancePath.split("/").slice(1)) {
    const key = unescapePointerStep(step);
    path = childPath(path, Array.isArray(node) ? Number(key) : key);
    node = (node as Record<string, unknown>)[key];
  }
  const { missingProperty } = error.params;
  if (typeof missingProperty === "string")
    return { path: childPath(path, missingProperty), message: FIELD_MISSING, missing: true };
  return { path, message: describeAjvError(error) };
}

/** Compiles a schema to a check. It throws if the schema is not valid. */
export function jsonSchemaCheck(schema: JsonObject): Check {
  const validate = compile(schema);
  return (value, path) =>
    validate(value)
      ? { value }
      : { issues: [...new Set(validate.errors)].map((error) => toIssue(error, value, path)) };
}
