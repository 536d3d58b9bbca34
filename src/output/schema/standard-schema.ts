import type { StandardJSONSchemaV1, StandardSchemaV1 } from "@standard-schema/spec";
import { fail, PromptError, reasonOf } from "../../core/errors.js";
import { childPath } from "../../core/json.js";
import type { Check, Verdict } from "../shape/shape.js";
import { messageOfIssue, ZOD_OPTIONS } from "./zod-rules.js";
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
      problem: `This ${vendor} schema has no JSON form: ${reasonOf(cause)}`,
      fix: "Ask for a JSON type, such as an ISO string for a date, and transform it.",
      cause,
    });
  }
}

export function standardCheck(declared: StandardSchemaV1): Check {
  const schema = withStrictUnions(declared);
  const check: Check = (value, path) => {
    const verdictOf = (result: StandardSchemaV1.Result<unknown>): Verdict => {
      if (!result.issues) return { value: result.value };
      const findings = Array.from(result.issues, (issue) => ({
        path: Array.from(issue.path ?? [], (step) =>
          typeof step === "object" ? step.key : step,
        ).reduce<string>(
          (parent, key) => childPath(parent, typeof key === "number" ? key : String(key)),
          path,
        ),
        message: schema["~standard"].vendor === "zod" ? messageOfIssue(issue) : issue.message,
      }));
      return { findings };
    };
    const result = schema["~standard"].validate(value);
    return result instanceof Promise ? result.then(verdictOf) : verdictOf(result);
  };
  return Object.assign(check, { isStandard: true });
}
