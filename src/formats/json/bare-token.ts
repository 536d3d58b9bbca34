import { JSON_NUMBER } from "../../shape/raw.js";
import { type Context, isCloser, isComma, isOpener, type Progress, WINDOW } from "./input.js";

const STOP = /[\s,，、{}[\]()｛｝［］"]/g;
const WORD_LITERAL = /^(?:true|false|null|none)$/i;

type Decision = "end" | "more" | "wait" | "broken";

/** A value without quotes: a number, a literal, or words that run to the next key or closing bracket. */
export class BareToken {
  text = "";
  readonly #context: Context;
  #brackets = 0;
  #parentheses = 0;
  #quotes = 0;
  #endsLine = false;

  constructor(context: Context) {
    this.#context = context;
  }

  /** Whether nothing more of it could follow. A number at the very end may have lost digits. */
  get isVisiblyEnded(): boolean {
    return WORD_LITERAL.test(this.text) || (this.#endsLine && this.#isLiteral());
  }

  read(): Progress {
    const { input } = this.#context;
    for (;;) {
      STOP.lastIndex = input.at;
      const stop = STOP.test(input.text) ? STOP.lastIndex - 1 : input.text.length;
      this.text += input.text.slice(input.at, stop);
      input.at = stop;
      const decision =
        stop === input.text.length ? (input.ended ? "end" : "wait") : this.#decide(input.text.charAt(stop));
      if (decision === "end") return this.#quotes % 2 === 0 || stop === input.text.length ? "done" : "broken";
      if (decision !== "more") return decision;
    }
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
    if (isComma(character)) return this.#brackets > 0 || this.#parentheses > 0 ? this.#take() : this.#atComma();
    if (isOpener(character)) this.#brackets++;
    else if (isCloser(character)) {
      if (this.#brackets === 0) return "end";
      this.#brackets--;
    } else if (character === "(") this.#parentheses += this.#context.isInList ? 1 : 0;
    else if (character === ")") {
      if (this.#parentheses === 0 && this.#context.isInTuple) return "end";
      this.#parentheses = Math.max(0, this.#parentheses - 1);
    } else if (character === '"') {
      if (this.#isLiteral() && this.#context.input.keyAt(this.#context.input.at)) return "end";
      this.#quotes++;
    } else return this.#atBlank();
    return this.#take();
  }

  #atComma(): Decision {
    const { input, isInList, dialect } = this.#context;
    const after = input.text.charAt(input.at + 1);
    if (isInList || dialect === "yaml" || (after !== "" && !/\d/.test(after) && this.#isLiteral())) return "end";
    const next = input.skipGap(input.at + 1, false);
    if (next >= input.text.length) return input.ended ? "end" : "wait";
    if (this.#endsAt(next) || isOpener(input.text.charAt(next))) return "end";
    const key = input.keyAt(next);
    if (key) return key.isQuoted || this.#context.isField(key.name) || !key.name.includes(" ") ? "end" : "broken";
    return input.mayGrow(next) && !/\d/.test(after) ? "wait" : this.#take();
  }

  #atBlank(): Decision {
    const context = this.#context;
    const { input } = context;
    const next = input.skipGap(input.at, false);
    const breaksLine = input.breaksLine(input.at, next);
    const isLiteral = this.#isLiteral();
    this.#endsLine = breaksLine;
    if (next - input.at >= WINDOW || (breaksLine && isLiteral)) return "end";
    if (next + 1 >= input.text.length && !input.ended && !isCloser(input.text.charAt(next))) return "wait";
    if (next >= input.text.length) return "end";
    if (this.#brackets > 0) return this.#take(next);
    const character = input.text.charAt(next);
    if (this.#endsAt(next) || (isLiteral && character === "#")) return "end";
    if (context.dialect === "yaml") return this.#take(next);
    if (context.isInList) return breaksLine || (isLiteral && character === '"') ? "end" : this.#take(next);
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
      isCloser(character) || isComma(character) || input.isFenceAt(index) || input.commentEndAt(index) !== undefined
    );
  }
}
