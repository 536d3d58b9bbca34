// Parses one JSON object or list, and repairs its syntax on the way: trailing and missing commas,
// unquoted keys, other quotes, wrong brackets and the like. It takes the text in any number of
// chunks and does not recurse. Strings and unquoted values are read by the two token classes.
import { JSON_CORRECTIONS } from "../../instructions/syntax-corrections.js";
import {
  CUT_OFF,
  invalidReply,
  type ReaderContext,
  type ReadIssue,
  TOO_DEEP,
} from "../../parse/format.js";
import { memberShape } from "../../parse/member-shape.js";
import { isRawObject, parseBare } from "../../parse/raw.js";
import type { RawBuilder } from "../../parse/reading/raw-builder.js";
import { NO_CLOSING_MARK } from "../../parse/repairs.js";
import type { Shape } from "../../shape/shape.js";
import { BareToken } from "./bare-token.js";
import { CommentSkipper } from "./comments.js";
import { fieldNamesOf, isFieldOf } from "./field-names.js";
import {
  type Dialect,
  type InputBuffer,
  isCloser,
  isComma,
  isListCloser,
  isOpener,
  type TokenContext,
} from "./input.js";
import { Nesting, type Opening } from "./nesting.js";
import * as peek from "./peek.js";
import { JSON_REPAIRS } from "./repair-notes.js";
import { opensString, StringToken } from "./string-token.js";

const FULL_WIDTH_MARKS = "，、：｛｝［］";

/**
 * Append text to `input` and call `advance`; the value grows in `tree`. Each private step returns
 * whether parsing can go on. `false` means that the parser needs more text or has finished.
 */
export class RepairingParser implements TokenContext {
  readonly tree: RawBuilder;
  /** The repairs that were made. */
  readonly notes = new Set<string>();
  readonly takesAnyKey: boolean;
  readonly isReplyFinished: boolean;
  issue: ReadIssue | undefined;
  isFinished = false;
  readonly #shape: Shape;
  readonly #nesting: Nesting;
  readonly #skipper = new CommentSkipper(this);
  #token: StringToken | BareToken | undefined;

  constructor(
    readonly input: InputBuffer,
    context: ReaderContext,
    readonly dialect: Dialect = "json",
  ) {
    this.#shape = context.shape;
    this.#nesting = new Nesting(context);
    this.tree = this.#nesting.tree;
    this.takesAnyKey = fieldNamesOf(context.shape).takesAnyKey;
    this.isReplyFinished = context.isFinished ?? false;
  }

  get depth(): number {
    return this.#nesting.marks.length;
  }

  get isInList(): boolean {
    return this.#nesting.isInList;
  }

  get isInTuple(): boolean {
    return this.#nesting.mark === "(";
  }

  get startsQuoted(): boolean | undefined {
    return this.#nesting.startsQuoted;
  }

