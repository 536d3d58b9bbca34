// Reads one object or list, tolerantly, without recursion, and from any number of chunks.
import { excerpt } from "../../core/json.js";
import { CUT_OFF, type Fault, malformed, NO_CLOSING_MARK, type ReaderContext, TOO_DEEP } from "../../reply/format.js";
import { memberShape } from "../../reply/member-shape.js";
import { isRawObject, type Raw } from "../../reply/raw.js";
import { Tree } from "../../reply/tree.js";
import { BareToken, plainLiteral } from "./bare-token.js";
import { Gaps } from "./gaps.js";
import { type Context, type Input, isCloser, isComma, isListCloser, isOpener } from "./input.js";
import { isFieldOf, keysOf } from "./shape-keys.js";
import { opensString, plainString, StringToken } from "./string-token.js";

const BARE_KEY = /([^\s"'“”:：=,，{}[\]][^\n"“”:：=,，{}[\]]{0,120})"?[ \t]*(?=[:：=])/y;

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
  hasInnerQuotes = false;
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
    readonly dialect: "json" | "yaml" = "json",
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

  isField(name: string): boolean {
    return isFieldOf(this.#context.shape, name);
  }

  note(repair: string): void {
    this.notes.add(repair);
  }

  /** Starts inside an object whose opening brace was left out. */
  assumeBrace(): void {
    this.note("supplied the missing opening brace");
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
    if (character.charCodeAt(0) > 0x7e && /[，、：｛｝［］]/.test(character)) this.note("read full-width punctuation");
    if (character === "`" || character === "~") {
      if (input.isFenceAt(input.at)) return this.#stop();
      if (!input.ended && input.text.length - input.at < 3) return false;
    }
    if ((character === "u" || character === "f") && this.dialect === "json" && this.#expected !== "comma") {
      const next = input.text.charAt(input.at + 1);
      if (next === "" && !input.ended) return false;
      // Python's prefixes, which change nothing in the text.
      if (next === '"' || next === "'") return ++input.at > 0;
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
    if (
      isOpener(character) ||
      (character === "(" &&
        /^\(\s*[-\d"'([{)]/.test(input.text.slice(input.at, input.at + 20)) &&
        this.dialect === "json")
    ) {
      input.at++;
      return this.#open(character === "(" ? "(" : "[［".includes(character) ? "[" : "{");
    }
    if (isCloser(character) || (character === ")" && this.isInTuple))
      return this.isInList ? this.#close(character) : this.#refuse("has a key without a value");
    if (isComma(character)) return this.#refuse("has a comma where a value belongs");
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
    if (isComma(character)) return this.#comma();
    if (character === "{" && this.#followsComma && this.#marks.at(-2) === "[") return this.#closeUnmarked();
    if (character === "{" && !this.#followsComma && this.#marks.at(-1) === "{") {
      this.note("read doubled braces as single ones");
      this.#marks[this.depth - 1] = "{{";
      input.at++;
      return true;
    }
    this.startsQuoted ??= false;
    BARE_KEY.lastIndex = input.at;
    const name = BARE_KEY.exec(input.text)?.[1];
    if (name === undefined) {
      const isUnfinished = /^[^\n,{}[\]]{0,120}$/.test(input.text.slice(input.at, input.at + 122));
      return isUnfinished ? input.ended && this.#finish(CUT_OFF) : this.#refuse("has text where a key belongs");
    }
    if (this.dialect === "json") this.note("read a key without quotes");
    input.at = BARE_KEY.lastIndex;
    return this.#takeKey(name.trim());
  }

  #colon(character: string): boolean {
    const { input } = this;
    if (character !== ":" && character !== "：" && character !== "=") return this.#refuse("has a key without a colon");
    if (character === "=") this.note('read "=" as a colon');
    input.at += input.text.startsWith("=>", input.at) ? 2 : 1;
    this.#expected = "value";
    return true;
  }

  #afterValue(character: string): boolean {
    if (isComma(character)) return this.#comma();
    if (isCloser(character) || (character === ")" && this.isInTuple)) return this.#close(character);
    if (character === ";") {
      this.note("read a semicolon as a comma");
      return this.#comma();
    }
    if (/[:：=+|)]/.test(character)) return this.#refuse("has a stray mark after a value");
    this.note("supplied a missing comma");
    this.#expected = this.isInList ? "value" : "key";
    this.#followsComma = true;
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
    const ahead = input.text.charAt(input.at + 1);
    const mayBeTriple = !isKey && (character === '"' || character === "'") && (ahead === character || ahead === "");
    if (mayBeTriple && !input.ended && input.text.length - input.at < 3) return false;
    const quote =
      mayBeTriple && input.text.startsWith(character.repeat(3), input.at) && this.dialect === "json"
        ? character.repeat(3)
        : character;
    if (!isKey && this.isInList && this.#marks.at(-2) === "{") {
      // A field's name and a colon in a list: its closing bracket was left out.
      const key = character === '"' && this.#followsComma ? input.keyAt(input.at) : undefined;
      if (
        key &&
        !/["'\\]/.test(key.name) &&
        input.text.charAt(input.at + key.name.length + 1) === '"' &&
        this.isField(key.name)
      )
        return this.#closeUnmarked();
    }
    if (quote !== '"' && this.dialect === "json") this.note("read other quotes as double quotes");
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
    this.hasInnerQuotes ||= isString && token.hasInnerQuotes;
    if (progress === "broken")
      return this.#refuse(
        isString
          ? "has a string whose quotes or backslashes can be read in two ways"
          : "has a value without quotes whose end is unclear",
      );
    if (progress === "cut") return this.#finish(CUT_OFF);
    this.#token = undefined;
    if (isString) return this.#expected === "key" ? this.#takeKey(token.value) : this.#takeValue(token.value, token);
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
    if (mark === "(") this.note("read a tuple as a list");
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
    if (this.#followsComma) this.note("passed over a trailing comma");
    const isSlip = character !== ")" && isListCloser(character) !== this.isInList;
    if (isSlip) this.note("read a wrong closing bracket as the right one");
    this.#leave();
    this.#slip = isSlip ? character : undefined;
    return true;
  }

  #closeUnmarked(): boolean {
    this.note("supplied a missing closing bracket");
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
    const { input, tree } = this;
    const comma = input.skipGap(input.at, false);
    const isUnseen = comma === input.text.length;
    if (!isRawObject(tree.root) || !(isUnseen || isComma(input.text.charAt(comma)))) return this.#finish();
    const key = isUnseen ? undefined : input.keyAt(input.skipGap(comma + 1, true));
    if (!key?.isQuoted)
      return !input.mayGrow(input.at) || isOpener(input.text.charAt(input.skipGap(comma + 1, true)))
        ? this.#finish()
        : false;
    if (!memberShape(this.#context.shape, key.name)) return this.#refuse("goes on after its closing brace");
    this.note("passed over a closing brace that came too early");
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
    if (fault && this.#expected === "value" && this.depth > 0 && !this.isInList) this.tree.abandon();
    this.fault = fault;
    this.isFinished = true;
    return false;
  }
}
