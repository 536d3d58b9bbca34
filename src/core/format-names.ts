// The names of the output formats.
import { fail } from "./errors.js";
import { excerpt } from "./json.js";
import type { Origin } from "./source.js";
import { suggestName } from "./suggest.js";

export const FORMAT_NAMES = [
  "json",
  "flat_markdown",
  "hybrid",
  "xml_field",
  "yaml_literal",
  "auto",
] as const;

/** How the model is asked to write its reply. */
export type OutputFormat = (typeof FORMAT_NAMES)[number];

export function parseFormatName(name: unknown, origin?: Origin): OutputFormat {
  const known = FORMAT_NAMES.find((format) => format === name);
  return (
    known ??
    fail(
      "unknown-format",
      `${excerpt(name)} is not an output format.`,
      suggestName(String(name), FORMAT_NAMES),
      origin,
    )
  );
}
