// Reads `<field>` tags, inside an `<output>` envelope or without one.
import { objectOf } from "../../instructions/legend.js";
import { XML_CORRECTIONS } from "../../instructions/syntax-corrections.js";
import {
  CUT_OFF,
  failedPayload,
  invalidReply,
  type Payload,
  type Reader,
  type ReaderContext,
  type ReadIssue,
  type ReadResult,
} from "../../parse/format.js";
import { Ledger } from "../../parse/leftover/ledger.js";
import { withoutFences } from "../../parse/leftover/prose.js";
import { takesText } from "../../parse/member-shape.js";
import { NO_CLOSING_MARK } from "../../parse/repairs.js";
import type { ObjectShape } from "../../shape/shape.js";
import { LiveSections } from "../sections/live-sections.js";
import { buildPayload } from "../sections/payload.js";
import type { ReplySection } from "../sections/section.js";
import { isRemark, LooseText } from "./loose-text.js";
import { hasDamagedClosing, OpenField, withoutCdata } from "./open-field.js";
import {
  fieldOpenedBy,
  findDamagedTags,
  findTags,
  hasStrayText,
  isEmptyTag,
  isEnvelope,
  isFieldTag,
  type Tag,
  unfinishedTagIn,
} from "./tags.js";

/** The note that a result carries for each repair, with an example of the mistake. */
const XML_REPAIRS = {
  /** `<title>`, for `<field name="title">`. */
  otherTag: "read a tag that is named after its field",
  /** `<![CDATA[a < b]]>` */
  cdata: "took the text out of its CDATA marks",
  /** `Close it with </field> at the end.</field>` */
  innerTag: "kept a closing tag in a text",
} as const;

/** How a group of fields ends: properly, without its `</output>`, or in mid-text. */
type Ending = "closed" | "unclosed" | "truncated";

const MAX_FIELDS = 20_000;
const DAMAGED_TAG = invalidReply(XML_CORRECTIONS.damagedTag);

export class XmlReader implements Reader {
  readonly #context: ReaderContext;
  readonly #shape: ObjectShape;
  readonly #payloads: Payload[] = [];
  readonly #ledger = new Ledger(/<\/field>(?=[ \t\r]*$)/gim);
  #live: LiveSections;
  /** The start of a tag that the next chunk may complete. */
  #pending = "";
  /** Where `#pending` starts in the reply. */
  #offset = 0;
  #sections: ReplySection[] = [];
  #seen = new Set<string>();
  #field: OpenField | undefined;
  /** The field that was closed last. A further `</field>` would show that it continues. */
  #lastField: OpenField | undefined;
  #isInEnvelope = false;
  /** The text since the last tag outside any field. */
  #between = new LooseText();
  #isAtLineStart = true;
  #fieldCount = 0;
  readonly #notes = new Set<string>();
  #issue: ReadIssue | undefined;

  constructor(context: ReaderContext) {
    this.#context = context;
    this.#shape = objectOf(context.shape);
    this.#live = new LiveSections(context);
  }

