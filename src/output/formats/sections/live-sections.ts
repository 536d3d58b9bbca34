// Shows one section at a time in the live view, as its text arrives.
import { GrowingText } from "../../../core/growing-text.js";
import { objectOf } from "../../instructions/legend.js";
import type { ReaderContext } from "../../parse/format.js";
import { takesText } from "../../parse/member-shape.js";
import { indentOf } from "../../parse/reading/indentation.js";
import type { LiveView } from "../../parse/streaming/live-view.js";
import { alternatives, isContainer, isTextual, type Shape } from "../../shape/shape.js";
import { InputBuffer } from "../json/input.js";
import { RepairingParser } from "../json/repairing-parser.js";
import { readSection } from "./read-value.js";
import { MAX_COMMENT_LENGTH, stripEcho } from "./section.js";

/** Each look at the start of a section rereads all of it so far, so the looks are limited. */
const MAX_LOOKS = 64;
/** Text that may still become one of these is held back. */
const NULLS = ["null", "NULL", "`null`", "```json\nnull\n```", "```\nnull\n```"];

/**
 * How the current section is shown. `start` waits to see past whitespace and a leading HTML
 * comment. `text` and `json` are shown as they arrive, and `whole` only once the section ends.
 */
type Stage = "start" | "text" | "json" | "whole";

export class LiveSections {
  readonly #context: ReaderContext;
  #view: LiveView | undefined;
  #isOpen = false;
  #name = "";
  #field: Shape | undefined;
  #stage: Stage = "start";
  #section = new GrowingText();
  #looks = 0;
  #isInComment = false;
  /** Whitespace, which is shown only once more text follows it. */
  #blank = "";
  /** The indentation of the first line, which the others are taken to share. */
  #indent = "";
  #json: RepairingParser | undefined;

  constructor(context: ReaderContext) {
    this.#context = context;
    this.#view = context.view;
  }

  /** Ends the current section, and starts that of the field `name`. */
  begin(name: string): void {
    if (!this.#view) return;
    this.finish();
    if (!this.#isOpen) this.#view?.open(false);
    this.#isOpen = true;
    this.#view?.key(name);
    this.#name = name;
    this.#field = objectOf(this.#context.shape).fields.get(name);
    this.#stage = "start";
    this.#section = new GrowingText();
    this.#blank = "";
    this.#json = undefined;
    this.#looks = 0;
    this.#isInComment = false;
  }

  push(piece: string): void {
    if (!this.#field || !this.#view) return;
    this.#section.add(piece);
    if (this.#stage === "start") this.#start(this.#field, piece);
    else if (this.#stage === "text") this.#show(piece);
    else if (this.#json) {
      this.#json.input.append(this.#json.depth > 0 && !this.#json.isFinished ? piece : "");
      this.#json.advance();
    }
  }

  /** Ends the current section, and shows its final value. */
  finish(): void {
    const field = this.#field;
    this.#field = undefined;
    if (!field || !this.#view) return;
    if (this.#json) {
      this.#json.input.ended = true;
      this.#json.advance();
      // The view is now inside a value that never ended, and must wait for the result.
      if (this.#json.issue) this.#view = undefined;
      return;
    }
    const { text, hadEcho } = stripEcho(this.#context.shape, {
      name: this.#name,
      text: this.#section.text,
    });
    const value =
      hadEcho && text === ""
        ? {}
        : readSection(text, { shape: field, limits: this.#context.limits }, false);
    if (value.raw !== undefined && !value.issue) this.#view.value(value.raw);
    else this.#view.skip();
  }

  /** Ends the object. Later sections are not shown. */
  close(): void {
    this.finish();
    if (this.#isOpen) this.#view?.close({});
    this.#view = undefined;
  }

  /** Looks at the start of the section, and chooses its stage once there is enough to tell. */
  #start(field: Shape, piece: string): void {
    if (this.#isInComment ? !piece.includes(">") : piece.trim() === "") return;
    const section = this.#section.text;
    const start = section.trimStart();
    if (start.length > MAX_COMMENT_LENGTH || ++this.#looks > MAX_LOOKS) this.#stage = "whole";
    this.#isInComment = start.startsWith("<!--") && !start.includes("-->");
    if (this.#isInComment || "<!--".startsWith(start)) return;
    const { text, hadEcho } = stripEcho(this.#context.shape, { name: this.#name, text: section });
    if (NULLS.some((spelling) => spelling.startsWith(text))) return;
    const own = hadEcho ? section.slice(section.indexOf("-->") + "-->".length) : section;
    if (isTextual(field) && takesText(field)) this.#startText(own);
    else if (!takesText(field) && alternatives(field).some(isContainer))
      this.#startJson(field, own.trimStart());
    else this.#stage = "whole";
  }

  #startText(text: string): void {
    const start = text.search(/\S/);
    const lineStart = text.lastIndexOf("\n", start) + 1;
    const indent = indentOf(text.slice(lineStart));
    this.#indent = lineStart === 0 && indent === " " ? "" : indent;
    this.#stage = "text";
    this.#show(text.slice(start));
  }

  #startJson(field: Shape, text: string): void {
    const lead = /^(?:`+[a-z]*\s*)?/i.exec(text)?.[0] ?? "";
    if (lead === text) return;
    this.#stage = /[[{]/.test(text.charAt(lead.length)) ? "json" : "whole";
    if (this.#stage !== "json") return;
    const input = new InputBuffer();
    input.append(text.slice(lead.length));
    this.#json = new RepairingParser(input, { ...this.#context, shape: field });
    this.#json.advance();
  }

  #show(piece: string): void {
    const solid = piece.trimEnd();
    if (solid !== "") {
      const text = this.#blank + solid;
      this.#view?.text(this.#indent === "" ? text : text.replaceAll(`\n${this.#indent}`, "\n"));
      this.#blank = "";
    }
    this.#blank += piece.slice(solid.length);
  }
}
