// The `flat_markdown` and `hybrid` formats, which differ only in whether JSON is fenced.

import type { Json } from "../../../core/json.js";
import { describeSections } from "../../instructions/markdown.js";
import type { Format } from "../../parse/format.js";
import type { Shape } from "../../shape/shape.js";
import { JSON_AS_FALLBACK } from "../json/handling.js";
import { type JsonStyle, writeSections } from "../sections/write.js";
import { MarkdownReader } from "./reader.js";

function writeMarkdown(shape: Shape, value: Json, style: JsonStyle): string {
  return writeSections(shape, value, style)
    .map(({ name, text }) => `### ${name}\n${text}`)
    .join("\n\n");
}

export const flatMarkdown: Format = {
  describe: (shape) => describeSections(shape),
  write: (shape, value) => writeMarkdown(shape, value, "bare"),
  reader: (context) => new MarkdownReader(context),
  json: JSON_AS_FALLBACK,
};

export const hybrid: Format = {
  describe: (shape) => describeSections(shape, "fenced JSON"),
  write: (shape, value) => writeMarkdown(shape, value, "fenced"),
  reader: (context) => new MarkdownReader(context),
  json: JSON_AS_FALLBACK,
};
