import type { Shape } from "../../shape/shape.js";
import type { Line } from "../../value/lines.js";
import { checkSectionName, commentLines, objectOf, prefaceLines } from "../sections/comment.js";

export function describeSections(shape: Shape, jsonWord?: string): Line[] {
  const sections = [...objectOf(shape).fields].flatMap(([name, field]) => [
    { text: `### ${checkSectionName(name, field, /^#/)}`, origin: field.origin },
    ...commentLines(shape, field, jsonWord),
  ]);
  return [
    ...prefaceLines(shape),
    { text: "Reply with these sections, replacing each comment with its value:" },
    ...sections,
  ];
}
