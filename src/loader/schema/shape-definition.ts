// The shape notation as a JSON Schema, for editors. When a file is loaded, `readShape` checks it.
import { FORMAT_NAMES } from "../../core/format-names.js";
import type { Json, JsonObject } from "../../core/json.js";
import { ref } from "./definitions.js";

const oneOf = (values: readonly Json[]): JsonObject => ({
  anyOf: [{ enum: [...values] }, ref("placeholder")],
});

/** A key that may be spelt with `$` or with a dot. */
function bothSpellings(name: string, description: string, schema: JsonObject = {}): JsonObject {
  return {
    [`$${name}`]: { description, ...schema },
    [`.${name}`]: { description: `The same as $${name}.`, ...schema },
  };
}

const FIELD_KEYS: JsonObject = {
  ...bothSpellings(
    "type",
    "The field's type: str, int, float, bool, any, list[T], dict[str, T], Literal[a, b], Optional[T], A | B, or a nested shape.",
    { allOf: [ref("shape")] },
  ),
  ...bothSpellings("desc", "What the field holds, for the model to read."),
  ...bothSpellings(
    "ensure",
    "true requires the key and what is above it; not_null also refuses null, blank text and an empty list.",
    oneOf([true, false, "not_null"]),
  ),
  ...bothSpellings(
    "format",
    "How the model writes its reply. Only at the top of the output.",
    oneOf(FORMAT_NAMES),
  ),
  ...bothSpellings("output_format", "The same as $format.", oneOf(FORMAT_NAMES)),
  $one_of: { description: "The values that the field may have.", type: ["array", "string"] },
  $quote: {
    description: "The text, or each text of the list, must occur in the input or info.",
    type: "boolean",
  },
  $json_schema: {
    description:
      "A JSON Schema (draft-07 or 2020-12), whose constraints are enforced, or { $include } of its file.",
    type: ["object", "string"],
  },
  $native: {
    description:
      "Also sends the shape as a strict schema for the provider to enforce. Only at the top of the output.",
    type: "boolean",
  },
  $ensure_all_keys: {
    description: "Requires every field, at any depth. Only at the top of the output.",
    type: "boolean",
  },
  $verbatim: { description: "A shape that is data: nothing in it is read as a placeholder." },
  $join: { description: "A description joined from these parts." },
  $include: {
    description:
      "A YAML or JSON file that holds the shape, or a text file that holds the description.",
  },
  $template: { description: "A Nunjucks template for the description." },
  $entries: { description: "Fields written as [name, shape] pairs." },
};

export const SHAPE_DEFINITION: JsonObject = {
  anyOf: [
    { type: ["string", "null"] },
    { type: "array", maxItems: 1, items: ref("shape") },
    {
      type: "object",
      properties: FIELD_KEYS,
      patternProperties: { "^(?![$.])|^\\$[{<]": ref("shape") },
      additionalProperties: false,
    },
  ],
};
