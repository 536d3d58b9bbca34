import type { Format } from "../../reply/format.js";
import { describeSections } from "./describe.js";
import { MarkdownReader } from "./reader.js";
import { writeMarkdown } from "./write.js";

export const flatMarkdown: Format = {
  describe: (shape) => describeSections(shape),
  write: (shape, value) => writeMarkdown(shape, value, "bare"),
  reader: (context) => new MarkdownReader(context),
};

export const hybrid: Format = {
  describe: (shape) => describeSections(shape, "fenced JSON"),
  write: (shape, value) => writeMarkdown(shape, value, "fenced"),
  reader: (context) => new MarkdownReader(context),
};
