// Tracks the open brackets of the JSON that is being parsed, and what must come next.
import type { ReaderContext } from "../../parse/format.js";
import type { Raw } from "../../parse/raw.js";
import { RawBuilder } from "../../parse/reading/raw-builder.js";
import { fieldNamesOf } from "./field-names.js";

export type Opening = "{" | "[" | "(" | "{{";

export class Nesting {
  readonly tree: RawBuilder;
  /** The open brackets, outermost first. */
  readonly marks: Opening[] = [];
  /** The innermost of the marks. */
  mark: Opening | undefined;
  expected: "value" | "key" | "colon" | "comma" | "end" = "value";
  followsComma = false;
  /** Whether the first key or item was quoted, once there is one. Prose in brackets seldom is. */
  startsQuoted: boolean | undefined;
  /** Whether the last value is surely complete. A number at the very end may have lost digits. */
  isSurelyComplete = false;
  /** The last closing bracket, where it did not match its opening one. */
  wrongCloser: string | undefined;
  readonly #limit: number;
  readonly #interned: ReadonlyMap<string, string>;

  constructor({ shape, limits, view }: ReaderContext) {
    this.tree = new RawBuilder(view);
    this.#limit = limits.nesting;
    this.#interned = fieldNamesOf(shape).interned;
  }

  get isInList(): boolean {
    return this.mark === "[" || this.mark === "(";
  }

  get hasRoom(): boolean {
    return this.marks.length < this.#limit;
  }

  open(mark: Opening): void {
    this.marks.push(mark);
    this.mark = mark;
    this.tree.open(mark !== "{");
    this.expected = mark === "{" ? "key" : "value";
    this.followsComma = false;
  }

  /** The object that has just opened turns out to have two braces. */
  doubleBrace(): void {
    this.mark = "{{";
    this.marks[this.marks.length - 1] = "{{";
  }

  key(name: string): void {
    this.tree.key(this.#interned.get(name) ?? name);
    this.expected = "colon";
  }

  value(raw: Raw, isSurelyComplete = true): void {
    this.tree.value(raw);
    this.#afterValue("comma", isSurelyComplete);
  }

  comma(): void {
    this.expected = this.isInList ? "value" : "key";
    this.followsComma = true;
  }

  close(): void {
    this.marks.pop();
    this.mark = this.marks[this.marks.length - 1];
    this.tree.close();
    this.#afterValue(this.mark === undefined ? "end" : "comma", true);
  }

  /** Goes back into the root object, which was closed too early. */
  reopen(): void {
    this.tree.reopen();
    this.marks.push("{");
    this.mark = "{";
    this.expected = "comma";
  }

  #afterValue(expected: "comma" | "end", isSurelyComplete: boolean): void {
    this.expected = expected;
    this.isSurelyComplete = isSurelyComplete;
    this.followsComma = false;
    this.wrongCloser = undefined;
  }
}
