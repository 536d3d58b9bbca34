// A value as `### name` sections.
import type { Json } from "../../../core/json.js";
import type { Shape } from "../../shape/shape.js";
import { type JsonStyle, sectionsOf } from "../sections/write.js";

export function writeMarkdown(shape: Shape, value: Json, style: JsonStyle): string {
  return sectionsOf(shape, value, style)
    .map(({ name, text }) => `### ${name}\n${text}`)
    .join("\n\n");
}
