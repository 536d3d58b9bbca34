import type { Line } from "../../value/lines.js";
import type { Shape } from "../shape/shape.js";
import { BLANK, checkSectionName, legendLines, objectOf } from "./legend.js";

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