  isInValue(): boolean {
    if (this.#field) return true;
    const followsTag = this.#between.length < 200 && this.#between.start === "";
    return this.#isInEnvelope && (followsTag || !this.#isAtLineStart);
  }

  restartsAfter(following: string): boolean {
    return /^\s*(?:```\w*\s*)?<(?:agently_)?output>/i.test(following);
  }

  push(chunk: string): void {
    const text = this.#pending + chunk;
    const end = unfinishedTagIn(text);
    this.#pending = text.slice(end);
    this.#read(text.slice(0, end), this.#offset);
    this.#offset += end;
  }

  end(answer: string): ReadResult {
    this.#read(this.#pending, this.#offset);
    while (this.#field && !this.#issue) {
      if (!this.#split(this.#field)) break;
    }
    this.#closeAtEnd();
    const ledger = this.#ledger;
    for (const { text, place } of ledger.leftovers(answer)) {
      this.#noteDamagedTags(text);
      if (place !== "before" && hasDamagedClosing(text)) this.#issue ??= DAMAGED_TAG;
    }
    return { payloads: this.#issue ? [failedPayload(this.#issue)] : this.#payloads, ledger };
  }

  /** Closes whatever is still open when the reply ends. */
  #closeAtEnd(): void {
    // The start of `</output>` or `</agently_output>` shows that nothing else was to come.
    const isCutInTag = this.#pending !== "" && !/^<\/(?:[oa]|$)/i.test(this.#pending);
    const trailing = this.#between.text.slice(0, this.#between.length - this.#pending.length);
    const hasTrailingText = withoutFences(trailing).trim() !== "";
    const isEmptyEnvelope = this.#isInEnvelope && this.#sections.length === 0;
    if (this.#field || (isEmptyEnvelope && !hasTrailingText))
      this.#payloads.push(failedPayload(CUT_OFF));
    else if (isCutInTag || (this.#isInEnvelope && hasTrailingText))
      this.#closeEnvelope("truncated");
    else this.#closeEnvelope(this.#isInEnvelope ? "unclosed" : "closed");
  }

  #read(text: string, offset: number): void {
    let at = 0;
    for (const tag of text.includes("<") ? findTags(text, offset) : []) {
      if (this.#issue) return;
      this.#addText(text.slice(at, tag.from - offset));
      at = tag.to - offset;
      const isSyntax = this.#field ? this.#tagInField(this.#field, tag) : this.#tagOutside(tag);
      if (isSyntax) {
        this.#ledger.record("syntax", tag.from, tag.to);
        this.#isAtLineStart = false;
      } else {
        this.#addText(text.slice(tag.from - offset, at));
      }
    }
    this.#addText(text.slice(at));
  }

  #addText(text: string): void {
    if (text === "") return;
    this.#isAtLineStart = text.endsWith("\n");
    if (this.#field) {
      this.#field.content.add(text);
      this.#live.push(text);
    } else {
      this.#between.add(text);
    }
  }

  /** Reads a tag outside any field. Returns whether it is the format's syntax, and not text. */
  #tagOutside(tag: Tag): boolean {
    if (isEnvelope(tag)) {
      if (tag.isClosing) this.#checkBetween();
      this.#closeEnvelope(tag.isClosing || !this.#isInEnvelope ? "closed" : "unclosed");
      this.#isInEnvelope = !tag.isClosing;
    } else if (tag.isClosing) {
      if (!isFieldTag(tag) || !this.#extendLastField(tag)) return false;
    } else if (!this.#openField(tag)) {
      return false;
    }
    this.#between = new LooseText();
    return true;
  }

  #openField(tag: Tag): boolean {
    const name = fieldOpenedBy(tag, this.#shape, this.#isInEnvelope);
    const isInSentence =
      !this.#isInEnvelope && this.#sections.length === 0 && /[^\s>:] $|`$/.test(this.#between.end);
    if (name === undefined || isInSentence) return false;
    this.#countField();
    this.#checkBetween();
    if (name === "" || hasStrayText(tag)) this.#issue = DAMAGED_TAG;
    if (/\svalue\s*=/i.test(tag.attributes))
      this.#issue = invalidReply(XML_CORRECTIONS.valueInAttribute);
    this.#field = new OpenField(name, tag);
    this.#seen.add(name);
    this.#live.begin(name);
    if (isEmptyTag(tag)) this.#closeField(this.#field, "", tag.to);
    return true;
  }

  /** In `Use </field> to end.</field>`, the second tag shows that the first was text. */
  #extendLastField(tag: Tag): boolean {
    const field = this.#lastField;
    const last = field && this.#sections.pop();
    if (!field || !last) return false;
    const more = `</${tag.name}>${this.#between.text}`;
    const isDamaged =
      /^<\W?field/i.test(this.#between.start) ||
      tag.attributes.trim() !== "" ||
      isEmptyTag(field.tag);
    if (isDamaged) this.#issue = DAMAGED_TAG;
    this.#noteDamagedTags(`${more}</`);
    this.#notes.add(XML_REPAIRS.innerTag);
    this.#sections.push({ name: last.name, text: last.text + more });
    this.#ledger.record("value", tag.from - this.#between.length, tag.from);
    return true;
  }

  /** Reads a tag inside a field. Returns whether it is the format's syntax, and not text. */
  #tagInField(field: OpenField, tag: Tag): boolean {
    if (isEnvelope(tag)) return this.#envelopeInField(field, tag);
    if (!field.isClosedBy(tag) || isEmptyTag(tag)) return false;
    if (!tag.isClosing) {
      this.#openingInField(field, tag);
      return false;
    }
    if (field.depth > 0) {
      field.depth--;
      return false;
    }
    this.#closeField(field, field.content.text, tag.from);
    return true;
  }

  /**
   * If the envelope ends while a field is open, the field's closing tag was left out, or was paired
   * with a tag in its text.
   */
  #envelopeInField(field: OpenField, tag: Tag): boolean {
    const endsReply =
      tag.isClosing && field.envelopes === 0 && field.splitAt === undefined && this.#isInEnvelope;
    if (endsReply) this.#countField();
    if (endsReply && this.#isAtLineStart) {
      this.#closeUnmarked(field, field.content.length);
      return this.#tagOutside(tag);
    }
    field.envelopes = Math.max(0, field.envelopes + (tag.isClosing ? -1 : 1));
    return false;
  }

  /** An opening tag inside a field is text, or the next field if this one is never closed. */
  #openingInField(field: OpenField, tag: Tag): void {
    const name = fieldOpenedBy(tag, this.#shape, this.#isInEnvelope);
    const isToCome = name !== undefined && this.#shape.fields.has(name) && !this.#seen.has(name);
    if (isToCome && field.envelopes === 0) field.splitAt ??= field.content.length;
    if (name !== undefined || !isFieldTag(tag)) field.depth++;
  }

  /** Ends a field that was never closed where the next one opens, and reads on from there. */
  #split(field: OpenField): boolean {
    const { splitAt, content } = field;
    const rest = content.text.slice(splitAt);
    if (splitAt === undefined || !/<\/(?:agently_)?output>/i.test(rest)) return false;
    // In `Open with <field name="b"> first.`, the tag is as likely part of the sentence.
    if (/\S[ `]$/.test(content.text.slice(Math.max(0, splitAt - 2), splitAt)))
      this.#issue = DAMAGED_TAG;
    this.#closeUnmarked(field, splitAt);
    this.#read(rest, field.tag.to + splitAt);
    return true;
  }

  #closeUnmarked(field: OpenField, length: number): void {
    const text = field.unclosedText(this.#shape, length);
    if (text === undefined) this.#issue = DAMAGED_TAG;
    this.#noteDamagedTags(field.content.text.slice(0, length));
    this.#notes.add(NO_CLOSING_MARK);
    this.#closeField(field, text ?? "", field.tag.to + length);
  }

  #closeField(field: OpenField, text: string, end: number): void {
    const content = withoutCdata(text);
    if (content !== text) this.#notes.add(XML_REPAIRS.cdata);
    if (!isFieldTag(field.tag)) this.#notes.add(XML_REPAIRS.otherTag);
    this.#sections.push({ name: field.name, text: content });
    this.#ledger.record("value", field.tag.from, end);
    this.#field = undefined;
    this.#lastField = field;
    this.#between = new LooseText();
    this.#live.finish();
  }

  /** Makes one payload of the fields so far. A reply may have several, such as an echo first. */
  #closeEnvelope(ending: Ending): void {
    if (this.#sections.length === 0) return;
    const payload = buildPayload(this.#sections, {
      context: this.#context,
      ledger: this.#ledger,
      hasClosingMark: true,
    });
    const isFull = [...this.#shape.fields.keys()].every((name) => this.#seen.has(name));
    if (payload) {
      this.#live.close();
      const notes = [...this.#notes, ...payload.notes];
      if (ending !== "closed") notes.push(NO_CLOSING_MARK);
      const isWhole = ending === "closed" || (ending === "unclosed" && isFull);
      this.#payloads.push({ ...payload, notes, issue: isWhole ? payload.issue : CUT_OFF });
    } else if (this.#payloads.length === 0) {
      this.#context.view?.reset();
      this.#live = new LiveSections(this.#context);
    }
    this.#sections = [];
    this.#seen = new Set();
    this.#lastField = undefined;
  }

  /** In `a</field> b <field ...>`, the first tag may be text, and the real closing tag missing. */
  #checkBetween(): void {
    const last = this.#lastField && this.#shape.fields.get(this.#lastField.name);
    if (this.#isInEnvelope && last && takesText(last) && !isRemark(this.#between.text))
      this.#issue ??= invalidReply(XML_CORRECTIONS.textAfterField);
  }

  #noteDamagedTags(text: string): void {
    for (const name of findDamagedTags(text)) this.#ledger.strayKeys.add(name);
  }

  #countField(): void {
    if (++this.#fieldCount > MAX_FIELDS) this.#issue = invalidReply(XML_CORRECTIONS.tooManyTags);
  }
}