  /** Whether the text so far stops inside a value, or at a quote that may start one. */
  get isInValue(): boolean {
    if (this.#token instanceof StringToken) return true;
    const unread = this.depth > 0 ? this.input.text.slice(this.input.at) : "";
    const isAfterColon = this.depth > 0 && !this.isInList && this.#nesting.expected === "value";
    if (isAfterColon && this.isField(this.tree.frames.at(-1)?.key ?? "")) return true;
    const isInBareValue = this.#token !== undefined || /^[\w.-]/.test(unread);
    if (isInBareValue && this.startsQuoted) return true;
    return !this.#token && /["'`]/.test(unread);
  }

  get comments(): string | undefined {
    return this.#skipper.comments;
  }

  isField(name: string): boolean {
    return isFieldOf(this.#shape, name);
  }

  note(repair: string): void {
    this.notes.add(repair);
  }

  /** Starts inside an object whose opening brace was left out. */
  assumeBrace(): void {
    this.note(JSON_REPAIRS.missingOpener);
    this.#open("{");
  }

  /** Reads as far as the input allows. */
  advance(): void {
    while (!this.isFinished) {
      const canGoOn = this.#token ? this.#readToken(this.#token) : this.#step();
      if (!canGoOn) return;
    }
  }

  /** Reads the next punctuation mark, or starts the next token. */
  #step(): boolean {
    const { input } = this;
    const { expected } = this.#nesting;
    if (expected === "end") return this.#afterRoot();
    if (!this.#skipper.skip(expected === "value")) return input.ended && this.#stop();
    const character = input.text.charAt(input.at);
    if (peek.needsMore(input, character)) return false;
    if (FULL_WIDTH_MARKS.includes(character)) this.note(JSON_REPAIRS.fullWidth);
    if (input.isFenceAt(input.at)) return this.#stop();
    if (expected === "colon") return this.#colon(character);
    if (expected === "comma") return this.#afterValue(character);
    if (peek.isStringPrefix(this)) return this.#skip(JSON_REPAIRS.stringPrefix);
    const placeholder = character === "<" ? peek.takePlaceholder(input) : undefined;
    if (placeholder !== undefined) return this.#placeholder(placeholder);
    if (opensString(character)) return this.#startString(character, expected === "key");
    return expected === "key" ? this.#key(character) : this.#value(character);
  }

  #value(character: string): boolean {
    const { input } = this;
    const opening = this.#openingFor(character);
    if (opening) {
      input.at++;
      return this.#open(opening);
    }
    if (this.#closes(character))
      return this.isInList ? this.#close(character) : this.#fail(JSON_CORRECTIONS.keyWithoutValue);
    if (isComma(character)) return this.#fail(JSON_CORRECTIONS.commaForValue);
    if (character === ":" && input.text.charAt(input.at - 1) === ":")
      return this.#fail(JSON_CORRECTIONS.doubledColon);
    this.#nesting.startsQuoted ??= false;
    this.#token = new BareToken(this);
    return true;
  }

  #openingFor(character: string): Opening | undefined {
    if (character === "(") return peek.startsTuple(this) ? "(" : undefined;
    if (!isOpener(character)) return undefined;
    return character === "[" || character === "［" ? "[" : "{";
  }

  #key(character: string): boolean {
    const { input } = this;
    const nesting = this.#nesting;
    if (isCloser(character)) return this.#close(character);
    if (isComma(character)) return this.#skip(JSON_REPAIRS.surplusComma);
    // `[{"a": 1, {"a": 2}]`: the next item starts before this one was closed.
    if (character === "{" && nesting.followsComma && nesting.marks.at(-2) === "[")
      return this.#closeUnmarked();
    if (character === "{" && !nesting.followsComma && nesting.mark === "{") {
      nesting.doubleBrace();
      return this.#skip(JSON_REPAIRS.doubledBraces);
    }
    nesting.startsQuoted ??= false;
    const name = peek.takeBareKey(input);
    if (name === undefined && peek.mayBecomeKey(input)) return input.ended && this.#finish(CUT_OFF);
    if (name === undefined) return this.#fail(JSON_CORRECTIONS.textForKey);
    if (this.dialect === "json") this.note(JSON_REPAIRS.bareKey);
    nesting.key(name);
    return true;
  }

