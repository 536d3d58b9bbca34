// Decides which of the headings that name a field start a section. As a rule these are the headings
// in the reply's main style, such as `###`; the others are part of a section's text.
import { takesText } from "../../parse/member-shape.js";
import type { ObjectShape } from "../../shape/shape.js";
import type { Heading } from "./headings.js";

/** A heading, with the offset of its line in the reply. */
export interface Mark extends Heading {
  readonly offset: number;
}

const namesOf = (marks: readonly Mark[]): Set<string> => new Set(marks.map(({ name }) => name));

/**
 * The reply's main style. `#` headings rank above bold ones, and those above `name:`. A tie goes to
 * the style that names most fields, then to exact spellings, and then to `###`, as was asked for.
 */
function styleOf(marks: readonly Mark[]): string | undefined {
  const merits = [...new Set(marks.map(({ style }) => style))].map((style) => {
    const own = marks.filter((mark) => mark.style === style);
    const kind = style.startsWith("#") ? 2 : Number(style === "**");
    const exact = namesOf(own.filter(({ isExact }) => isExact)).size;
    return { style, kind, count: namesOf(own).size, exact, isAsked: Number(style === "###") };
  });
  merits.sort(
    (a, b) => b.kind - a.kind || b.count - a.count || b.exact - a.exact || b.isAsked - a.isAsked,
  );
  return merits[0]?.style;
}

/**
 * Whether a heading in another style starts a section all the same. It does after a number or a
 * list, where there is no text that it could be part of. Elsewhere it must spell the field's name
 * exactly. Inside a text, the field must also be required, and the texts have no other headings.
 */
function isSlippedSection(
  mark: Mark,
  above: Mark | undefined,
  shape: ObjectShape,
  hasOwnHeadings: boolean,
): boolean {
  const holder = above && shape.fields.get(above.name);
  if (holder && !takesText(holder)) return true;
  if (!mark.isExact) return false;
  return !holder || (Boolean(shape.fields.get(mark.name)?.ensure) && !hasOwnHeadings);
}

export interface Levels {
  readonly sections: Mark[];
  /** The fields whose only heading was taken for a line of text. */
  readonly strays: string[];
}

export function byLevel(marks: readonly Mark[], shape: ObjectShape, text: string): Levels {
  const style = styleOf(marks);
  const named = namesOf(marks.filter((mark) => mark.style === style));
  const others = namesOf(marks.filter((mark) => mark.isSure && mark.style !== style));
  // Every heading again, at another level, is a second answer.
  const isRepeated = named.size > 1 && [...named].every((name) => others.has(name));
  const headingCount = (text.match(/^#{1,6} /gm) ?? []).length;
  const hasOwnHeadings = headingCount > marks.filter((mark) => mark.style.startsWith("#")).length;
  const levels: Levels = { sections: [], strays: [] };
  for (const mark of marks) {
    if (mark.style === style || (mark.isSure && isRepeated)) {
      levels.sections.push(mark);
      continue;
    }
    if (!mark.isSure || named.has(mark.name)) continue;
    const above = levels.sections.at(-1);
    if (isSlippedSection(mark, above, shape, hasOwnHeadings)) levels.sections.push(mark);
    else levels.strays.push(mark.name);
  }
  return levels;
}
