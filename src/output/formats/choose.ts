// The table of output formats, and the choice of one for a shape.
import type { OutputFormat } from "../../core/format-names.js";
import type { Format } from "../parse/format.js";
import { dereference, type Shape } from "../shape/shape.js";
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

/**
 * The format in which the reply is asked for and read. `auto` is JSON, which models follow best.
 * So is any shape but an object with fields, because the other formats need fields to name.
 */
export function chooseFormat(name: OutputFormat, shape: Shape): ConcreteFormat {
  const root = dereference(shape);
  return name === "auto" || root.kind !== "object" || root.fields.size === 0 ? "json" : name;
}
