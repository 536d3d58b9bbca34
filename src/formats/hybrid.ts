import { describeSections } from "./flat-markdown.js";
import type { Format } from "./format.js";
import { MarkdownReader } from "./sections/markdown-reader.js";

export const hybrid: Format = {
  describe: (shape) => describeSections(shape, "fenced JSON"),
  reader: (context) => new MarkdownReader(context),
};
