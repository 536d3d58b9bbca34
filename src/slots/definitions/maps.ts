// Defines `options`, `args` and `metadata`: maps of settings or data that add no text themselves.
import { fromCode } from "../../value/from-code.js";
import type { SlotDefinition } from "../definition.js";
import { checkMap, schemaRef } from "./shared.js";

export const MAP_SLOTS: readonly SlotDefinition[] = [
  {
    name: "options",
    schema: schemaRef("Sampling settings. Other keys go to the provider as they are.", "options"),
    hasEntries: true,
    merge: "accumulate",
    hashed: "whole",
    check: (value) => checkMap("options", value),
  },
  {
    name: "args",
    schema: {
      description: "Default values for placeholders. They are data.",
      type: ["object", "null"],
    },
    hasEntries: true,
    isReadAtOnce: true,
    // One request's object must not blend with another's, so a repeated argument is replaced whole.
    merge: "by-name",
    hashed: "never",
    // Without an origin of their own, arguments take that of the placeholder that they fill.
    fromCode: (input, { limits }) => fromCode(input, { name: "args", as: "sealed", limits }),
    fromFile: (node, file) => ({ value: file.data(node) }),
    check: (value) => checkMap("args", value),
    // An export has them filled in.
    write: () => undefined,
  },
  {
    name: "metadata",
    schema: {
      description: "Data for tools and tool groups. It is never sent.",
      type: ["object", "string", "null"],
    },
    hasEntries: true,
    merge: "accumulate",
    hashed: "never",
    check: (value) => checkMap("metadata", value),
  },
];
