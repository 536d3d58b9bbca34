// Takes a Standard Schema (Zod, Valibot, ArkType) as a JSON Schema and a check.
import type { StandardJSONSchemaV1, StandardSchemaV1 } from "@standard-schema/spec";
import { describeCause, fail, PromptError } from "../../core/errors.js";
import { childPath } from "../../core/json.js";
import { describeZodIssue } from "../instructions/validation-messages.js";
import type { Check, ValidationResult } from "../shape/shape.js";
import { ZOD_OPTIONS } from "./zod-rules.js";
import { withStrictUnions } from "./zod-unions.js";

export const isStandardSchema = (value: object): value is StandardSchemaV1 => "~standard" in value;

/** The schema of what the model must write, which is the input side of any transform. */
export function jsonSchemaOf(schema: StandardSchemaV1): unknown {
  const { vendor, jsonSchema } = schema["~standard"] as StandardSchemaV1.Props &
    Partial<StandardJSONSchemaV1.Props>;
  if (!jsonSchema) {
    fail(
      "invalid-shape",
      `This ${vendor} schema cannot describe itself as JSON Schema, so the model cannot be told of it.`,
      vendor === "valibot"
        ? 'Wrap it in toStandardJsonSchema() from "@valibot/to-json-schema".'
        : "Use zod 4.2 or later (not zod/mini) or arktype 2.1.28 or later, or pass jsonSchema(...).",
    );
  }
  try {
    return jsonSchema.input({
      target: "draft-2020-12",
      ...(vendor === "zod" ? { libraryOptions: ZOD_OPTIONS } : {}),
    });
  } catch (cause) {
    throw new PromptError({
      code: "invalid-shape",
      problem: `This ${vendor} schema has no JSON form: ${describeCause(cause)}`,
      fix: "Ask for a JSON type, such as an ISO string for a date, and transform it.",
      cause,
    });
  }
}

/** The library's own validation as a check, whose result has been through any transforms. */
export function standardCheck(declared: StandardSchemaV1): Check {
  const standard = withStrictUnions(declared)["~standard"];
  function convert(result: StandardSchemaV1.Result<unknown>, rootPath: string): ValidationResult {
    if (!result.issues) return { value: result.value };
    const issues = Array.from(result.issues, (issue) => ({
      path: issuePath(issue, rootPath),
      message: standard.vendor === "zod" ? describeZodIssue(issue) : issue.message,
    }));
    return { issues };
  }
  const check: Check = (value, path) => {
    const result = standard.validate(value);
    if (result instanceof Promise) return result.then((settled) => convert(settled, path));
    return convert(result, path);
  };
  return Object.assign(check, { isStandard: true });
}

function issuePath(issue: StandardSchemaV1.Issue, rootPath: string): string {
  let path = rootPath;
  for (const step of issue.path ?? []) {
    const key = typeof step === "object" ? step.key : step;
    path = childPath(path, typeof key === "number" ? key : String(key));
  }
  return path;
}
