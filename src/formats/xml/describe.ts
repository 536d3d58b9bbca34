import type { Shape } from "../../shape/shape.js";
import type { Line } from "../../value/lines.js";
import { BLANK, checkSectionName, legendLines, objectOf } from "../sections/comment.js";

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
