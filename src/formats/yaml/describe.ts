import { keyText, Outline } from "../../shape/outline.js";
import { resolved, type Shape } from "../../shape/shape.js";
import type { Line } from "../../value/lines.js";

export function describeYaml(shape: Shape): Line[] {
  const outline = new Outline(shape, "#");
  const remarks = outline.remarks(shape, false);
  return [
    { text: "Reply in this YAML form, with | blocks for text:" },
    { text: "<<<BEGIN YAML>>>" },
    ...(remarks ? [{ text: `# ${remarks}`, origin: shape.origin }] : []),
    ...fieldLines(resolved(shape), outline),
    { text: "<<<END YAML>>>" },
    ...outline.definitions(shape),
  ];
}

function fieldLines(object: Shape, outline: Outline): Line[] {
  if (object.kind !== "object") return [];
  return [...object.fields].flatMap(([name, field]) => {
    const shape = outline.expand(field);
    const item = shape.kind === "list" && !shape.prefix ? outline.expand(shape.item) : undefined;
    const nested = (item ?? shape).kind === "object" ? fieldLines(item ?? shape, outline) : [];
    const remarks = [outline.remarks(field, true), item && nested.length > 0 && outline.remarks(item, false)]
      .filter(Boolean)
      .join("; ");
    if (nested.length === 0) return indented(outline.lines(field, `${keyText(name)}: `, remarks), "", "  ");
    const head = { text: outline.commented(`${keyText(name)}:`, remarks), origin: field.origin };
    return [head, ...(item ? indented(nested, "  - ", "    ") : indented(nested, "  ", "  "))];
  });
}

function indented(lines: readonly Line[], first: string, others: string): Line[] {
  return lines.map(({ text, origin }, index) => ({ text: (index === 0 ? first : others) + text, origin }));
}
