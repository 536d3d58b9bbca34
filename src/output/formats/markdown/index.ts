// The `flat_markdown` and `hybrid` formats, which differ only in whether JSON is fenced.

import { describeSections } from "../../instructions/markdown.js";
import type { Format } from "../../parse/format.js";
import { JSON_IN_PLACE } from "../json/handling.js";
import { MarkdownReader } from "./reader.js";
import { writeMarkdown } from "./write.js";

export const flatMarkdown: Format = {
  describe: (shape) => describeSections(shape),
  write: (shape, value) => writeMarkdown(shape, value, "bare"),
  reader: (context) => new MarkdownReader(context),
  json: JSON_IN_PLACE,
};

export const hybrid: Format = {
  describe: (shape) => describeSections(shape, "fenced JSON"),
  write: (shape, value) => writeMarkdown(shape, value, "fenced"),
  reader: (context) => new MarkdownReader(context),
  json: JSON_IN_PLACE,
};
