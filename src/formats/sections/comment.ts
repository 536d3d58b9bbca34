// The comment that tells the model what belongs in a section.
import { fail } from "../../core/errors.js";
import { excerpt } from "../../core/json.js";
import { Form } from "../../shape/form.js";
import { outlineOf } from "../../shape/outline.js";
import { alternatives, isContainer, isTextual, type ObjectShape, resolved, type Shape } from "../../shape/shape.js";
import type { Line } from "../../value/lines.js";

/** The object of a shape that a format with sections was chosen for. */
export const objectOf = (shape: Shape): ObjectShape => resolved(shape) as ObjectShape;

function commentBody(root: Shape, field: Shape, jsonWord: string | undefined): Line[] {
  const outline = outlineOf(root);
  const remarks = outline.remarks(field, !field.ensure);
  const inline = outline.inline(field);
  const isJson = alternatives(field).some(isContainer) || (jsonWord !== undefined && !isTextual(field));
  const type = isJson
    ? [jsonWord ?? "JSON", inline].filter(Boolean).join(" ")
    : (inline ?? "").replace(/\bstring$|^string\b/, "text");
  return [
    { text: [type, remarks].filter(Boolean).join("; "), origin: field.origin },
    ...(inline === undefined ? new Form(root, "//").lines(field, "", "") : []),
  ];
}

/** `jsonWord` is given where every value but a string is to be JSON. */
export function commentLines(root: Shape, field: Shape, jsonWord?: string): Line[] {
  const lines = commentBody(root, field, jsonWord);
  return lines.map(({ text, origin }, index) => ({
    text: `${index === 0 ? "<!-- " : ""}${text.replaceAll("-->", "-- >")}${index === lines.length - 1 ? " -->" : ""}`,
    origin,
  }));
}

export function prefaceLines(root: Shape): Line[] {
  const remarks = outlineOf(root).remarks(root);
  const { rest } = objectOf(root);
  const form = new Form(root, "//");
  return [
    ...(remarks ? [{ text: `About the whole reply: ${remarks}`, origin: root.origin }] : []),
    ...(rest ? form.lines(rest, "Any other field holds ") : []),
    ...form.definitions(),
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
