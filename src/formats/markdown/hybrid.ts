import type { Format } from "../../reply/format.js";
import { describeSections } from "./flat.js";
import { MarkdownReader } from "./reader.js";

export const hybrid: Format = {
  describe: (shape) => describeSections(shape, "fenced JSON"),
  reader: (context) => new MarkdownReader(context),
};
