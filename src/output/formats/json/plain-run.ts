// Reads the tokens that leave no doubt, as most do, in one loop and without the cost of the rules.
// It stops before anything else, which the reader then takes.
import type { Input } from "./input.js";
import type { Nesting } from "./nesting.js";
import { SLIPS } from "./slips.js";
import { endsBeforeOpening } from "./string-token.js";

const [TAB, LINE_FEED, SPACE, QUOTE, APOSTROPHE, COMMA, COLON] = [
  0x09, 0x0a, 0x20, 0x22, 0x27, 0x2c, 0x3a,
];
const [OPEN_LIST, BACKSLASH, CLOSE_LIST, OPEN_OBJECT, CLOSE_OBJECT] = [
  0x5b, 0x5c, 0x5d, 0x7b, 0x7d,
];
const [FIRST_CURLY_QUOTE, LAST_CURLY_QUOTE] = [0x2018, 0x201d];
/** Longer text is left to a token, which finds its end faster and keeps it flat. */
const LONGEST_TEXT = 120;
const [MINUS, POINT, ZERO] = [0x2d, 0x2e, 0x30];
/** With no more digits than this, dividing by a power of ten rounds as reading the text would. */
const MOST_DIGITS = 15;

const isCloser = (code: number): boolean => code === CLOSE_LIST || code === CLOSE_OBJECT;
const isDigit = (code: number): boolean => code >= 0x30 && code <= 0x39;
const isInLiteral = (code: number): boolean =>
  isDigit(code) || (code >= 0x61 && code <= 0x7a) || code === POINT || code === MINUS;

/** The index of the first character that needs a closer look, or else of the end. */
function endOfText(text: string, from: number, quote: number): number {
  const limit = Math.min(text.length, from + LONGEST_TEXT);
  for (let at = from; at < limit; at++) {
    const code = text.charCodeAt(at);
    if (code === quote || code === BACKSLASH || code < SPACE) return at;
    if (code >= FIRST_CURLY_QUOTE && code <= LAST_CURLY_QUOTE) return at;
  }
  return limit;
}

/** A number that is written back the same, so that a string field loses nothing by it. */
function numberIn(text: string, from: number, to: number): number | undefined {
  const start = text.charCodeAt(from) === MINUS ? from + 1 : from;
  let digits = 0;
  let scale = 0;
  for (let at = start; at < to; at++) {
    const code = text.charCodeAt(at);
    if (isDigit(code)) {
      digits = digits * 10 + (code - ZERO);
      scale *= 10;
    } else if (code === POINT && scale === 0 && at > start) scale = 1;
    else return undefined;
  }
  const hasLeadingZero =
    text.charCodeAt(start) === ZERO && start + 1 < to && text.charCodeAt(start + 1) !== POINT;
  const hasOddFraction = scale === 1 || scale > 1e6 || (scale > 0 && digits % 10 === 0);
  if (start === to || to - start > MOST_DIGITS || hasLeadingZero || hasOddFraction)
    return undefined;
  if (start === from) return scale === 0 ? digits : digits / scale;
  return digits === 0 ? undefined : -digits / (scale || 1);
}

function literalIn(text: string, from: number, to: number): number | boolean | null | undefined {
  if (text.charCodeAt(from) < 0x61) return numberIn(text, from, to);
  const word = text.slice(from, to);
  return word === "null" ? null : word === "true" || (word === "false" ? false : undefined);
}

/** `wait` is for the next chunk, and `stop` for the reader. */
type Outcome = "go" | "wait" | "stop";

export class PlainRun {
  /** The start of a string value that a chunk ended in, and its quote. It has been shown. */
  openText: string | undefined;
  quote = QUOTE;
  readonly #input: Input;
  readonly #nesting: Nesting;

  constructor(input: Input, nesting: Nesting) {
    this.#input = input;
    this.#nesting = nesting;
  }

  /** Returns whether it needs the next chunk to go on. */
  read(): boolean {
    const input = this.#input;
    const nesting = this.#nesting;
    const { text } = input;
    let outcome = this.openText === undefined ? "go" : this.#text(this.openText, input.at);
    while (outcome === "go") {
      if (nesting.expected === "end") return false;
      if (input.at === text.length) return !input.ended;
      const code = text.charCodeAt(input.at);
      if (code === SPACE || code === LINE_FEED || code === TAB) input.at++;
      else if (nesting.expected === "value") outcome = this.#value(code);
      else if (nesting.expected === "key") outcome = this.#key(code);
      else outcome = this.#mark(code);
    }
    return outcome === "wait" && !input.ended;
  }

