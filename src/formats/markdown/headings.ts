import { fieldFor, type ObjectShape } from "../../shape/shape.js";

export const LONGEST_HEADING = 200;

export interface Heading {
  readonly name: string;
  /** How it is marked, such as `###`, `**` or `:`. A reply's real headings share one style. */
  readonly style: string;
  /** Where the section's text starts in the line. */
  readonly length: number;
  /** Whether it is a heading even among others of another style, where it could be a line of their text. */
  readonly isSure: boolean;
}

const MARKED = /^ {0,3}(?:(#{1,6})[ \t]*|(?=\*\*|__))/;

function fieldNamed(shape: ObjectShape, label: string): string | undefined {
  const exact = label.trim();
  const bare = exact
    .replace(/^\**(?:\d{1,2}[.)]|\p{Extended_Pictographic}\uFE0F?) /u, "")
    .replace(/ ?[(（][^()]{1,40}[)）](?=[*:：]*$)/, "")
    .replace(/^[\s*`"'[【]+|[\s*`"'\]】:：#]+$/g, "")
    .replace(/^__(.+)__$/, "$1");
  return fieldFor(shape, exact) ?? (bare === "" ? undefined : fieldFor(shape, bare));
}

/** The heading that a line is or starts with, if it names a field. */
export function headingOf(line: string, shape: ObjectShape): Heading | undefined {
  const start = line.slice(0, LONGEST_HEADING);
  const marked = MARKED.exec(start);
  const style = marked ? (marked[1] ?? "**") : ":";
  const from = marked?.[0].length ?? 0;
  const length = start.includes("<!--") ? start.indexOf("<!--") : line.length;
  const whole = marked && length <= LONGEST_HEADING ? fieldNamed(shape, line.slice(from, length)) : undefined;
  if (whole !== undefined) {
    const isSure = style !== "**" || Boolean(shape.fields.get(whole)?.ensure) || start.includes(whole);
    return { name: whole, style, length, isSure };
  }
  const colon = /[:：](?:\*\*|__)?/.exec(start);
  const name =
    colon && (marked || /^\p{L}/u.test(start)) ? fieldNamed(shape, start.slice(from, colon.index)) : undefined;
  return colon && name !== undefined
    ? { name, style, length: colon.index + colon[0].length, isSure: style.startsWith("#") }
    : undefined;
}
