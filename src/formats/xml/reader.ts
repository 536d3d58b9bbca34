// Values are raw text, so this finds the format's own tags and is no XML parser.
import { GrowingText } from "../../core/growing-text.js";
import {
  CUT_OFF,
  type Fault,
  malformed,
  NO_CLOSING_MARK,
  type Payload,
  type Reader,
  type ReaderContext,
} from "../../reply/format.js";
import { fieldFor, type ObjectShape } from "../../shape/shape.js";
import { objectOf } from "../sections/comment.js";
import { LiveSections } from "../sections/live-sections.js";
import { LooseText } from "../sections/loose-text.js";
import { payloadOf, type Section } from "../sections/values.js";

const TAG = /<(\/?)([\p{L}_][\p{L}\p{N}_.-]{0,120})(\s[^<>]{0,300}|\/)?>/gu;
const LONGEST_TAG = 430;
const NAME = /\b(?:name|id|key)\s*=\s*(?:["“”]([^"“”]*)["“”]|'([^']*)'|([^\s/]+))/i;
const LAST_TAG = /<\/?([\p{L}_][\p{L}\p{N}_.-]{0,120})\/?>?$/u;
const ENVELOPE = /^(?:agently_)?output$/i;
const MOST_FIELDS = 20_000;

interface OpenField {
  readonly name: string;
  readonly tag: string;
  content: GrowingText;
  /** Tags of the same name, and envelopes, that its own text has opened. */
  depth: number;
  envelopes: number;
  /** Where a field that is still to come was opened inside it, in case its own closing tag was left out. */
  splitAt?: number;
}

export class XmlReader implements Reader {
  readonly #context: ReaderContext;
  readonly #shape: ObjectShape;
  readonly #payloads: Payload[] = [];
  #live: LiveSections;
  #pending = "";
  #sections: Section[] = [];
  #seen = new Set<string>();
  #field: OpenField | undefined;
  #isInEnvelope = false;
  /** The text since the last tag outside any field. */
  #between = new LooseText();
  #isAtLineStart = true;
  #fieldCount = 0;
  #hasSlips = false;
  #fault: Fault | undefined;

  constructor(context: ReaderContext) {
    this.#context = context;
    this.#shape = objectOf(context.shape);
    this.#live = new LiveSections(context);
  }

  isInValue(): boolean {
    return (
      this.#field !== undefined || (this.#isInEnvelope && this.#between.length < 200 && this.#between.start === "")
    );
  }

  restartsAfter(following: string): boolean {
    return /^\s*(?:```\w*\s*)?<(?:agently_)?output>/i.test(following);
  }

  push(chunk: string): void {
    const text = this.#pending + chunk;
    const lastOpening = text.lastIndexOf("<");
    const isUnfinished =
      lastOpening >= 0 &&
      text.length - lastOpening < LONGEST_TAG &&
      /^<\/?(?:[\p{L}_][^<>]*)?$/u.test(text.slice(lastOpening));
    this.#pending = isUnfinished ? text.slice(lastOpening) : "";
    this.#read(isUnfinished ? text.slice(0, lastOpening) : text);
  }

  end(): Payload[] {
    const isCutInTag = this.#pending !== "" && !/^<\/(?:[oa]|$)/i.test(this.#pending);
    this.#read(this.#pending);
    while (
      this.#field?.splitAt !== undefined &&
      /<\/(?:agently_)?output>/i.test(this.#field.content.text.slice(this.#field.splitAt)) &&
      !this.#fault
    )
      this.#split(this.#field);
    const rest = this.#between.text
      .slice(0, this.#between.length - this.#pending.length)
      .replace(/```\s*$/, "")
      .trim();
    if (this.#field) this.#payloads.push({ raw: null, notes: [], fault: CUT_OFF });
    else if (this.#isInEnvelope && this.#sections.length === 0) {
      if (rest === "") this.#payloads.push({ raw: null, notes: [], fault: CUT_OFF });
    } else if (this.#isInEnvelope) this.#closeEnvelope(rest === "" && !isCutInTag ? "unmarked" : "cut");
    else this.#closeEnvelope(isCutInTag ? "cut" : "marked");
    return this.#fault ? [{ raw: null, notes: [], fault: this.#fault }] : this.#payloads;
  }

  #read(text: string): void {
    let at = 0;
    for (const match of text.includes("<") ? text.matchAll(TAG) : []) {
      if (this.#fault) return;
      this.#content(text.slice(at, match.index));
      at = match.index + match[0].length;
      const [tag, slash, name = "", attributes = ""] = match;
      const isOwn = this.#field
        ? this.#tagInField(this.#field, slash === "/", name, attributes)
        : this.#tagOutside(slash === "/", name, attributes);
      if (isOwn) this.#isAtLineStart = false;
      else this.#content(tag);
    }
    this.#content(text.slice(at));
  }

  #content(text: string): void {
    if (text === "") return;
    this.#isAtLineStart = text.endsWith("\n");
    if (!this.#field) this.#between.add(text);
    else {
      this.#field.content.add(text);
      this.#live.push(text);
    }
  }

  #nameOf(tag: string, attributes: string): string | undefined {
    const match = tag.toLowerCase() === "field" ? NAME.exec(attributes) : null;
    const written = match ? (match[1] ?? match[2] ?? match[3] ?? "") : undefined;
    return written === undefined
      ? this.#isInEnvelope
        ? fieldFor(this.#shape, tag)
        : undefined
      : (fieldFor(this.#shape, written) ?? written);
  }

  #tagOutside(isClosing: boolean, tag: string, attributes: string): boolean {
    if (ENVELOPE.test(tag)) {
      this.#closeEnvelope(isClosing || !this.#isInEnvelope ? "marked" : "unmarked");
      this.#isInEnvelope = !isClosing;
    } else if (isClosing) return tag.toLowerCase() === "field" && this.#strayClosing(tag);
    else {
      const name = this.#nameOf(tag, attributes);
      const isInSentence = !this.#isInEnvelope && this.#sections.length === 0 && /[^\s>:] $|`$/.test(this.#between.end);
      if (name === undefined || isInSentence) return false;
      if (++this.#fieldCount > MOST_FIELDS) this.#fault = malformed("repeats its tags");
      this.#field = { name, tag: tag.toLowerCase(), content: new GrowingText(), depth: 0, envelopes: 0 };
      this.#seen.add(name);
      this.#live.begin(name);
      if (/\svalue\s*=/i.test(attributes)) this.#fault = malformed("has a value in an attribute");
      if (attributes.endsWith("/")) this.#closeField(this.#field);
    }
    this.#between = new LooseText();
    return true;
  }

  /** A second `</field>` shows that the first was part of the text. */
  #strayClosing(tag: string): boolean {
    if (/^<field/i.test(this.#between.start)) this.#fault = malformed('has a tag that is not <field name="...">');
    const last = this.#sections.pop();
    if (last) this.#sections.push({ name: last.name, text: `${last.text}</${tag}>${this.#between.text}` });
    else if (this.#payloads.length > 0 && this.#isAtLineStart) this.#fault = malformed("has a </field> after its end");
    if (last) this.#between = new LooseText();
    return last !== undefined;
  }

  #tagInField(field: OpenField, isClosing: boolean, tag: string, attributes: string): boolean {
    if (ENVELOPE.test(tag)) {
      if (
        isClosing &&
        field.envelopes === 0 &&
        field.splitAt === undefined &&
        this.#isInEnvelope &&
        this.#endsUnclosed(field)
      )
        return this.#tagOutside(true, tag, "");
      field.envelopes = Math.max(0, field.envelopes + (isClosing ? -1 : 1));
    } else if (tag.toLowerCase() === field.tag && !attributes.endsWith("/")) {
      if (isClosing && field.depth === 0) {
        this.#closeField(field);
        return true;
      }
      const name = isClosing ? undefined : this.#nameOf(tag, attributes);
      if (name !== undefined && this.#shape.fields.has(name) && !this.#seen.has(name) && field.envelopes === 0)
        field.splitAt ??= field.content.length;
      if (isClosing || name !== undefined || field.tag !== "field") field.depth += isClosing ? -1 : 1;
    }
    return false;
  }

  /** The envelope ends while a field is open: its closing tag was left out, or taken by a tag in its text. */
  #endsUnclosed(field: OpenField): boolean {
    if (++this.#fieldCount > MOST_FIELDS) this.#fault = malformed("repeats its tags");
    if (!this.#isAtLineStart) return false;
    this.#closeUnmarked(field);
    return true;
  }

  #split(field: OpenField): void {
    const rest = field.content.text.slice(field.splitAt);
    field.content = new GrowingText(field.content.text.slice(0, field.splitAt));
    this.#closeUnmarked(field);
    this.#read(rest);
  }

  /** A last `<field>`, or a `</name>` that closes nothing in the text, was meant as the closing tag. */
  #closeUnmarked(field: OpenField): void {
    const text = field.content.text.trimEnd();
    const [tag = "", name = ""] = LAST_TAG.exec(text.slice(-LONGEST_TAG)) ?? [];
    const isOwnName = tag.startsWith("</") && fieldFor(this.#shape, name) === field.name && !text.includes(`<${name}`);
    if (isOwnName || name.toLowerCase() === "field") field.content = new GrowingText(text.slice(0, -tag.length));
    this.#hasSlips = true;
    this.#closeField(field);
  }

  #closeField({ name, content: { text } }: OpenField): void {
    const content = text.trim();
    const isCdata = content.startsWith("<![CDATA[") && content.indexOf("]]>") === content.length - 3;
    this.#sections.push({ name, text: isCdata ? content.slice(9, -3) : text });
    this.#field = undefined;
    this.#between = new LooseText();
    this.#live.finish();
  }

  #closeEnvelope(ending: "marked" | "unmarked" | "cut"): void {
    if (this.#sections.length === 0) return;
    const payload = payloadOf(this.#sections, this.#context, true, this.#hasSlips ? [NO_CLOSING_MARK] : []);
    const isFull = [...this.#shape.fields.keys()].every((name) => this.#seen.has(name));
    if (payload) {
      this.#live.close();
      if (ending === "marked") this.#payloads.push(payload);
      else
        this.#payloads.push(
          ending === "unmarked" && isFull
            ? { ...payload, notes: [...payload.notes, NO_CLOSING_MARK] }
            : { ...payload, fault: CUT_OFF },
        );
    } else if (this.#payloads.length === 0) {
      this.#context.view?.withdraw();
      this.#live = new LiveSections(this.#context);
    }
    this.#sections = [];
    this.#seen = new Set();
  }
}
