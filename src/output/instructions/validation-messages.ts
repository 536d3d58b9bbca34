// What a model is told when its value has the right types but breaks a rule. In a correction, each
// message follows the path of the value, as in `items[0].name is missing`.
import type { StandardSchemaV1 } from "@standard-schema/spec";
import type { ErrorObject } from "ajv";
import { excerpt, type Json } from "../../core/json.js";
import { MUST_BE_LEFT_OUT } from "./conditions.js";
import { describeConstraints } from "./constraints.js";

/** For a `validate()` rule that refuses the data and gives no reason. */
export const REFUSED_BY_RULE = "was not accepted by a validation rule";

export const NOTHING_TO_QUOTE =
  "is a quotation, but the request has no input or info to quote from";

export const describeInventedQuote = (text: string): string =>
  `must be copied word for word from the input or info, and ${excerpt(text)} is not there`;

/** The messages of the keywords that `schema/ajv-keywords.ts` replaces. */
export const EQUALITY_MESSAGES = {
  const: (expected: Json): string => `must be ${JSON.stringify(expected)}`,
  enum: (choices: Json): string => `must be one of ${JSON.stringify(choices).slice(1, -1)}`,
  uniqueItems: "must not repeat an item",
};

/** ajv's wording, for `schema/interpret.ts`, so that both entry points correct a model alike. */
export const KEYWORD_MESSAGES = {
  type: (types: Json): string => `must be ${types}`,
  pattern: (pattern: string): string => `must match pattern "${pattern}"`,
  forbiddenKey: (key: unknown): string => `must not have the key ${excerpt(key)}`,
  anyOf: "must match a schema in anyOf",
  oneOf: "must match exactly one schema in oneOf",
  limits: {
    maximum: (bound: number): string => `must be <= ${bound}`,
    minimum: (bound: number): string => `must be >= ${bound}`,
    exclusiveMaximum: (bound: number): string => `must be < ${bound}`,
    exclusiveMinimum: (bound: number): string => `must be > ${bound}`,
    maxLength: (bound: number): string => `must NOT have more than ${bound} characters`,
    minLength: (bound: number): string => `must NOT have fewer than ${bound} characters`,
    maxItems: (bound: number): string => `must NOT have more than ${bound} items`,
    minItems: (bound: number): string => `must NOT have fewer than ${bound} items`,
  },
};

/** ajv's own message, except where that leaves out which key is meant or what a format is. */
export function describeAjvError({ keyword, params, message, propertyName }: ErrorObject): string {
  const forbiddenKey: unknown =
    params.additionalProperty ?? params.unevaluatedProperty ?? params.propertyName;
  if (forbiddenKey !== undefined) return KEYWORD_MESSAGES.forbiddenKey(forbiddenKey);
  if (keyword === "false schema") return MUST_BE_LEFT_OUT;
  const rule =
    keyword === "format"
      ? `must be ${describeConstraints({ format: params.format })}`
      : (message ?? `fails "${keyword}"`);
  return propertyName === undefined ? rule : `has a key that ${rule}`;
}

interface ZodIssue extends StandardSchemaV1.Issue {
  readonly note?: string;
  readonly pattern?: string;
  /** The issues of each member of a union. */
  readonly errors?: readonly (readonly ZodIssue[])[];
}

/** Zod's own message, with the rule added where it says only "Invalid URL" or "Invalid input". */
export function describeZodIssue({ message, note, pattern, errors }: ZodIssue): string {
  if (note && pattern) return `${message} (${note}: must match ${pattern})`;
  if (!Array.isArray(errors)) return message;
  const firstOfEachMember = new Set(errors.flatMap(([first]) => (first ? withPath(first) : [])));
  if (firstOfEachMember.size === 0) return message;
  return `${message}; put one of these right: ${[...firstOfEachMember].join(" | ")}`;
}

const withPath = ({ path = [], message }: ZodIssue): string =>
  [path.join("."), message].filter(Boolean).join(": ");
