// The comment that tells the model what belongs in a section, and its echo in a reply.
import { fail } from "../../core/errors.js";
import { excerpt } from "../../core/json.js";
import { memoByIdentity } from "../../core/memo.js";
import { isEchoedComment } from "../../reply/echo.js";
import { Outline } from "../../shape/outline.js";
import { alternatives, isContainer, isTextual, type ObjectShape, resolved, type Shape } from "../../shape/shape.js";
import { joinLines, type Line } from "../../value/lines.js";

export const LONGEST_COMMENT = 20_000;

const outlineOf = memoByIdentity((root: Shape) => new Outline(root, "//"));

/** The object of a shape that a format with sections was chosen for. */
export const objectOf = (shape: Shape): ObjectShape => resolved(shape) as ObjectShape;

function commentBody(root: Shape, field: Shape, jsonWord: string | undefined): Line[] {
  const outline = outlineOf(root);
  const remarks = outline.remarks(field, true);
  const inline = outline.inline(field);
  const isJson = alternatives(field).some(isContainer) || (jsonWord !== undefined && !isTextual(field));
  const type = isJson
    ? [jsonWord ?? "JSON", inline].filter(Boolean).join(" ")
    : (inline ?? "").replace(/\bstring$|^string\b/, "text");
  return [
    { text: [type, remarks].filter(Boolean).join("; "), origin: field.origin },
    ...(inline === undefined ? outline.lines(field, "", "") : []),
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
  const outline = outlineOf(root);
  const remarks = outline.remarks(root, false);
  return [
    ...(remarks ? [{ text: `About the whole reply: ${remarks}`, origin: root.origin }] : []),
    ...outline.definitions(root),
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

/** A section's text without the blank space around it or a leading echo of its comment. */
export function withoutEcho(root: Shape, field: Shape, section: string): { text: string; hadEcho: boolean } {
  const text = section.trim();
  const end = text.startsWith("<!--") ? text.slice(0, LONGEST_COMMENT).indexOf("-->") : -1;
  if (end < 0) return { text, hadEcho: false };
  const comment = text.slice(4, end).replace(/^\s*fenced /, "");
  const hadEcho = [undefined, "JSON"].some((word) =>
    isEchoedComment(comment, joinLines(commentBody(root, field, word)), field.description),
  );
  return { text: hadEcho ? text.slice(end + 3).trim() : text, hadEcho };
}
