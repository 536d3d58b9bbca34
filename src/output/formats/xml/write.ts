// A value as `<field>` tags, whose text is raw.
import type { Json } from "../../../core/json.js";
import type { Shape } from "../../shape/shape.js";
import { sectionsOf } from "../sections/write.js";

export function writeXml(shape: Shape, value: Json): string {
  const fields = sectionsOf(shape, value, "bare").map(
    ({ name, text }) => `<field name="${name}">${text}</field>`,
  );
  return ["<output>", ...fields, "</output>"].join("\n");
}
