// Reads one object or list, tolerantly, without recursion, and from any number of chunks.
import { excerpt } from "../../core/json.js";
import { CUT_OFF, type Fault, malformed, type ReaderContext, TOO_DEEP } from "../../reply/format.js";
import { memberShape } from "../../reply/member-shape.js";
import { bare, isRawObject, type Raw } from "../../reply/raw.js";
import { NO_CLOSING_MARK } from "../../reply/repairs.js";
import { Tree } from "../../reply/tree.js";
import {
  isFieldAhead,
  isInPlaceholder,
  keyAfterEnd,
  mayBecomeKey,
  openingQuote,
  startsTuple,
  takeBareKey,
  takePlaceholder,
} from "./ahead.js";
import { BareToken, plainLiteral } from "./bare-token.js";
import { Gaps } from "./gaps.js";
import { type Context, type Dialect, type Input, isCloser, isComma, isListCloser, isOpener } from "./input.js";
import { isFieldOf, keysOf } from "./shape-keys.js";
import { SLIPS } from "./slips.js";
import { opensString, plainString, StringToken } from "./string-token.js";

type Ending = Pick<StringToken | BareToken, "isVisiblyEnded">;

const PLAIN_ENDING: Ending = { isVisiblyEnded: true };

/** Each step returns whether it got anywhere; `false` means that it needs more text or has finished. */
export class JsonReader implements Context {
  readonly tree: Tree;
  readonly notes = new Set<string>();
  readonly takesAnyKey: boolean;
  fault: Fault | undefined;
  isFinished = false;
  /** Whether the first key or item was quoted, as prose in brackets seldom is. Unknown until there is one. */
  startsQuoted: boolean | undefined;
  readonly #context: ReaderContext;
  readonly #interned: ReadonlyMap<string, string>;
  #expected: "value" | "key" | "colon" | "comma" | "end" = "value";
  #token: StringToken | BareToken | undefined;
  readonly #gaps = new Gaps(this);
  /** The opening marks of the containers that are open: `{`, `[`, `(` or `{{`. */
  readonly #marks: string[] = [];
  #followsComma = false;
  /** How the last value ended. */
  #ending: Ending | undefined;
  /** The last closing bracket, where it did not match its opening one. */
  #slip: string | undefined;

  constructor(
    readonly input: Input,
    context: ReaderContext,
    readonly dialect: Dialect = "json",
  ) {
    this.#context = context;
    this.tree = new Tree(context.view);
    const keys = keysOf(context.shape);
    this.takesAnyKey = keys.takesAnyKey;
    this.#interned = keys.interned;
  }

  get depth(): number {
    return this.#marks.length;
  }

  get isInList(): boolean {
    return this.tree.isInList;
  }

  get isInTuple(): boolean {
    return this.#marks[this.#marks.length - 1] === "(";
  }

