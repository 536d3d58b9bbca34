// Tells a model what belongs in each section: a legend of the fields, and then a blank form.
// SmolLM3-3B copies what stands inside a form. It left `<!-- text -->` standing in 5 of 8 replies,
// and `<string or null>` in 4, once writing `<Argentina>`. It filled in `...` in all 8.
import { fail } from "../../core/errors.js";
import { excerpt } from "../../core/json.js";
import type { Line } from "../../value/lines.js";
import {
  allowsNull,
  alternatives,
  isContainer,
  isTextual,
  nodesOf,
  type ObjectShape,
  resolved,
  type Shape,
} from "../shape/shape.js";
import { Form } from "./form.js";
import { joinRemarks, shapeOutline } from "./outline.js";

/** The object of a shape that a format with sections was chosen for. */
export const objectOf = (shape: Shape): ObjectShape => resolved(shape) as ObjectShape;

/** Stands for each value in the form. */
export const BLANK = "...";

const mayBeNull = (field: Shape): boolean => !field.ensure || allowsNull(field);

/**
 * Says how to leave a field out, where one can be. Told only that a field is optional, SmolLM3-3B
 * invents a value such as `[Your Title Here]`.
 */
export function nullRule(root: Shape): string[] {
  const fields = [...nodesOf(root)].flatMap((node) =>
    node.kind === "object" ? [...node.fields.values()] : [],
  );
  return fields.some(mayBeNull) ? ["Write null for a value that is not given."] : [];
}

/** `text`, `int or null` or `JSON [string]`. */
function typeWords(root: Shape, field: Shape, jsonWord: string | undefined): string {
  const inline = shapeOutline(root).inline(field) ?? "";
  const isJson =
    alternatives(field).some(isContainer) || (jsonWord !== undefined && !isTextual(field));
  const type = isJson
    ? `${jsonWord ?? "JSON"} ${inline}`.trim()
    : inline.replace(/\bstring$|^string\b/, "text");
  if (!mayBeNull(field) || type === "any") return type;
  return `${type.replace(/\|null$/, "")} or null`;
}

/** What the legend says of one field. `jsonWord` is given where every value but a string is to be JSON. */
export function commentLines(root: Shape, field: Shape, jsonWord?: string): Line[] {
  const outline = shapeOutline(root);
  const hasNestedFields = outline.inline(field) === undefined;
  return [
    {
      text: joinRemarks([typeWords(root, field, jsonWord), outline.remarks(field)]),
      origin: field.origin,
    },
    ...(hasNestedFields ? new Form(root, "//").lines(field, "", "") : []),
  ];
}

/** The type and meaning of each field, which stand before the blank form. */
export function legendLines(root: Shape, jsonWord?: string): Line[] {
  const remarks = shapeOutline(root).remarks(root);
  const { fields, rest } = objectOf(root);
  const form = new Form(root, "//");
  const entries = [...fields].flatMap(([name, field]) =>
    commentLines(root, field, jsonWord).map(({ text, origin }, index) => ({
      text: index === 0 ? `- ${name}: ${text}` : `  ${text}`,
      origin,
    })),
  );
  return [
    ...(remarks ? [{ text: `About the whole reply: ${remarks}`, origin: root.origin }] : []),
    { text: "The fields:" },
    ...entries,
    ...(rest ? form.lines(rest, "Any other field holds ") : []),
    ...form.definitions(),
    ...nullRule(root).map((text) => ({ text })),
  ];
}

export function checkSectionName(name: string, field: Shape, forbidden: RegExp): string {
  if (
    name.trim() === name &&
    name !== "" &&
    name.length <= 120 &&
    !/[\p{Cc}\u2028\u2029]/u.test(name) &&
    !forbidden.test(name)
  )
    return name;
  return fail(
    "invalid-shape",
    `The field ${excerpt(name)} cannot name a section in this format.`,
    'Rename it, or use the "json" format.',
    field.origin,
  );
}
