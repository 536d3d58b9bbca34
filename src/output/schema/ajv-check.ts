import type { ErrorObject, ValidateFunction } from "ajv";
import type Ajv from "ajv/dist/core.js";
import { fail, PromptError, reasonOf } from "../../core/errors.js";
import { childPath, excerpt, type Json, type JsonObject } from "../../core/json.js";
import { loadAjv, loadAjv2020, loadAjvFormats } from "../../core/lazy-parsers.cjs";
import { describeConstraints } from "../instructions/constraints.js";
import type { Check, Finding } from "../shape/shape.js";
import { compileWithCachedRefs, EQUALITY_KEYWORDS, needsCachedRefs } from "./ajv-keywords.js";
import { compilePattern } from "./patterns.js";

type Draft = "07" | "2020-12";

interface Compiler {
  readonly ajv: Ajv.default;
  readonly compiled: Map<string, ValidateFunction>;
}

/** ajv keeps a little of every schema that it has compiled, so an instance is dropped after this many. */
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

function draftOf({ $schema }: JsonObject, text: string): Draft {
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
  const draft = draftOf(schema, text);
  const known = compilers.get(draft)?.compiled.get(text);
  if (known) return known;
  const { ajv, compiled } = compilerFor(draft);
  // ajv's own `$async` would make the check return a promise, which always looks like a pass.
  const { $schema: _version, $async: _async, ...body } = schema;
  try {
    const usual = ajv.compile(body);
    const validate = needsCachedRefs(text)
      ? compileWithCachedRefs(createAjv(draft, false), body)
      : usual;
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
      problem: `The JSON Schema cannot be compiled: ${reasonOf(cause)}`,
      fix,
      cause,
    });
  } finally {
    // Frees each `$id` for the next schema.
    ajv.removeSchema();
  }
}

function findingOf(error: ErrorObject, root: Json, rootPath: string): Finding {
  let [node, path] = [root as unknown, rootPath];
  for (const step of error.instancePath.split("/").slice(1)) {
    const key = step.replaceAll("~1", "/").replaceAll("~0", "~");
    path = childPath(path, Array.isArray(node) ? Number(key) : key);
    node = (node as Record<string, unknown>)[key];
  }
  const { missingProperty } = error.params;
  if (typeof missingProperty === "string")
    return { path: childPath(path, missingProperty), message: "is missing", missing: true };
  return { path, message: messageOf(error) };
}

/** ajv's own messages leave out which key is meant, and what a format looks like. */
function messageOf({ keyword, params, message, propertyName }: ErrorObject): string {
  const surplus: unknown =
    params.additionalProperty ?? params.unevaluatedProperty ?? params.propertyName;
  if (surplus !== undefined) return `must not have the key ${excerpt(surplus)}`;
  if (keyword === "false schema") return "must be left out";
  const words =
    keyword === "format" ? `must be ${describeConstraints({ format: params.format })}` : message;
  return `${propertyName === undefined ? "" : "has a key that "}${words ?? `fails "${keyword}"`}`;
}

export function jsonSchemaCheck(schema: JsonObject): Check {
  const validate = compile(schema);
  return (value, path) =>
    validate(value)
      ? { value }
      : { findings: [...new Set(validate.errors)].map((error) => findingOf(error, value, path)) };
}
