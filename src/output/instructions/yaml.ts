import type { Line } from "../../value/lines.js";
import { resolved, type Shape } from "../shape/shape.js";
import { Form } from "./form.js";
import { nullRule } from "./legend.js";
import { joinRemarks, type ShapeOutline, shapeOutline, toJsonLiteral } from "./outline.js";

/** Without "only", SmolLM3-3B adds a note after the YAML in 7 of 8 replies; with it, in 1. */
const IN_THIS_FORM = "Reply with YAML only, in this form, with | blocks for long text.";

const keyText = (name: string): string =>
  /^[\p{L}_][\p{L}\p{N}\p{M}_]*$/u.test(name) ? name : toJsonLiteral(name);

export function describeYaml(shape: Shape): Line[] {
  const [outline, form] = [shapeOutline(shape), new Form(shape, "#")];
  const remarks = outline.remarks(shape);
  return [
    { text: [IN_THIS_FORM, ...nullRule(shape)].join(" ") },
    { text: "<<<BEGIN YAML>>>" },
    ...(remarks ? [{ text: `# ${remarks}`, origin: shape.origin }] : []),
    ...fieldLines(resolved(shape), outline, form),
    { text: "<<<END YAML>>>" },
    ...form.definitions(),
  ];
}

function fieldLines(object: Shape, outline: ShapeOutline, form: Form): Line[] {
  if (object.kind !== "object") return [];
  const listed = [...object.fields].flatMap(([name, field]) => {
    const shape = outline.expand(field);
    const item = shape.kind === "list" && !shape.prefix ? outline.expand(shape.item) : undefined;
    const nested =
      (item ?? shape).kind === "object" ? fieldLines(item ?? shape, outline, form) : [];
    if (nested.length === 0)
      return indented(form.fieldLines(field, `${keyText(name)}: `), "", "  ");
    const remarks = joinRemarks([
      outline.remarks(field, !field.ensure),
      item && outline.remarks(item),
    ]);
    const head = { text: form.commented(`${keyText(name)}:`, remarks), origin: field.origin };
    return [head, ...(item ? indented(nested, "  - ", "    ") : indented(nested, "  ", "  "))];
  });
  return object.rest
    ? [...listed, ...indented(form.lines(object.rest, "<other keys, if any>: "), "", "  ")]
    : listed;
}

function indented(lines: readonly Line[], first: string, others: string): Line[] {
  return lines.map(({ text, origin }, index) => ({
    text: (index === 0 ? first : others) + text,
    origin,
  }));
}
