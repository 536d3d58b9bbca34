// Finds the format's own tags. Values are raw text, so an XML parser could not read these replies.
import { findFieldName, type ObjectShape } from "../../shape/shape.js";

export interface Tag {
  readonly name: string;
  readonly attributes: string;
  readonly isClosing: boolean;
  /** Its place in the reply. */
  readonly from: number;
  readonly to: number;
}

const TAG = /<(\/?)([\p{L}_][\p{L}\p{N}_.-]{0,120})(\s[^<>]{0,300}|\/)?>/gu;
export const MAX_TAG_LENGTH = 430;
const NAME = /\b(?:name|id|key)\s*=\s*(?:["“”]([^"“”]*)["“”]|'([^']*)'|([^\s/]+))/i;

export const isEnvelope = ({ name }: Tag): boolean => /^(?:agently_)?output$/i.test(name);
export const isFieldTag = ({ name }: Tag): boolean => name.toLowerCase() === "field";
export const isEmptyTag = ({ attributes }: Tag): boolean => attributes.endsWith("/");

const ATTRIBUTE = /\s[\w:-]+\s*=\s*(?:["“”][^"“”]*["“”]|'[^']*'|[^\s/]+)/g;

/** Whether a tag lost its `>` and swallowed the start of its text, as in `<field name="a"one>`. */
export const hasStrayText = ({ attributes }: Tag): boolean =>
  !/^\s*$/.test(attributes.replace(ATTRIBUTE, "").replace(/\/$/, ""));

/** The tags in a piece of the reply that starts at `offset`. */
export function* findTags(text: string, offset: number): Generator<Tag> {
  for (const match of text.matchAll(TAG)) {
    const [whole, slash, name = "", attributes = ""] = match;
    const from = offset + match.index;
    yield { name, attributes, isClosing: slash === "/", from, to: from + whole.length };
  }
}

/** Where a tag starts that the next chunk may complete, or else the text's length. */
export function unfinishedTagIn(text: string): number {
  const start = text.lastIndexOf("<");
  const isNear = start >= 0 && text.length - start < MAX_TAG_LENGTH;
  return isNear && /^<\/?(?:[\p{L}_][^<>]*)?$/u.test(text.slice(start)) ? start : text.length;
}

/** The field that `<field name="a">` opens. Inside the envelope, `<a>` does so too. */
export function fieldOpenedBy(
  tag: Tag,
  shape: ObjectShape,
  isInEnvelope: boolean,
): string | undefined {
  const match = isFieldTag(tag) ? NAME.exec(tag.attributes) : null;
  if (!match) return isInEnvelope ? findFieldName(shape, tag.name) : undefined;
  const written = match[1] ?? match[2] ?? match[3] ?? "";
  return findFieldName(shape, written) ?? written;
}

/** The names in tags that opened no field, such as `field name="a">one</field>` or `<a>one</a>`. */
export function findDamagedTags(text: string): string[] {
  const closed = text.slice(0, Math.max(0, text.lastIndexOf("</")));
  const matches = closed.matchAll(
    /field\W{0,4}name\W{1,6}([^"'<>\n]{1,120})|<([\p{L}\p{N}_]{1,120})>/giu,
  );
  return Array.from(matches, ([, attribute, tag]) => attribute ?? tag ?? "");
}
