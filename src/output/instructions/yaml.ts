// What a model is told of a YAML reply: a form between two markers, with remarks as comments.
import type { Line } from "../../value/lines.js";
import { dereference, type Shape } from "../shape/shape.js";
import { Form, OTHER_KEYS } from "./form.js";
import { nullRule } from "./legend.js";
import { joinRemarks, type ShapeOutline, shapeOutline, toJsonLiteral } from "./outline.js";

/** Without "only", SmolLM3-3B adds a note after the YAML in 7 of 8 replies; with it, in 1. */
const IN_THIS_FORM = "Reply with YAML only, in this form, with | blocks for long text.";

/** The output instructions of the `yaml_literal` format. */
export function describeYaml(shape: Shape): Line[] {
  const outline = shapeOutline(shape);
  const form = new Form(shape, "#");
  const remarks = outline.remarks(shape);
  return [
    { text: [IN_THIS_FORM, ...nullRule(shape)].join(" ") },
    { text: "<<<BEGIN YAML>>>" },
    ...(remarks ? [{ text: `# ${remarks}`, origin: shape.origin }] : []),
    ...objectLines(dereference(shape), outline, form),
    { text: "<<<END YAML>>>" },
    ...form.definitionLines(),
  ];
}

/** The fields of an object. Any other shape has no lines. */
function objectLines(shape: Shape, outline: ShapeOutline, form: Form): Line[] {
  if (shape.kind !== "object") return [];
  const fields = [...shape.fields].flatMap(([name, field]) =>
    fieldLines(yamlKey(name), field, outline, form),
  );
  if (!shape.rest) return fields;
  return [...fields, ...indentLines(form.valueLines(shape.rest, OTHER_KEYS), "", "  ")];
}

/** An object or a list of objects is drawn in YAML's block style, and anything else as in JSON. */
function fieldLines(key: string, field: Shape, outline: ShapeOutline, form: Form): Line[] {
  const shape = outline.expand(field);
  const item = shape.kind === "list" && !shape.prefix ? outline.expand(shape.item) : undefined;
  const nested = objectLines(item ?? shape, outline, form);
  if (nested.length === 0) return indentLines(form.fieldLines(field, `${key}: `), "", "  ");
  const remarks = joinRemarks([
    outline.remarks(field, !field.ensure),
    item && outline.remarks(item),
  ]);
  const head = { text: form.withComment(`${key}:`, remarks), origin: field.origin };
  return [head, ...(item ? indentLines(nested, "  - ", "    ") : indentLines(nested, "  ", "  "))];
}

const yamlKey = (name: string): string =>
  /^[\p{L}_][\p{L}\p{N}\p{M}_]*$/u.test(name) ? name : toJsonLiteral(name);

function indentLines(lines: readonly Line[], first: string, others: string): Line[] {
  return lines.map(({ text, origin }, index) => ({
    text: (index === 0 ? first : others) + text,
    origin,
  }));
}
