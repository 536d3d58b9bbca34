// What a model is told of a Markdown reply: the legend, and a blank section for each field.
import type { Line } from "../../value/lines.js";
import type { Shape } from "../shape/shape.js";
import { BLANK, checkSectionName, legendLines, objectOf } from "./legend.js";

/** The output instructions of the `flat_markdown` and `hybrid` formats. */
export function describeSections(shape: Shape, jsonWord?: string): Line[] {
  const sections = [...objectOf(shape).fields].flatMap(([name, field]) => [
    { text: `### ${checkSectionName(name, field, /^#/)}`, origin: field.origin },
    { text: BLANK, origin: field.origin },
  ]);
  return [
    ...legendLines(shape, jsonWord),
    { text: "Reply with these sections only:" },
    ...sections,
  ];
}
