import type { Format } from "../../reply/format.js";
import { describeSections } from "./describe.js";
import { MarkdownReader } from "./reader.js";

export const flatMarkdown: Format = {
  describe: (shape) => describeSections(shape),
  reader: (context) => new MarkdownReader(context),
};

export const hybrid: Format = {
  describe: (shape) => describeSections(shape, "fenced JSON"),
  reader: (context) => new MarkdownReader(context),
};
