// The legend of the Markdown and XML formats: a list of the fields, which precedes a blank form.
//
// The types are kept out of the form because SmolLM3-3B copies what stands inside one. It left
// `<!-- text -->` standing in 5 of 8 replies, and `<string or null>` in 4, once writing
// `<Argentina>`. It filled in `...` in all 8.
import { fail } from "../../core/errors.js";
import { excerpt } from "../../core/json.js";
import type { Line } from "../../value/lines.js";
import {
  allowsNull,
  alternatives,
  dereference,
  isContainer,
  isTextual,
  nodesOf,
  type ObjectShape,
  type Shape,
} from "../shape/shape.js";
import { Form } from "./form.js";
import { aboutWholeReply, joinRemarks, shapeOutline } from "./outline.js";

/** Stands for each value in the blank form. */
export const BLANK = "...";

const MAX_SECTION_NAME_LENGTH = 120;

/** The root of a shape for which a format with sections was chosen. It is always an object. */
export const objectOf = (shape: Shape): ObjectShape => dereference(shape) as ObjectShape;

/** The whole legend. `jsonWord` is given where every value but a string is to be JSON. */
export function legendLines(root: Shape, jsonWord?: string): Line[] {
  const remarks = shapeOutline(root).remarks(root);
  const { fields, rest } = objectOf(root);
  const form = new Form(root, "//");
  const entries = [...fields].flatMap(([name, field]) =>
    legendEntry(root, field, jsonWord).map(({ text, origin }, index) => ({
      text: index === 0 ? `- ${name}: ${text}` : `  ${text}`,
      origin,
    })),
  );
  return [
    ...(remarks ? [{ text: aboutWholeReply(remarks), origin: root.origin }] : []),
    { text: "The fields:" },
    ...entries,
    ...(rest ? form.valueLines(rest, "Any other field holds ") : []),
    ...form.definitionLines(),
    ...nullRule(root).map((text) => ({ text })),
  ];
}

/** A field's entry in the legend: its type and remarks, and then the form of any nested fields. */
export function legendEntry(root: Shape, field: Shape, jsonWord?: string): Line[] {
  const outline = shapeOutline(root);
  const text = joinRemarks([describeType(root, field, jsonWord), outline.remarks(field)]);
  const nested = outline.isInline(field) ? [] : new Form(root, "//").valueLines(field, "", "");
  return [{ text, origin: field.origin }, ...nested];
}

/** For example `text`, `int or null` or `JSON [string]`. */
function describeType(root: Shape, field: Shape, jsonWord: string | undefined): string {
  const inline = shapeOutline(root).inlineType(field) ?? "";
  const isJson =
    alternatives(field).some(isContainer) || (jsonWord !== undefined && !isTextual(field));
  const type = isJson
    ? `${jsonWord ?? "JSON"} ${inline}`.trim()
    : inline.replace(/\bstring$|^string\b/, "text");
  if (!mayBeNull(field) || type === "any") return type;
  return `${type.replace(/\|null$/, "")} or null`;
}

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

/** Returns a field's name, unless it would break the heading or tag that the form puts it in. */
export function checkSectionName(name: string, field: Shape, forbidden: RegExp): string {
  const isTrimmed = name !== "" && name.trim() === name;
  const isOneLine = name.length <= MAX_SECTION_NAME_LENGTH && !/[\p{Cc}\u2028\u2029]/u.test(name);
  if (isTrimmed && isOneLine && !forbidden.test(name)) return name;
  return fail(
    "invalid-shape",
    `The field ${excerpt(name)} cannot name a section in this format.`,
    'Rename it, or use the "json" format.',
    field.origin,
  );
}
