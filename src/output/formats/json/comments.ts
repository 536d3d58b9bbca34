// Skips the whitespace and comments between JSON tokens.
import { GrowingText } from "../../../core/growing-text.js";
import { isWhitespace, type TokenContext } from "./input.js";

/** Keeps its state between calls, because a comment may span chunks. */
export class CommentSkipper {
  readonly #context: TokenContext;
  #commentEnd: string | undefined;
  #comments: GrowingText | undefined;

  constructor(context: TokenContext) {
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
        if (!this.#readComment(this.#commentEnd)) return false;
        continue;
      }
      const character = text.charAt(input.at);
      if (isWhitespace(character)) {
        input.at++;
        continue;
      }
      if (character !== "/" && character !== "#") return true;
      // The next character decides whether this one starts a comment.
      if (input.at + 1 === text.length && !input.ended) return false;
      this.#commentEnd = character === "#" && !expectsValue ? "\n" : input.commentEndAt(input.at);
      if (this.#commentEnd === undefined) return true;
      this.#comments ??= new GrowingText();
      this.#comments.add("\n// ");
      input.at += character === "#" ? 1 : 2;
    }
    return false;
  }

  /** Reads on in the open comment, and returns whether it has ended. */
  #readComment(terminator: string): boolean {
    const { input } = this.#context;
    const { text } = input;
    const end = text.indexOf(terminator, input.at);
    this.#comments?.add(text.slice(input.at, end < 0 ? undefined : end));
    if (end < 0) {
      const mayStartTerminator = text.endsWith("*") && !input.ended;
      input.at = text.length - (mayStartTerminator ? 1 : 0);
      return false;
    }
    input.at = end + terminator.length;
    this.#commentEnd = undefined;
    return true;
  }
}