  /** A placeholder in the position of a key stands for the value too, unless a colon follows. */
  #placeholder(text: string): true {
    const isKey = this.#nesting.expected === "key";
    if (isKey) this.#nesting.key(text);
    if (!isKey || this.input.text.charAt(this.input.at) !== ":")
      this.#nesting.value(parseBare(text, "json"));
    return true;
  }

  #colon(character: string): boolean {
    const { input } = this;
    if (!":：=".includes(character)) return this.#fail(JSON_CORRECTIONS.keyWithoutColon);
    if (character === "=") this.note(JSON_REPAIRS.equalsSign);
    input.at += input.text.startsWith("=>", input.at) ? 2 : 1;
    this.#nesting.expected = "value";
    return true;
  }

  /** Reads the comma or closing bracket after a value, and supplies a missing comma. */
  #afterValue(character: string): boolean {
    if (this.#closes(character)) return this.#close(character);
    if (":：=+|)".includes(character)) return this.#fail(JSON_CORRECTIONS.strayMark);
    this.#nesting.comma();
    if (character === ";") return this.#skip(JSON_REPAIRS.semicolon);
    if (isComma(character)) this.input.at++;
    else this.note(JSON_REPAIRS.missingComma);
    return true;
  }

  #skip(repair: string): true {
    this.note(repair);
    this.input.at++;
    return true;
  }

  #startString(character: string, isKey: boolean): boolean {
    const nesting = this.#nesting;
    const quote = peek.openingQuote(this, character, isKey);
    if (quote === undefined) return false;
    const mayLackCloser =
      !isKey && nesting.followsComma && this.isInList && nesting.marks.at(-2) === "{";
    if (mayLackCloser && peek.isFieldAhead(this)) return this.#closeUnmarked();
    if (quote !== '"' && this.dialect === "json") this.note(JSON_REPAIRS.otherQuotes);
    nesting.startsQuoted ??= true;
    this.input.at += quote.length;
    this.#token = new StringToken(this, quote, isKey, isKey ? undefined : this.tree.view);
    return true;
  }

  #readToken(token: StringToken | BareToken): boolean {
    const progress = token.read();
    if (progress === "wait") return false;
    if (progress === "cut") return this.#finish(CUT_OFF);
    if (progress === "broken") return this.#fail(token.problem);
    this.#token = undefined;
    if (token instanceof BareToken) {
      const { raw, problem } = token.result();
      this.#nesting.value(raw, token.isSurelyComplete);
      return problem === undefined || this.#fail(problem);
    }
    if (this.#nesting.expected === "key") this.#nesting.key(token.text);
    else this.#nesting.value(token.value, token.isSurelyComplete);
    return true;
  }

  #open(mark: Opening): boolean {
    if (!this.#nesting.hasRoom) return this.#finish(TOO_DEEP);
    if (mark === "(") this.note(JSON_REPAIRS.tuple);
    this.#nesting.open(mark);
    return true;
  }

  #closes(character: string): boolean {
    return isCloser(character) || (character === ")" && this.isInTuple);
  }

  #close(character: string): boolean {
    const { input } = this;
    const nesting = this.#nesting;
    if (nesting.mark === "{{") {
      const second = input.skipGap(input.at + 1, false);
      if (second === input.text.length && !input.ended) return false;
      if (input.text.charAt(second) === "}") input.at = second;
    }
    input.at++;
    // `[1, 2,]`: a trailing comma is repaired by accepting the bracket after it.
    if (nesting.followsComma) this.note(JSON_REPAIRS.trailingComma);
    const isWrong = character !== ")" && isListCloser(character) !== this.isInList;
    if (isWrong) this.note(JSON_REPAIRS.wrongCloser);
    nesting.close();
    nesting.wrongCloser = isWrong ? character : undefined;
    return true;
  }

  /** Closes a container whose closing bracket was left out. */
  #closeUnmarked(): boolean {
    this.note(JSON_REPAIRS.missingCloser);
    this.#nesting.close();
    this.#nesting.expected = this.isInList ? "value" : "key";
    return true;
  }

  /** More fields after the last brace mean that it came too early. */
  #afterRoot(): boolean {
    const key = isRawObject(this.tree.root) ? peek.keyAfterEnd(this.input) : undefined;
    if (key === "wait") return false;
    if (key === undefined) return this.#finish();
    if (!memberShape(this.#shape, key.name)) return this.#fail(JSON_CORRECTIONS.afterClosingBrace);
    this.note(JSON_REPAIRS.earlyCloser);
    this.#nesting.reopen();
    return true;
  }

  /**
   * The text or its code fence ends with containers still open. They are closed only if nothing
   * can be missing from them. Otherwise the reply counts as truncated.
   */
  #stop(): boolean {
    const { expected, wrongCloser, isSurelyComplete } = this.#nesting;
    if (expected !== "comma" || this.#skipper.isInBlockComment) return this.#finish(CUT_OFF);
    const isAtFence = this.input.at < this.input.text.length;
    // `{"tags": ["a"}`: the root's own bracket was taken for the inner one's.
    const endsOnRootCloser =
      this.depth === 1 && wrongCloser && isListCloser(wrongCloser) === this.isInList;
    const isComplete = (isSurelyComplete || isAtFence) && this.tree.isFull(this.#shape);
    if (!endsOnRootCloser && !isComplete) return this.#finish(CUT_OFF);
    this.note(NO_CLOSING_MARK);
    this.tree.closeAll();
    return this.#finish();
  }

  #fail(problem: string): boolean {
    const { text, at } = this.input;
    const nearby = text.slice(Math.max(0, at - 20), at + 20);
    return this.#finish(invalidReply(JSON_CORRECTIONS.near(problem, nearby)));
  }

  #finish(issue?: ReadIssue): false {
    const { expected } = this.#nesting;
    // The key of a value that was never finished still shows what the text was meant to be.
    const hasOpenKey =
      this.depth > 0 && !this.isInList && (expected === "value" || expected === "colon");
    if (issue && hasOpenKey) this.tree.abandon();
    this.issue = issue;
    this.isFinished = true;
    return false;
  }
}