  #mark(code: number): Outcome {
    const nesting = this.#nesting;
    if (nesting.expected === "colon") {
      if (code !== COLON) return "stop";
      nesting.expected = "value";
    } else if (code === COMMA) nesting.comma();
    else return this.#close(code);
    this.#input.at++;
    return "go";
  }

  #close(code: number): Outcome {
    const nesting = this.#nesting;
    if (!isCloser(code) || nesting.mark !== (code === CLOSE_LIST ? "[" : "{")) return "stop";
    if (nesting.followsComma) nesting.notes.add(SLIPS.trailingComma);
    nesting.close();
    this.#input.at++;
    return "go";
  }

  #key(code: number): Outcome {
    if (code !== QUOTE && code !== APOSTROPHE) return this.#close(code);
    const input = this.#input;
    const { text, at } = input;
    const end = endOfText(text, at + 1, code);
    if (end === text.length) return "wait";
    if (
      text.charCodeAt(end) !== code ||
      (code === APOSTROPHE && text.charCodeAt(end + 1) !== COLON)
    )
      return "stop";
    this.#noteQuote(code);
    this.#nesting.key(text.slice(at + 1, end));
    input.at = end + 1;
    return "go";
  }

  #value(code: number): Outcome {
    const input = this.#input;
    const nesting = this.#nesting;
    if (code === QUOTE || code === APOSTROPHE) {
      if (input.at + 1 === input.text.length) return "wait";
      // Two quotes may be the start of three.
      if (input.text.charCodeAt(input.at + 1) === code) return "stop";
      this.quote = code;
      return this.#text(undefined, input.at + 1);
    }
    if (code !== OPEN_LIST && code !== OPEN_OBJECT)
      return code === CLOSE_LIST ? this.#close(code) : this.#literal();
    if (!nesting.hasRoom) return "stop";
    nesting.open(code === OPEN_LIST ? "[" : "{");
    input.at++;
    return "go";
  }

  /** A string value, or the rest of one that starts with `shown`. */
  #text(shown: string | undefined, from: number): Outcome {
    const input = this.#input;
    const { text } = input;
    const end = endOfText(text, from, this.quote);
    const piece = text.slice(from, end);
    const whole = shown === undefined ? piece : shown + piece;
    const isAtQuote = end < text.length && text.charCodeAt(end) === this.quote;
    const isUnfinished = end === text.length || (isAtQuote && end + 1 === text.length);
    const isClosed =
      isAtQuote && !isUnfinished && this.#endsValue(end + 1) && !endsBeforeOpening(piece || whole);
    if (isUnfinished ? input.ended || whole.length > LONGEST_TEXT : !isClosed) return "stop";
    if (shown === undefined) this.#noteQuote(this.quote);
    this.openText = isClosed ? undefined : whole;
    input.at = isClosed ? end + 1 : end;
    if (isClosed) this.#nesting.text(whole, piece);
    else if (piece !== "") this.#nesting.tree.view?.text(piece);
    return isClosed ? "go" : "wait";
  }

  /** Whether a comma follows, after any closing brackets. Else the quote before them may be part of the text. */
  #endsValue(from: number): boolean {
    const { text } = this.#input;
    let at = from;
    while (at < text.length && at < from + 8 && isCloser(text.charCodeAt(at))) at++;
    return at === text.length || text.charCodeAt(at) === COMMA;
  }

  #literal(): Outcome {
    const input = this.#input;
    const { text, at } = input;
    let end = at;
    while (end < text.length && end < at + 20 && isInLiteral(text.charCodeAt(end))) end++;
    if (end === text.length) return "wait";
    const after = text.charCodeAt(end);
    if (after !== COMMA && !isCloser(after)) return "stop";
    // In an object, `1,234` is one value.
    if (after === COMMA && !this.#nesting.isInList) {
      if (end + 1 === text.length) return "wait";
      if (isDigit(text.charCodeAt(end + 1))) return "stop";
    }
    const value = literalIn(text, at, end);
    if (value === undefined) return "stop";
    this.#nesting.startsQuoted ??= false;
    this.#nesting.value(value);
    input.at = end;
    return "go";
  }

  #noteQuote(code: number): void {
    this.#nesting.startsQuoted ??= true;
    if (code === APOSTROPHE) this.#nesting.notes.add(SLIPS.otherQuotes);
  }
}
