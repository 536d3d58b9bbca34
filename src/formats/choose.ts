import type { OutputFormat } from "../core/format-names.js";
import type { Format } from "../reply/format.js";
import { isTextual, resolved, type Shape } from "../shape/shape.js";
import { json } from "./json/index.js";
import { flatMarkdown, hybrid } from "./markdown/index.js";
import { xmlField } from "./xml/index.js";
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
