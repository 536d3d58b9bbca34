// Which of the headings that name a field are sections: those at the level that the reply's other sections use.
import { takesText } from "../../parse/member-shape.js";
import type { ObjectShape } from "../../shape/shape.js";
import type { Heading } from "./headings.js";

export interface Mark extends Heading {
  readonly offset: number;
}

const namesOf = (marks: readonly Mark[]): Set<string> => new Set(marks.map(({ name }) => name));

/** `#` headings go before bold ones, and those before `name:`. Then the style that names most fields, as asked. */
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
 * A heading at another level is a line of text, unless it cannot be one. After a number or a list there is no text for
 * it to be in. Elsewhere it must be the field's very name, and inside a text, one that the answer cannot do without.
 */
function isSlippedSection(
  mark: Mark,
  above: Mark | undefined,
  shape: ObjectShape,
  hasOwnHeadings: boolean,
): boolean {
  const holder = above && shape.fields.get(above.name);
  if (holder && !takesText(holder)) return true;
  return (
    mark.isExact && (!holder || (Boolean(shape.fields.get(mark.name)?.ensure) && !hasOwnHeadings))
  );
}

export interface Levels {
  readonly sections: Mark[];
  /** The fields that have only a heading which is no section. */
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
    if (mark.style === style || (mark.isSure && isRepeated)) levels.sections.push(mark);
    else if (!mark.isSure || named.has(mark.name)) continue;
    else if (isSlippedSection(mark, levels.sections.at(-1), shape, hasOwnHeadings))
      levels.sections.push(mark);
    else levels.strays.push(mark.name);
  }
  return levels;
}
