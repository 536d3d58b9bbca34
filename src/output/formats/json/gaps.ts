// What stands between tokens.
import { GrowingText } from "../../../core/growing-text.js";
import { type Context, isBlank } from "./input.js";

/** Passes over the blank space and comments between tokens. A comment may span chunks. */
export class Gaps {
  readonly #context: Context;
  #commentEnd: string | undefined;
  #comments: GrowingText | undefined;

  constructor(context: Context) {
    this.#context = context;
  }

  /** All the comments so far, each on a line of its own. */
  get comments(): string | undefined {
    return this.#comments?.text;
  }

  get isInComment(): boolean {
    return this.#commentEnd !== undefined;
  }

  get isInBlockComment(): boolean {
    return this.#commentEnd === "*/";
  }

  /** Returns whether a token follows. Where a value is expected, `#fff` is that value. */
  skip(expectsValue: boolean): boolean {
    const { input } = this.#context;
    const { text } = input;
    while (input.at < text.length) {
      if (this.#commentEnd !== undefined) {
        const end = text.indexOf(this.#commentEnd, input.at);
        this.#comments?.add(text.slice(input.at, end < 0 ? undefined : end));
        if (end < 0) {
          input.at = text.length - (text.endsWith("*") && !input.ended ? 1 : 0);
          return false;
        }
        input.at = end + this.#commentEnd.length;
        this.#commentEnd = undefined;
        continue;
      }
      const character = text.charAt(input.at);
      if (isBlank(character)) input.at++;
      else if (character !== "/" && character !== "#") return true;
      else if (input.at + 1 === text.length && !input.ended) return false;
      else {
        this.#commentEnd = character === "#" && !expectsValue ? "\n" : input.commentEndAt(input.at);
        if (this.#commentEnd === undefined) return true;
        this.#comments ??= new GrowingText();
        this.#comments.add("\n// ");
        input.at += character === "#" ? 1 : 2;
      }
    }
    return false;
  }
}
