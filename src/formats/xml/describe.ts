import type { Shape } from "../../shape/shape.js";
import type { Line } from "../../value/lines.js";
import { checkSectionName, commentLines, objectOf, prefaceLines } from "../sections/comment.js";

export function describeXml(shape: Shape): Line[] {
  const fields = [...objectOf(shape).fields].flatMap(([name, field]) => {
    const comment = commentLines(shape, field);
    const opening = `<field name="${checkSectionName(name, field, /["<>]/)}">`;
    return comment.map(({ text, origin }, index) => ({
      text: `${index === 0 ? opening : ""}${text}${index === comment.length - 1 ? "</field>" : ""}`,
      origin,
    }));
  });
  const lead = "Reply in this form, replacing each comment with its raw, unescaped value:";
  return [...prefaceLines(shape), { text: lead }, { text: "<output>" }, ...fields, { text: "</output>" }];
}
