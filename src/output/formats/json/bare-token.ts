// Reads a JSON value that has no quotes, and decides where it ends.
import { JSON_CORRECTIONS } from "../../instructions/syntax-corrections.js";
import { JSON_NUMBER, parseBare, type Raw } from "../../parse/raw.js";
import { CharacterSet } from "../../parse/reading/character-set.js";
import {
  isCloser,
  isComma,
  isOpener,
  type TokenContext,
  type TokenStatus,
  WINDOW,
} from "./input.js";
import { JSON_REPAIRS } from "./repair-notes.js";

const STOPS = new CharacterSet(/[\s,，、{}[\]()｛｝［］"]/);
const WORD_LITERAL = /^(?:true|false|null|none)$/i;
const ELISION = /^(?:\.\.\.|…|(?:etc|and so on|and more)\.*$)/;
/** A quoted string with marks around it, such as `r"\d"`, `- "a"` or `**"a"**`. */
const DECORATED_STRING = /^(?:[rb]{1,2}|[-*\\ ]{1,3})(["']).*\1\**$|^&quot;/is;

type Decision = "end" | "more" | "wait" | "broken";

/** A number, a literal, or words that run to the next key or closing bracket. */
export class BareToken {
  /** What the model is told if `read` returns `broken`. */
  readonly problem = JSON_CORRECTIONS.ambiguousUnquotedValue;
  text = "";
  readonly #context: TokenContext;
  #brackets = 0;
  #parentheses = 0;
  #quotes = 0;
  #endsLine = false;
  /** Whether a digit and a comma stand right before it. */
  readonly #followsDigits: boolean;

  constructor(context: TokenContext) {
    const { text, at } = context.input;
    this.#context = context;
    this.#followsDigits =
      text.charAt(at) === "0" && /^\d,$/.test(text.slice(Math.max(0, at - 2), at));
  }

  /** Whether the value is surely complete. A number at the very end may have lost digits. */
  get isSurelyComplete(): boolean {
    return WORD_LITERAL.test(this.text) || (this.#endsLine && this.#isLiteral());
  }

  read(): TokenStatus {
    const { input } = this.#context;
    for (;;) {
      const stop = input.find(STOPS);
      this.text += input.text.slice(input.at, stop);
      input.at = stop;
      if (stop === input.text.length) return input.ended ? "done" : "wait";
      const decision = this.#decide(input.text.charAt(stop));
      if (decision === "end") return this.#quotes % 2 === 0 ? "done" : "broken";
      if (decision !== "more") return decision;
    }
  }

  /** The finished value, and why it cannot be accepted, if so. */
  result(): { raw: Raw; problem?: string } {
    const { dialect } = this.#context;
    const raw = parseBare(this.text, dialect);
    const { text, value } = raw;
    if (typeof value !== "string" && String(value) === text) return { raw: value };
    if (ELISION.test(text)) return { raw, problem: JSON_CORRECTIONS.ellipsis };
    // `[12,000]` is one number or two.
    if (this.#context.isInList && this.#followsDigits && /^0\d\d(?:\.\d+)?$/.test(text))
      return { raw, problem: JSON_CORRECTIONS.numberWithCommas };
    if (dialect === "yaml" || typeof value === "number") return { raw };
    if (DECORATED_STRING.test(text)) return { raw, problem: JSON_CORRECTIONS.decoratedString };
    this.#context.note(JSON_REPAIRS.bareValue);
    return { raw };
  }

  #isLiteral(): boolean {
    return this.text.length < 40 && (JSON_NUMBER.test(this.text) || WORD_LITERAL.test(this.text));
  }

  #take(until = this.#context.input.at + 1): "more" {
    const { input, dialect } = this.#context;
    const text = input.text.slice(input.at, until);
    this.text += dialect === "yaml" && text.includes("\n") ? " " : text;
    input.at = until;
    return "more";
  }

  #decide(character: string): Decision {
    const { input, isInList, isInTuple } = this.#context;
    if (isComma(character))
      return this.#brackets > 0 || this.#parentheses > 0 ? this.#take() : this.#atComma();
    if (isOpener(character)) {
      this.#brackets++;
    } else if (isCloser(character)) {
      if (this.#brackets === 0) return "end";
      this.#brackets--;
    } else if (character === "(") {
      if (isInList) this.#parentheses++;
    } else if (character === ")") {
      if (this.#parentheses === 0 && isInTuple) return "end";
      this.#parentheses = Math.max(0, this.#parentheses - 1);
    } else if (character === '"') {
      if (this.#isLiteral() && input.keyAt(input.at)) return "end";
      this.#quotes++;
    } else {
      return this.#atBlank();
    }
    return this.#take();
  }

  /** In an object, a comma may be part of the value, as in `1,234` or `red, green`. */
  #atComma(): Decision {
    const { input, isInList, dialect } = this.#context;
    const after = input.text.charAt(input.at + 1);
    if (isInList || dialect === "yaml") return "end";
    if (after !== "" && !/\d/.test(after) && this.#isLiteral()) return "end";
    const next = input.skipGap(input.at + 1, false);
    if (next >= input.text.length) return input.ended ? "end" : "wait";
    if (this.#endsAt(next) || isOpener(input.text.charAt(next))) return "end";
    const key = input.keyAt(next);
    if (key) {
      // In `red, and note: x`, the words before the colon may be a key or more of the text.
      const isSurelyKey =
        key.isQuoted || this.#context.isField(key.name) || !key.name.includes(" ");
      return isSurelyKey ? "end" : "broken";
    }
    return input.mayGrow(next) && !/\d/.test(after) ? "wait" : this.#take();
  }

  /** Whitespace ends the value if a comma, a closing bracket, or the next item or key follows. */
  #atBlank(): Decision {
    const context = this.#context;
    const { input } = context;
    const next = input.skipGap(input.at, false);
    const breaksLine = input.breaksLine(input.at, next);
    const isLiteral = this.#isLiteral();
    this.#endsLine = breaksLine;
    if (next - input.at >= WINDOW || (breaksLine && isLiteral)) return "end";
    if (next + 1 >= input.text.length && !input.ended && !isCloser(input.text.charAt(next)))
      return "wait";
    if (next >= input.text.length) return "end";
    if (this.#brackets > 0) return this.#take(next);
    const character = input.text.charAt(next);
    if (this.#endsAt(next) || (isLiteral && character === "#")) return "end";
    if (context.dialect === "yaml") return this.#take(next);
    if (context.isInList)
      return breaksLine || (isLiteral && character === '"') ? "end" : this.#take(next);
    const key = input.keyAt(next);
    if (key?.isQuoted) return "end";
    if (key && context.isField(key.name)) return breaksLine || isLiteral ? "end" : "broken";
    // A word and a colon on a new line may be another key or more of the text.
    if (key && breaksLine) return context.takesAnyKey ? "end" : "broken";
    return breaksLine && input.mayGrow(next) ? "wait" : this.#take(next);
  }

  #endsAt(index: number): boolean {
    const { input } = this.#context;
    const character = input.text.charAt(index);
    return (
      isCloser(character) ||
      isComma(character) ||
      input.isFenceAt(index) ||
      input.commentEndAt(index) !== undefined
    );
  }
}
