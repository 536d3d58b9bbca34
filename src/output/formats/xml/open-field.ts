// A field whose closing tag has not come yet.
import { GrowingText } from "../../../core/growing-text.js";
import { fieldFor, type ObjectShape } from "../../shape/shape.js";
import { LONGEST_TAG, type Tag } from "./tags.js";

const LAST_TAG = /<\/?([\p{L}_][\p{L}\p{N}_.-]{0,120})\/?>?$/u;
/** `/field>`, `<//field>` or `</field name`: what a slip leaves of a closing tag. */
const REMAINS_OF_TAG = /[<>/]\W{0,3}field\W{0,4}$/i;

export class OpenField {
  readonly content = new GrowingText();
  /** Tags of the same name, and envelopes, that its own text has opened. */
  depth = 0;
  envelopes = 0;
  /** Where in the content a field that is still to come was opened, in case its own closing tag was left out. */
  splitAt: number | undefined;

  constructor(
    readonly name: string,
    readonly tag: Tag,
  ) {}

  isClosedBy(tag: Tag): boolean {
    return tag.name.toLowerCase() === this.tag.name.toLowerCase();
  }

  /**
   * Its text where no closing tag ends it. A last `<field>`, or a `</name>` that closes nothing in the text, was meant
   * as one. It is `undefined` where the text ends in something else that may be.
   */
  unclosedText(shape: ObjectShape, length = this.content.length): string | undefined {
    const text = this.content.text.slice(0, length).trimEnd();
    const [tag = "", name = ""] = LAST_TAG.exec(text.slice(-LONGEST_TAG)) ?? [];
    const isOwnName =
      tag.startsWith("</") && fieldFor(shape, name) === this.name && !text.includes(`<${name}`);
    if (isOwnName || name.toLowerCase() === "field") return text.slice(0, -tag.length);
    return REMAINS_OF_TAG.test(text.slice(-LONGEST_TAG)) ? undefined : text;
  }
}

/** Whether text outside the fields ends in a damaged closing tag, so that the tag before it may have been text. */
export function hasDamagedClosing(text: string): boolean {
  const end = text.trimEnd().slice(-LONGEST_TAG);
  return REMAINS_OF_TAG.test(end) && !/<\/field>$/i.test(end) && !/[.,`]$/.test(end);
}

export function withoutCdata(text: string): string {
  const content = text.trim();
  const isCdata =
    content.startsWith("<![CDATA[") && content.indexOf("]]>") === content.length - "]]>".length;
  return isCdata ? content.slice("<![CDATA[".length, -"]]>".length) : text;
}