  /** Whether the text so far stops inside a value, or at a quote that may start one. */
  get isInValue(): boolean {
    if (this.#token) return this.#token instanceof StringToken || this.startsQuoted === true;
    return this.depth > 0 && /["'`]/.test(this.input.text.slice(this.input.at));
  }

  get comments(): string | undefined {
    return this.#gaps.comments;
  }

  isField(name: string): boolean {
    return isFieldOf(this.#context.shape, name);
  }

  note(repair: string): void {
    this.notes.add(repair);
  }

  /** Starts inside an object whose opening brace was left out. */
  assumeBrace(): void {
    this.note(SLIPS.missingOpener);
    this.#open("{");
  }

  /** Reads as far as the input allows. */
  advance(): void {
    while (!this.isFinished && (this.#token ? this.#readToken(this.#token) : this.#step()));
  }

  #step(): boolean {
    const { input } = this;
    if (this.#expected === "end") return this.#afterRoot();
    if (!this.#gaps.skip(this.#expected === "value")) return input.ended && this.#stop();
    const character = input.text.charAt(input.at);
    if (character.charCodeAt(0) > 0x7e && /[，、：｛｝［］]/.test(character)) this.note(SLIPS.fullWidth);
    if (character === "`" || character === "~") {
      if (input.isFenceAt(input.at)) return this.#stop();
      if (!input.ended && input.text.length - input.at < 3) return false;
    }
    if ((character === "u" || character === "f") && this.dialect === "json" && this.#expected !== "comma") {
      const next = input.text.charAt(input.at + 1);
      if (next === "" && !input.ended) return false;
      if (next === '"' || next === "'") return this.#skip(SLIPS.stringPrefix);
    }
    if (character === "<" && this.#expected !== "colon" && this.#expected !== "comma") {
      if (isInPlaceholder(input)) return false;
      const placeholder = takePlaceholder(input);
      if (placeholder !== undefined) return this.#placeholder(placeholder);
    }
    switch (this.#expected) {
      case "value":
        return this.#value(character);
      case "key":
        return this.#key(character);
      case "colon":
        return this.#colon(character);
      default:
        return this.#afterValue(character);
    }
  }

  #value(character: string): boolean {
    const { input } = this;
    if (isOpener(character) || (character === "(" && startsTuple(this))) {
      input.at++;
      return this.#open(character === "(" ? "(" : "[［".includes(character) ? "[" : "{");
    }
    if (isCloser(character) || (character === ")" && this.isInTuple))
      return this.isInList ? this.#close(character) : this.#refuse("has a key without a value");
    if (isComma(character)) return this.#refuse("has a comma where a value belongs");
    if (character === ":" && input.text.charAt(input.at - 1) === ":") return this.#refuse("has a doubled colon");
    if (opensString(character)) return this.#startString(character, false);
    this.startsQuoted ??= false;
    const literal = plainLiteral(input);
    if (literal !== undefined) return this.#takeValue(literal, PLAIN_ENDING);
    this.#token = new BareToken(this);
    return true;
  }

  #key(character: string): boolean {
    const { input } = this;
    if (opensString(character)) return this.#startString(character, true);
    if (isCloser(character)) return this.#close(character);
    if (isComma(character)) return this.#skip(SLIPS.surplusComma);
    if (character === "{" && this.#followsComma && this.#marks.at(-2) === "[") return this.#closeUnmarked();
    if (character === "{" && !this.#followsComma && this.#marks.at(-1) === "{") {
      this.#marks[this.depth - 1] = "{{";
      return this.#skip(SLIPS.doubledBraces);
    }
    this.startsQuoted ??= false;
    const name = takeBareKey(input);
    if (name === undefined)
      return mayBecomeKey(input) ? input.ended && this.#finish(CUT_OFF) : this.#refuse("has text where a key belongs");
    if (this.dialect === "json") this.note(SLIPS.bareKey);
    return this.#takeKey(name);
  }

  /** In the place of a key, it stands for the value too unless a colon follows. */
  #placeholder(text: string): true {
    const isKey = this.#expected === "key";
    if (isKey) this.#takeKey(text);
    if (isKey && this.input.text.charAt(this.input.at) === ":") return true;
    return this.#takeValue(bare(text, "json"), PLAIN_ENDING);
  }

  #colon(character: string): boolean {
    const { input } = this;
    if (character !== ":" && character !== "：" && character !== "=") return this.#refuse("has a key without a colon");
    if (character === "=") this.note(SLIPS.equalsSign);
    input.at += input.text.startsWith("=>", input.at) ? 2 : 1;
    this.#expected = "value";
    return true;
  }

  #afterValue(character: string): boolean {
    if (isComma(character)) return this.#comma();
    if (isCloser(character) || (character === ")" && this.isInTuple)) return this.#close(character);
    if (character === ";") {
      this.note(SLIPS.semicolon);
      return this.#comma();
    }
    if (/[:：=+|)]/.test(character)) return this.#refuse("has a stray mark after a value");
    this.note(SLIPS.missingComma);
    this.#expected = this.isInList ? "value" : "key";
    this.#followsComma = true;
    return true;
  }

  #skip(repair: string): true {
    this.note(repair);
    this.input.at++;
    return true;
  }

