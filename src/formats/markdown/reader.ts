import { GrowingText } from "../../core/growing-text.js";
import type { Payload, Reader, ReaderContext } from "../../reply/format.js";
import type { ObjectShape } from "../../shape/shape.js";
import { objectOf } from "../sections/comment.js";
import { LiveSections } from "../sections/live-sections.js";
import { payloadOf } from "../sections/values.js";
import { type Heading, headingOf, LONGEST_HEADING } from "./headings.js";

interface Mark extends Heading {
  readonly offset: number;
}

interface Fence {
  readonly run: string;
  readonly offset: number;
  readonly isBare: boolean;
  /** Headings inside it, which count only if it is never closed. */
  readonly marks: Mark[];
}

const FENCE_LINE = /^[ \t]{0,3}(`{3,}(?=[^`]*$)|~{3,})(.*)/;
const MAY_BE_MARKED = /^ {0,3}(?:[#*_`~]|$)/;
const MOST_HEADINGS = 10_000;

/** Reads `### name` sections. Headings inside a code fence are content. */
export class MarkdownReader implements Reader {
  readonly #context: ReaderContext;
  readonly #shape: ObjectShape;
  readonly #live: LiveSections;
  readonly #marks: Mark[] = [];
  readonly #seen = new Set<string>();
  readonly #reply = new GrowingText();
  #lineStart = 0;
  /** The start of the current line, until it is known not to be a heading or fence. */
  #line: string | undefined = "";
  #fence: Fence | undefined;
  /** A fence before the first heading, which wraps the whole reply. */
  #wrapper: string | undefined;
  #style: string | undefined;

  constructor(context: ReaderContext) {
    this.#context = context;
    this.#shape = objectOf(context.shape);
    this.#live = new LiveSections(context);
  }

  isInValue(): boolean {
    return this.#style !== undefined && this.#style !== ":";
  }

  restartsAfter(following: string, isAtLineStart: boolean): boolean {
    if (this.#fence) return false;
    const heading = headingOf(following.trimStart().split("\n")[0] ?? "", this.#shape);
    const followsProse = (this.#marks[0]?.offset ?? 0) > 20;
    return (heading !== undefined && this.#seen.has(heading.name)) || (isAtLineStart && followsProse);
  }

  push(text: string): void {
    const base = this.#reply.length;
    this.#reply.add(text);
    for (let at = 0; at < text.length; ) {
      const newline = text.indexOf("\n", at);
      const end = newline < 0 ? text.length : newline;
      if (this.#line === undefined) this.#live.push(text.slice(at, end));
      else {
        this.#line += text.slice(at, end);
        const isPlain = this.isInValue() && !MAY_BE_MARKED.test(this.#line);
        if (newline >= 0 || isPlain || this.#line.length > LONGEST_HEADING) this.#classify(this.#line);
      }
      if (newline < 0) return;
      this.#live.push("\n");
      at = newline + 1;
      this.#lineStart = base + at;
      this.#line = "";
    }
  }

  end(): Payload[] {
    if (this.#line) this.#classify(this.#line);
    this.#live.close();
    const fence = this.#fence;
    const closesWrapper = fence?.isBare && this.#wrapper !== undefined && fence.marks.length === 0;
    const text = closesWrapper ? this.#reply.text.slice(0, fence.offset) : this.#reply.text;
    const marks = realHeadings([...this.#marks, ...(fence?.marks.filter(({ name }) => !this.#seen.has(name)) ?? [])]);
    if (marks.length === 0) return [];
    if (this.#marks.length >= MOST_HEADINGS)
      return [{ raw: null, notes: [], fault: { code: "invalid", message: "repeats its headings" } }];
    const sections = marks.map(({ name, offset, length }, index) => ({
      name,
      text: text.slice(offset + length, marks[index + 1]?.offset),
    }));
    const payload = payloadOf(sections, this.#context, false);
    return payload ? [payload] : [];
  }

  #classify(line: string): void {
    this.#line = undefined;
    const fence = FENCE_LINE.exec(line.slice(0, LONGEST_HEADING));
    if (fence) this.#toggleFence(fence[1] ?? "", (fence[2] ?? "").trim());
    const isWorthTrying =
      !fence && line !== "" && this.#marks.length < MOST_HEADINGS && (!this.isInValue() || MAY_BE_MARKED.test(line));
    const heading = isWorthTrying ? headingOf(line, this.#shape) : undefined;
    if (heading && (this.#fence?.marks.length ?? 0) < MOST_HEADINGS)
      (this.#fence?.marks ?? this.#marks).push({ ...heading, offset: this.#lineStart });
    if (!heading || this.#fence || (this.#seen.has(heading.name) && heading.style !== this.#style)) {
      this.#live.push(line);
      return;
    }
    if (this.#style === undefined || heading.style === "###") this.#style = heading.style;
    this.#seen.add(heading.name);
    this.#live.begin(heading.name);
    this.#live.push(line.slice(heading.length));
  }

  #toggleFence(run: string, info: string): void {
    if (this.#fence) {
      if (info === "" && run.startsWith(this.#fence.run)) this.#fence = undefined;
    } else if (this.#style === undefined && /^(?:markdown|md|text|)$/i.test(info))
      this.#wrapper = this.#wrapper === undefined ? run : undefined;
    else this.#fence = { run, offset: this.#lineStart, isBare: info === "", marks: [] };
  }
}

/** A heading in another style than the reply's own is content, unless its field has no other. */
function realHeadings(marks: readonly Mark[]): Mark[] {
  const rank = ({ style }: Mark): number => (style === "###" ? 0 : style.startsWith("#") ? 1 : style === "**" ? 2 : 3);
  const [best] = marks.toSorted((a, b) => rank(a) - rank(b));
  const named = new Set(marks.filter(({ style }) => style === best?.style).map(({ name }) => name));
  const others = new Set(marks.filter(({ style, isSure }) => isSure && style !== best?.style).map(({ name }) => name));
  // Every heading again, in another style, is a second answer.
  const isRepeated = named.size > 1 && [...named].every((name) => others.has(name));
  return marks.filter(
    ({ style, name, isSure }) => style === best?.style || (isSure && (isRepeated || !named.has(name))),
  );
}
