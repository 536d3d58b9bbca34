import type { OutputFormat } from "../core/format-names.js";
import { isTextual, resolved, type Shape } from "../shape/shape.js";
import { flatMarkdown } from "./flat-markdown.js";
import type { Format } from "./format.js";
import { hybrid } from "./hybrid.js";
import { json } from "./json/index.js";
import { xmlField } from "./xml-field.js";
import { yamlLiteral } from "./yaml/index.js";

export type ConcreteFormat = Exclude<OutputFormat, "auto">;

export const FORMATS: Readonly<Record<ConcreteFormat, Format>> = {
  json,
  flat_markdown: flatMarkdown,
  hybrid,
  xml_field: xmlField,
  yaml_literal: yamlLiteral,
};

export function chooseFormat(name: OutputFormat, shape: Shape): ConcreteFormat {
  const root = resolved(shape);
  if (root.kind !== "object" || root.fields.size === 0) return "json";
  if (name !== "auto") return name;
  const fields = [...root.fields.values()];
  return fields.every(isTextual) ? "xml_field" : fields.some(isTextual) ? "hybrid" : "json";
}
