// Adds the rules that Zod enforces but leaves out of its JSON Schema, so the prompt can tell them.
import type { StandardJSONSchemaV1 } from "@standard-schema/spec";
import type { JsonObject } from "../../core/json.js";
import {
  CONSTRAINT_KEYWORDS,
  describeUrlRules,
  type UrlRules,
} from "../instructions/constraints.js";
import { filterKeywords } from "./keywords.js";

interface ZodDefinition extends UrlRules {
  readonly type?: string;
  readonly checks?: readonly ZodSchema[];
  readonly in?: ZodSchema;
  readonly out?: ZodSchema & StandardJSONSchemaV1;
  readonly transform?: unknown;
}

interface ZodSchema {
  readonly _zod: { readonly def: ZodDefinition };
}

const PIPED_KEYWORDS = [...CONSTRAINT_KEYWORDS, "allOf", "description"];

/**
 * In `z.string().pipe(z.email())` the second schema sees the reply's own value, so its rules apply
 * to the reply. After a transform they do not.
 */
function pipedRules({ type, in: first, out, transform }: ZodDefinition): JsonObject {
  if (type !== "pipe" || transform || !out) return {};
  const kind = first?._zod.def.type;
  const keepsValue = (kind === "string" || kind === "number") && kind === out._zod.def.type;
  if (!keepsValue) return {};
  const options = { target: "draft-2020-12", libraryOptions: ZOD_OPTIONS };
  const schema = (out["~standard"].jsonSchema?.input(options) ?? {}) as JsonObject;
  return filterKeywords(schema, (keyword) => PIPED_KEYWORDS.includes(keyword));
}

/** Zod calls this for each schema that it converts. It changes `jsonSchema` in place. */
function addRules({
  zodSchema,
  jsonSchema,
}: {
  zodSchema: ZodSchema;
  jsonSchema: JsonObject;
}): void {
  const { def } = zodSchema._zod;
  const rules = pipedRules(def);
  const urlDescription = describeUrlRules([
    def,
    ...(def.checks ?? []).map((check) => check._zod.def),
  ]);
  if (urlDescription) rules.description = urlDescription;
  if (Object.keys(rules).length === 0) return;
  const existing = Array.isArray(jsonSchema.allOf) ? jsonSchema.allOf : [];
  jsonSchema.allOf = [...existing, rules];
}

/** The options for Zod's conversion to JSON Schema. */
export const ZOD_OPTIONS: Record<string, unknown> = { override: addRules };
