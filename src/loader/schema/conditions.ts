// Lets a condition stand for any authored value in the prompt file's schema.
import { isRecord, type Json, type JsonObject } from "../../core/json.js";

/** The keys of a condition, for an editor to offer. */
export const CONDITION_PROPERTIES: JsonObject = {
  $if: {
    description:
      "An argument's name, or a map of names to the value or values that each must equal. It chooses between $then and $else.",
  },
  $then: { description: "The value if the condition holds." },
  $else: { description: "The value if it does not. Without one, the item, entry or slot goes." },
};

/** Any one of the keys makes a condition. The loader says which other key is missing. */
export const CONDITION_DEFINITION: JsonObject = {
  type: "object",
  anyOf: Object.keys(CONDITION_PROPERTIES).map((key) => ({ required: [key] })),
};

/** The keys of a condition whose branches have the schema `branch`. */
export const conditionProperties = (branch: JsonObject): JsonObject => ({
  ...CONDITION_PROPERTIES,
  $then: { ...(CONDITION_PROPERTIES.$then as JsonObject), allOf: [branch] },
  $else: { ...(CONDITION_PROPERTIES.$else as JsonObject), allOf: [branch] },
});

/** Accepts a condition in place of a value of `schema`. `branch` is the schema of its branches. */
export function orCondition(
  { description, ...schema }: JsonObject,
  branch?: JsonObject,
): JsonObject {
  return {
    ...(description !== undefined && { description }),
    if: { $ref: "#/definitions/condition" },
    // biome-ignore lint/suspicious/noThenProperty: JSON Schema's keyword
    ...(branch && { then: { type: "object", properties: conditionProperties(branch) } }),
    else: schema,
  };
}

/** Also accepts a condition wherever a schema's `type` allows no map, at any depth. */
export function allowConditions(schema: JsonObject): JsonObject {
  const convert = (member: Json): Json =>
    isRecord(member) ? allowConditions(member as JsonObject) : member;
  const converted = { ...schema };
  for (const keyword of ["items", "else"])
    if (schema[keyword] !== undefined) converted[keyword] = convert(schema[keyword]);
  if (isRecord(schema.properties))
    converted.properties = Object.fromEntries(
      Object.entries(schema.properties as JsonObject).map(([key, one]) => [key, convert(one)]),
    );
  const refusesMaps = schema.type !== undefined && ![schema.type].flat().includes("object");
  return refusesMaps ? orCondition(converted) : converted;
}