  #comma(): boolean {
    this.input.at++;
    this.#expected = this.isInList ? "value" : "key";
    this.#followsComma = true;
    return true;
  }

  #startString(character: string, isKey: boolean): boolean {
    const { input } = this;
    const quote = openingQuote(this, character, isKey);
    if (quote === undefined) return false;
    if (!isKey && this.#followsComma && this.isInList && this.#marks.at(-2) === "{" && isFieldAhead(this))
      return this.#closeUnmarked();
    if (quote !== '"' && this.dialect === "json") this.note(SLIPS.otherQuotes);
    this.startsQuoted ??= true;
    input.at += quote.length;
    const text = plainString(input, quote, isKey);
    if (text !== undefined) return isKey ? this.#takeKey(text) : this.#takeValue(text, PLAIN_ENDING);
    this.#token = new StringToken(this, quote, isKey, isKey ? undefined : this.tree.view);
    return true;
  }

  #readToken(token: StringToken | BareToken): boolean {
    const progress = token.read();
    if (progress === "wait") return false;
    const isString = token instanceof StringToken;
    if (progress === "broken")
      return this.#refuse(
        isString
          ? "has a string whose quotes can be read in two ways"
          : "has a value without quotes whose end is unclear",
      );
    if (progress === "cut") return this.#finish(CUT_OFF);
    this.#token = undefined;
    if (isString) return this.#expected === "key" ? this.#takeKey(token.text) : this.#takeValue(token.value, token);
    const { raw, problem } = token.reading();
    this.#takeValue(raw, token);
    return problem === undefined || this.#refuse(problem);
  }

  #takeKey(name: string): true {
    this.tree.key(this.#interned.get(name) ?? name);
    this.#expected = "colon";
    return true;
  }

  #takeValue(raw: Raw, ending: Ending): true {
    this.tree.value(raw);
    this.#ending = ending;
    this.#expected = "comma";
    this.#followsComma = false;
    this.#slip = undefined;
    return true;
  }

  #open(mark: string): boolean {
    if (this.depth >= this.#context.limits.nesting) return this.#finish(TOO_DEEP);
    if (mark === "(") this.note(SLIPS.tuple);
    this.#marks.push(mark);
    this.tree.open(mark !== "{");
    this.#expected = mark === "{" ? "key" : "value";
    this.#followsComma = false;
    return true;
  }

  #close(character: string): boolean {
    const { input } = this;
    if (this.#marks.at(-1) === "{{") {
      const second = input.skipGap(input.at + 1, false);
      if (second === input.text.length && !input.ended) return false;
      if (input.text.charAt(second) === "}") input.at = second;
    }
    input.at++;
    if (this.#followsComma) this.note(SLIPS.trailingComma);
    const isSlip = character !== ")" && isListCloser(character) !== this.isInList;
    if (isSlip) this.note(SLIPS.wrongCloser);
    this.#leave();
    this.#slip = isSlip ? character : undefined;
    return true;
  }

  #closeUnmarked(): boolean {
    this.note(SLIPS.missingCloser);
    this.#leave();
    this.#expected = this.isInList ? "value" : "key";
    return true;
  }

  #leave(): void {
    this.#marks.pop();
    this.tree.close();
    this.#expected = this.depth === 0 ? "end" : "comma";
    this.#followsComma = false;
    this.#ending = PLAIN_ENDING;
  }

  /** More fields after the last brace mean that it came too early. */
  #afterRoot(): boolean {
    const { tree } = this;
    if (!isRawObject(tree.root)) return this.#finish();
    const key = keyAfterEnd(this.input);
    if (key === "wait") return false;
    if (key === undefined) return this.#finish();
    if (!memberShape(this.#context.shape, key.name)) return this.#refuse("goes on after its closing brace");
    this.note(SLIPS.earlyCloser);
    tree.reopen(tree.root);
    this.#marks.push("{");
    this.#expected = "comma";
    return true;
  }

  /** The text or its fence ends with containers still open. */
  #stop(): boolean {
    const isAfterValue = this.#expected === "comma" && !this.#gaps.isInBlockComment;
    const isAtFence = this.input.at < this.input.text.length;
    const endsOnRootCloser = this.depth === 1 && this.#slip !== undefined && isListCloser(this.#slip) === this.isInList;
    if (
      !isAfterValue ||
      !(endsOnRootCloser || ((this.#ending?.isVisiblyEnded || isAtFence) && this.tree.isFull(this.#context.shape)))
    )
      return this.#finish(CUT_OFF);
    this.note(NO_CLOSING_MARK);
    this.tree.closeAll();
    return this.#finish();
  }

  #refuse(problem: string): boolean {
    const { text, at } = this.input;
    return this.#finish(malformed(`${problem}, near ${excerpt(text.slice(Math.max(0, at - 20), at + 20))}`));
  }

  #finish(fault?: Fault): false {
    // The key of a value that was never finished still shows what the text was meant to be.
    if (fault && (this.#expected === "value" || this.#expected === "colon") && this.depth > 0 && !this.isInList)
      this.tree.abandon();
    this.fault = fault;
    this.isFinished = true;
    return false;
  }
}
