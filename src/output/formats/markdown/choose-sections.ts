// Decides which of the headings that name a field start a section. As a rule these are the headings
// in the reply's main style, such as `###`; the others are part of a section's text.
import { takesText } from "../../parse/member-shape.js";
import type { ObjectShape } from "../../shape/shape.js";
import type { Heading } from "./headings.js";

/** A heading, with the offset of its line in the reply. */
export interface LocatedHeading extends Heading {
  readonly offset: number;
}

const namesOf = (headings: readonly LocatedHeading[]): Set<string> =>
  new Set(headings.map(({ name }) => name));

/**
 * The reply's main style. `#` headings rank above bold ones, and those above `name:`. A tie goes to
 * the style that names most fields, then to exact spellings, and then to `###`, as was asked for.
 */
function mainStyle(headings: readonly LocatedHeading[]): string | undefined {
  const ranks = [...new Set(headings.map(({ style }) => style))].map((style) => {
    const own = headings.filter((heading) => heading.style === style);
    const kind = style.startsWith("#") ? 2 : Number(style === "**");
    const exact = namesOf(own.filter(({ isExact }) => isExact)).size;
    return { style, kind, count: namesOf(own).size, exact, isAsked: Number(style === "###") };
  });
  ranks.sort(
    (a, b) => b.kind - a.kind || b.count - a.count || b.exact - a.exact || b.isAsked - a.isAsked,
  );
  return ranks[0]?.style;
}

/**
 * Whether a heading in another style starts a section all the same. It does after a number or a
 * list, where there is no text that it could be part of. Elsewhere it must spell the field's name
 * exactly. Inside a text, the field must also be required, and the texts have no other headings.
 */
function startsSectionAnyway(
  heading: LocatedHeading,
  above: LocatedHeading | undefined,
  shape: ObjectShape,
  hasOwnHeadings: boolean,
): boolean {
  const holder = above && shape.fields.get(above.name);
  if (holder && !takesText(holder)) return true;
  if (!heading.isExact) return false;
  return !holder || (Boolean(shape.fields.get(heading.name)?.ensure) && !hasOwnHeadings);
}

export interface SectionChoice {
  readonly sections: LocatedHeading[];
  /** The fields whose only heading was taken for a line of text. */
  readonly strays: string[];
}

export function chooseSections(
  headings: readonly LocatedHeading[],
  shape: ObjectShape,
  text: string,
): SectionChoice {
  const style = mainStyle(headings);
  const named = namesOf(headings.filter((heading) => heading.style === style));
  const others = namesOf(
    headings.filter((heading) => heading.isUnmistakable && heading.style !== style),
  );
  // Every heading again, at another level, is a second answer.
  const isRepeated = named.size > 1 && [...named].every((name) => others.has(name));
  const headingCount = (text.match(/^#{1,6} /gm) ?? []).length;
  const hasOwnHeadings =
    headingCount > headings.filter((heading) => heading.style.startsWith("#")).length;
  const choice: SectionChoice = { sections: [], strays: [] };
  for (const heading of headings) {
    if (heading.style === style || (heading.isUnmistakable && isRepeated)) {
      choice.sections.push(heading);
      continue;
    }
    if (!heading.isUnmistakable || named.has(heading.name)) continue;
    const above = choice.sections.at(-1);
    if (startsSectionAnyway(heading, above, shape, hasOwnHeadings)) choice.sections.push(heading);
    else choice.strays.push(heading.name);
  }
  return choice;
}
