// Reads a reply made of `### name` sections. Headings are collected as the lines arrive, and the
// live view follows them. Which of them really start a section is decided at the end.
import { objectOf } from "../../instructions/legend.js";
import { MARKDOWN_CORRECTIONS } from "../../instructions/syntax-corrections.js";
import {
  failedPayload,
  invalidReply,
  type Payload,
  type Reader,
  type ReaderContext,
  type ReadResult,
} from "../../parse/format.js";
import { Ledger } from "../../parse/leftover/ledger.js";
import { takesText } from "../../parse/member-shape.js";
import { Bare, isRawObject, type Raw } from "../../parse/raw.js";
import { KEPT_DIVIDER } from "../../parse/repairs.js";
import type { ObjectShape } from "../../shape/shape.js";
import { LiveSections } from "../sections/live-sections.js";
import { buildPayload } from "../sections/payload.js";
import type { ReplySection } from "../sections/section.js";
import { chooseSections, type LocatedHeading } from "./choose-sections.js";
import { checkDividers, findDividers, lengthBeforeRule } from "./dividers.js";
import { Fences, type Range } from "./fences.js";
import { findDamagedHeadings, type Heading, MAX_HEADING_LENGTH, parseHeading } from "./headings.js";

/** The note of a repair: `## Title:` or `**title**` was read as `### title`. */
const OTHER_HEADING = "read a heading that is written otherwise than asked";
/** The start of a line that is, or may still become, a marked heading or a code fence. */
const MAY_BE_MARKED = /^ {0,3}(?:[#*_`~]|$)/;
const MAX_HEADINGS = 10_000;

/** Whether all of a section became its field's text. */
function isText({ fields }: ObjectShape, { name }: ReplySection, payload: Raw): boolean {
  const field = fields.get(name);
  const value = isRawObject(payload) ? payload[name] : undefined;
  return (
    field !== undefined &&
    takesText(field) &&
    value instanceof Bare &&
    typeof value.value === "string"
  );
}

export class MarkdownReader implements Reader {
  readonly #context: ReaderContext;
  readonly #shape: ObjectShape;
  readonly #live: LiveSections;
  readonly #fences = new Fences();
  readonly #headings: LocatedHeading[] = [];
  /** Headings inside the open fence, which count only if it is never closed. */
  #fenced: LocatedHeading[] = [];
  readonly #seen = new Set<string>();
  #length = 0;
  #lineStart = 0;
  /** The start of the current line, until it is known not to be a heading or fence. */
  #line: string | undefined = "";
  /** The style of the headings, as far as the live view can know it. */
  #style: string | undefined;

  constructor(context: ReaderContext) {
    this.#context = context;
    this.#shape = objectOf(context.shape);
    this.#live = new LiveSections(context);
  }

  get #hasMarkedHeadings(): boolean {
    return this.#style !== undefined && this.#style !== ":";
  }

  isInValue(): boolean {
    if (this.#hasMarkedHeadings || (this.#style !== undefined && this.#line !== "")) return true;
    return this.#line !== undefined && parseHeading(this.#line, this.#shape) !== undefined;
  }

  restartsAfter(following: string, isAtLineStart: boolean): boolean {
    if (this.#fences.open) return false;
    const heading = parseHeading(following.trimStart().split("\n")[0] ?? "", this.#shape);
    const followsProse = (this.#headings[0]?.offset ?? 0) > 20;
    const startsAgain =
      heading !== undefined && (this.#seen.has(heading.name) || !this.#hasMarkedHeadings);
    return startsAgain || (isAtLineStart && followsProse);
  }

  push(text: string): void {
    const base = this.#length;
    this.#length += text.length;
    for (let at = 0; at < text.length; ) {
      const newline = text.indexOf("\n", at);
      const end = newline < 0 ? text.length : newline;
      this.#addToLine(text.slice(at, end), newline >= 0);
      if (newline < 0) return;
      this.#live.push("\n");
      at = newline + 1;
      this.#lineStart = base + at;
      this.#line = "";
    }
  }

  /** Holds back the start of a line until it is clear whether the line is a heading. */
  #addToLine(piece: string, endsLine: boolean): void {
    if (this.#line === undefined) {
      this.#live.push(piece);
      return;
    }
    this.#line += piece;
    const isPlain = this.#hasMarkedHeadings && !MAY_BE_MARKED.test(this.#line);
    if (endsLine || isPlain || this.#line.length > MAX_HEADING_LENGTH) this.#classify(this.#line);
  }

  end(answer: string): ReadResult {
    if (this.#line) this.#classify(this.#line);
    this.#live.close();
    const ledger = new Ledger();
    if (this.#headings.length >= MAX_HEADINGS)
      return {
        payloads: [failedPayload(invalidReply(MARKDOWN_CORRECTIONS.tooManyHeadings))],
        ledger,
      };
    const marks = [...this.#headings, ...this.#fenced.filter(({ name }) => !this.#seen.has(name))];
    const { sections: headings, strays } = chooseSections(marks, this.#shape, answer);
    if (headings.length === 0) return { payloads: [], ledger };
    const sections = this.#splitSections(answer, headings, ledger);
    const named = new Set(headings.map(({ name }) => name));
    const absent = [...this.#shape.fields.keys()].filter((name) => !named.has(name));
    for (const name of [...strays, ...this.#findDamaged(answer, headings, absent)])
      ledger.strayKeys.add(name);
    const payload = buildPayload(sections, {
      context: this.#context,
      ledger,
      hasClosingMark: false,
    });
    if (!payload) return { payloads: [], ledger };
    return { payloads: [this.#checkMarkup(payload, headings, sections, absent)], ledger };
  }

  /** Cuts the reply at its headings, and records in the ledger which text was used. */
  #splitSections(
    answer: string,
    headings: readonly LocatedHeading[],
    ledger: Ledger,
  ): ReplySection[] {
    return headings.map(({ name, offset, length }, index) => {
      const start = offset + length;
      const whole = answer.slice(start, headings[index + 1]?.offset ?? this.#endIn(answer));
      const text = whole.slice(0, lengthBeforeRule(whole));
      ledger.record("syntax", offset, start);
      ledger.record("value", start, start + text.length);
      return { name, text };
    });
  }

  /** Adds to a payload what its headings and the dividers in its texts call for. */
  #checkMarkup(
    payload: Payload,
    headings: readonly LocatedHeading[],
    sections: readonly ReplySection[],
    absent: readonly string[],
  ): Payload {
    const isAsAsked = headings.every(({ style, isExact }) => style === "###" && isExact);
    const notes: string[] = isAsAsked ? [...payload.notes] : [OTHER_HEADING, ...payload.notes];
    let { issue } = payload;
    for (const [index, section] of sections.entries()) {
      // Text after any other kind of value is leftover text, which is judged later.
      if (!isText(this.#shape, section, payload.raw)) continue;
      const { style } = headings[index] as LocatedHeading;
      const dividers = findDividers(section.text, style);
      const isLast = index === sections.length - 1;
      issue ??= checkDividers(section, dividers, { style, isLast, absent });
      if (isLast && dividers.length > 0) notes.push(KEPT_DIVIDER);
    }
    return { raw: payload.raw, notes, issue };
  }

  /** The last section ends with the reply, or with the fence that wraps the reply. */
  #endIn(answer: string): number {
    const { open, isWrapped } = this.#fences;
    return open?.isBare && isWrapped && this.#fenced.length === 0 ? open.from : answer.length;
  }

  /** The absent fields that have a damaged heading somewhere outside the code fences. */
  #findDamaged(
    answer: string,
    headings: readonly LocatedHeading[],
    absent: readonly string[],
  ): string[] {
    if (absent.length === 0) return [];
    // With one fence left open, which of the others pair up is a guess.
    const isOdd = this.#fences.open && this.#endIn(answer) === answer.length;
    const known: Range[] = headings.map(({ offset, length }) => ({
      from: offset,
      to: offset + length,
    }));
    const ranges = known.concat(isOdd ? [] : this.#fences.closed).sort((a, b) => a.from - b.from);
    const texts = [...ranges, { from: answer.length }].map(({ from }, at) =>
      answer.slice(ranges[at - 1]?.to ?? 0, from),
    );
    return findDamagedHeadings(texts.join("\n"), absent);
  }

  /** Decides whether a line is a fence, a heading or text, and passes it on to the live view. */
  #classify(line: string): void {
    this.#line = undefined;
    const isFence = this.#fences.read(
      line.slice(0, MAX_HEADING_LENGTH),
      this.#lineStart,
      this.#style !== undefined,
    );
    if (isFence && !this.#fences.open) this.#fenced = [];
    const marks = this.#fences.open ? this.#fenced : this.#headings;
    const mayBeHeading =
      !isFence && line !== "" && (!this.#hasMarkedHeadings || MAY_BE_MARKED.test(line));
    const heading =
      mayBeHeading && marks.length < MAX_HEADINGS ? parseHeading(line, this.#shape) : undefined;
    if (heading) marks.push({ ...heading, offset: this.#lineStart });
    if (!heading || this.#fences.open || this.#isShownAsText(heading)) {
      this.#live.push(line);
      return;
    }
    if (this.#style === undefined || heading.style === "###") this.#style = heading.style;
    this.#seen.add(heading.name);
    this.#live.begin(heading.name);
    this.#live.push(line.slice(heading.length));
  }

  /** A heading in another style is most likely text if it repeats a field or respells its name. */
  #isShownAsText({ name, style, isExact }: Heading): boolean {
    if (style === this.#style || style === "###") return false;
    return this.#seen.has(name) || (this.#style !== undefined && !isExact);
  }
}
