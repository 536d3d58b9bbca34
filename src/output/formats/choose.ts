import type { OutputFormat } from "../../core/format-names.js";
import type { Format } from "../parse/format.js";
import { resolved, type Shape } from "../shape/shape.js";
import { auto } from "./auto.js";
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

/** The format that the model is told of. Only an object has fields to make sections of. */
export function chooseFormat(name: OutputFormat, shape: Shape): ConcreteFormat {
  const root = resolved(shape);
  return name === "auto" || root.kind !== "object" || root.fields.size === 0 ? "json" : name;
}

export function formatOf({
  format,
  isAuto,
}: {
  readonly format: ConcreteFormat;
  readonly isAuto: boolean;
}): Format {
  return isAuto ? auto : FORMATS[format];
}
