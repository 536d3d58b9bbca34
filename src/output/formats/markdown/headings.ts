// Recognizes a heading that names a field, in the many ways that models write one.
import { findFieldName, looseName, type ObjectShape } from "../../shape/shape.js";

export const MAX_HEADING_LENGTH = 200;

export interface Heading {
  readonly name: string;
  /** How it is marked, such as `###`, `**` or `:`. A reply's real headings share one style. */
  readonly style: string;
  /** Where the section's text starts in the line. */
  readonly length: number;
  /** Whether it looks like a heading even among others of another style. `Title: Dr` does not. */
  readonly isUnmistakable: boolean;
  /** Whether it spells the name as the instructions do. */
  readonly isExact: boolean;
}

const MARKED = /^ {0,3}(?:(#{1,6})[ \t]*|(?=\*\*|__))/;
/** `1. Title` or `📝 Title` */
const NUMBER_OR_EMOJI = /^\**(?:\d{1,2}[.)]|\p{Extended_Pictographic}\uFE0F?) /u;
/** `Title (text)` */
const REMARK = / ?[(（][^()]{1,40}[)）](?=[*:：]*$)/;
/** `**Title:**`, `[Title]` or `Title ###` */
const DECORATION = /^[\s*`"'[【]+|[\s*`"'\]】:：#]+$/g;

function fieldNamed(shape: ObjectShape, label: string): string | undefined {
  const exact = label.trim();
  const plain = exact.replace(NUMBER_OR_EMOJI, "").replace(REMARK, "").replace(DECORATION, "");
  const name = plain.replace(/^__(.+)__$/, "$1");
  const field =
    findFieldName(shape, exact) ?? (name === "" ? undefined : findFieldName(shape, name));
  // In `### title]`, nothing opened the bracket: it starts the text, which lost its line break.
  const runsOn =
    field !== undefined &&
    exact.startsWith(field) &&
    /^[\]*`"'\\_-]/.test(exact.slice(field.length));
  return runsOn && !shape.fields.has(exact) ? undefined : field;
}

/** The heading that a line is or starts with, if it names a field. */
export function parseHeading(line: string, shape: ObjectShape): Heading | undefined {
  const start = line.slice(0, MAX_HEADING_LENGTH);
  const marked = MARKED.exec(start);
  const style = marked ? (marked[1] ?? "**") : ":";
  const from = marked?.[0].length ?? 0;
  const label = { start, style, from };
  if (marked) return wholeLineHeading(line, label, shape) ?? headingBeforeColon(label, shape);
  return /^\p{L}/u.test(start) ? headingBeforeColon(label, shape) : undefined;
}

/** The start of a line that may be a heading. Its words begin at `from`, after any marks. */
interface Label {
  readonly start: string;
  readonly style: string;
  readonly from: number;
}

/**
 * Reads a heading that fills its line, such as `### title` or `**title**`. An HTML comment after
 * it belongs to the section.
 */
function wholeLineHeading(
  line: string,
  { start, style, from }: Label,
  shape: ObjectShape,
): Heading | undefined {
  const length = start.includes("<!--") ? start.indexOf("<!--") : line.length;
  if (length > MAX_HEADING_LENGTH) return undefined;
  const name = fieldNamed(shape, line.slice(from, length));
  if (name === undefined) return undefined;
  const isExact = start.includes(name);
  const isUnmistakable = style !== "**" || isExact || Boolean(shape.fields.get(name)?.ensure);
  return { name, style, length, isUnmistakable, isExact };
}

/**
 * Reads a heading such as `title: Dune` or `**Title:** Dune`, where the text starts on the
 * heading's line.
 */
function headingBeforeColon(
  { start, style, from }: Label,
  shape: ObjectShape,
): Heading | undefined {
  const colon = /[:：](?:\*\*|__)?[ \t]*/.exec(start);
  if (!colon) return undefined;
  const words = start.slice(from, colon.index);
  const name = fieldNamed(shape, words);
  if (name === undefined) return undefined;
  const length = colon.index + colon[0].length;
  return {
    name,
    style,
    length,
    isUnmistakable: style.startsWith("#"),
    isExact: words.includes(name),
  };
}

/** The names whose heading lost a line break, as in `one.### action` and `### actionsearch`. */
export function findDamagedHeadings(text: string, names: readonly string[]): string[] {
  const found = new Set<string>();
  for (const [, label = ""] of text.matchAll(/(?:##[ \t]{0,8}|# )(?=([^\s#][^\n]{0,120}))/g)) {
    const loose = looseName(label.replace(DECORATION, ""));
    // `### notes on usage` is a heading of the text's own.
    const runsOn = (name: string): boolean =>
      label.startsWith(name) && !/^s? \p{L}/u.test(label.slice(name.length));
    for (const name of names) if (loose === looseName(name) || runsOn(name)) found.add(name);
  }
  return [...found];
}
