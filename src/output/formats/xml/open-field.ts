// An XML field that is being read, and how its text ends if its closing tag is missing or damaged.
import { GrowingText } from "../../../core/growing-text.js";
import { findFieldName, type ObjectShape } from "../../shape/shape.js";
import { MAX_TAG_LENGTH, type Tag } from "./tags.js";

const LAST_TAG = /<\/?([\p{L}_][\p{L}\p{N}_.-]{0,120})\/?>?$/u;
/** `/field>`, `<//field>` or `</field name`: a closing tag with a typo. */
const REMAINS_OF_TAG = /[<>/]\W{0,3}field\W{0,4}$/i;

export class OpenField {
  readonly content = new GrowingText();
  /** How many tags of the field's own name are open inside its text. */
  depth = 0;
  /** How many `<output>` tags are open inside its text. */
  envelopes = 0;
  /** Where a later field opens in the text. This one ends there if it is never closed. */
  splitAt: number | undefined;

  constructor(
    readonly name: string,
    readonly tag: Tag,
  ) {}

  isClosedBy(tag: Tag): boolean {
    return tag.name.toLowerCase() === this.tag.name.toLowerCase();
  }

  /**
   * The text of a field that was never closed. A final `<field>`, or a final `</name>` that closes
   * nothing in the text, was meant as the closing tag and is dropped. The result is `undefined` if
   * the text ends in something else that may be a damaged closing tag.
   */
  unclosedText(shape: ObjectShape, length = this.content.length): string | undefined {
    const text = this.content.text.slice(0, length).trimEnd();
    const [tag = "", name = ""] = LAST_TAG.exec(text.slice(-MAX_TAG_LENGTH)) ?? [];
    const isOwnName =
      tag.startsWith("</") &&
      findFieldName(shape, name) === this.name &&
      !text.includes(`<${name}`);
    if (isOwnName || name.toLowerCase() === "field") return text.slice(0, -tag.length);
    return REMAINS_OF_TAG.test(text.slice(-MAX_TAG_LENGTH)) ? undefined : text;
  }
}

/** Whether leftover text ends in a damaged closing tag. The tag before it may then be text. */
export function hasDamagedClosing(text: string): boolean {
  const end = text.trimEnd().slice(-MAX_TAG_LENGTH);
  return REMAINS_OF_TAG.test(end) && !/<\/field>$/i.test(end) && !/[.,`]$/.test(end);
}

/** The text inside a CDATA section that surrounds all of it; else the text itself. */
export function withoutCdata(text: string): string {
  const content = text.trim();
  const isCdata =
    content.startsWith("<![CDATA[") && content.indexOf("]]>") === content.length - "]]>".length;
  return isCdata ? content.slice("<![CDATA[".length, -"]]>".length) : text;
}
