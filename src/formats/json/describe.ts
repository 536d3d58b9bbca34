import { Outline } from "../../shape/outline.js";
import type { Shape } from "../../shape/shape.js";
import type { Line } from "../../value/lines.js";

export function describeJson(shape: Shape): Line[] {
  const outline = new Outline(shape, "//");
  return [{ text: "Reply in JSON:" }, ...outline.lines(shape), ...outline.definitions(shape)];
}
