// What a model is told of an XML reply: the legend, and a blank element for each field.
import type { Line } from "../../value/lines.js";
import type { Shape } from "../shape/shape.js";
import { BLANK, checkSectionName, legendLines, objectOf } from "./legend.js";

/** The output instructions of the `xml_field` format. */
export function describeXml(shape: Shape): Line[] {
  const fields = [...objectOf(shape).fields].map(([name, field]) => ({
    text: `<field name="${checkSectionName(name, field, /["<>]/)}">${BLANK}</field>`,
    origin: field.origin,
  }));
  return [
    ...legendLines(shape),
    { text: "Reply in this form, with raw, unescaped values:" },
    { text: "<output>" },
    ...fields,
    { text: "</output>" },
  ];
}
