// Reads a quoted string or key, in any kind of quotes and with escapes that may be wrong.

import { GrowingText } from "../../../core/growing-text.js";
import { JSON_CORRECTIONS } from "../../instructions/syntax-corrections.js";
import { CharacterSet } from "../../parse/reading/character-set.js";
import {
  decodeEscape,
  Escaped,
  hasBareBackslash,
  looksLikePath,
  parseEscapedString,
  toJsonEscapes,
} from "../../parse/reading/escapes.js";
import { BARE_BACKSLASH } from "../../parse/repairs.js";
import type { LiveView } from "../../parse/streaming/live-view.js";
import { closesInPlaceOfStraight, mayYetClose } from "./closing-curly-quote.js";
import { type QuoteRole, roleOfQuote } from "./closing-quote.js";
import type { TokenContext, TokenStatus } from "./input.js";
import { JSON_REPAIRS } from "./repair-notes.js";

const stopsFor = (quotes: Iterable<string>, members: RegExp): [string, CharacterSet][] => {
  const stops = new CharacterSet(members);
  return [...quotes].map((quote) => [quote, stops]);
};

// For each opening quote, the characters at which the text needs a closer look.
const STOPS = new Map([
  ['"', new CharacterSet(/["\\“”\n\t]/)],
  ["'", new CharacterSet(/['\\’\n\t]/)],
  ...stopsFor("`", /[`\\\n\t]/),
  ...stopsFor("“”„＂", /["“”＂\\\n\t]/),
  ...stopsFor("‘’", /['‘’\\\n\t]/),
  ...stopsFor("«", /[«»\\\n\t]/),
  ...stopsFor("「", /[「」\\\n\t]/),
  ...stopsFor(['"""'], /["\\]/),
  ...stopsFor(["'''"], /['\\]/),
]);
const LETTER = /[\p{L}\p{N}]/u;
/** The characters after which a quote may open a quotation, as in `He said "`. */
const BEFORE_OPENING = new CharacterSet(/[\s=([{:,：，]/);

export const opensString = (character: string): boolean =>
  character === '"' || character === "'" || STOPS.has(character);

/** A quoted string or key, read a piece at a time. */
export class StringToken {
  /** What the model is told if `read` returns `broken`. */
  readonly problem = JSON_CORRECTIONS.ambiguousString;
  hasInnerQuotes = false;
  readonly #context: TokenContext;
  readonly #quote: string;
  readonly #isKey: boolean;
  readonly #view: LiveView | undefined;
  readonly #text = new GrowingText();
  readonly #stops: CharacterSet;
  /** The text as written, once it has a backslash. */
  #source: GrowingText | undefined;
  #hasBareBackslash = false;
  #hasEscapedApostrophe = false;
  /** Whether an inner quote opened a quotation that has not ended. */
  #isQuoting = false;
  /** Whether the first inner quote stood where a closing one would. */
  #seemedToEnd = false;
  /** Whether the last inner quote ended no quotation. */
  #endsInLoneQuote = false;
  #isInCurly = false;
  /** The piece that was added last. Reading `text` itself would flatten it each time. */
  #last = "";
  /** What was added since the brackets were last counted, if they ever were. */
  #uncounted: string | undefined;
  /** The end of the text at the last count, and how many brackets were open in it. */
  #tail = "";
  #brackets = 0;

  constructor(context: TokenContext, quote: string, isKey: boolean, view?: LiveView) {
    this.#context = context;
    this.#quote = quote;
    this.#isKey = isKey;
    this.#view = view;
    this.#stops = STOPS.get(quote) as CharacterSet;
  }

  get text(): string {
    return this.#text.text;
  }

  get value(): string | Escaped {
    if (!this.#source) return this.text;
    if (!this.#hasBareBackslash) return new Escaped(this.text, this.#source.text);
    const source = toJsonEscapes(this.#source.text, this.#quote.startsWith("'"));
    this.#context.note(hasBareBackslash(source) ? BARE_BACKSLASH : JSON_REPAIRS.otherEscapes);
    return parseEscapedString(source);
  }

  /** Whether the last quote can only have been the closing one. */
  get isSurelyComplete(): boolean {
    return !this.hasInnerQuotes && !this.#couldOpen();
  }

  read(): TokenStatus {
    const { input } = this.#context;
    for (;;) {
      const stop = input.find(this.#stops);
      if (stop > input.at) this.#add(input.text.slice(input.at, stop));
      input.at = stop;
      if (stop === input.text.length) return input.ended ? "cut" : "wait";
      const role = this.#readSpecial(input.text.charAt(stop));
      if (role === "close") return this.#finish();
      if (role !== "inner") return role === "wait" && input.ended ? "cut" : role;
    }
  }

  #readSpecial(character: string): QuoteRole {
    if (character === "\\") return this.#escape();
    if (character === "\n" || character === "\t") return this.#control(character);
    return this.#quoteMark(character);
  }

  #add(text: string, written = text): void {
    this.#text.add(text);
    this.#last = text;
    if (this.#uncounted !== undefined) this.#uncounted += text;
    this.#source?.add(written);
    if (!this.#hasBareBackslash) this.#view?.text(text);
  }

  #take(character: string): "inner" {
    this.#add(character);
    this.#context.input.at++;
    return "inner";
  }

  #control(character: string): QuoteRole {
    if (this.#isKey) return "broken";
    this.#context.note(JSON_REPAIRS.rawControl);
    return this.#take(character);
  }

  #escape(): QuoteRole {
    const { input } = this.#context;
    const ahead = input.text.slice(input.at, input.at + 6);
    if (/^\\(?:u[\da-fA-F]{0,3})?$/.test(ahead)) return "wait";
    const sequence = /^\\u[\da-fA-F]{4}/.test(ahead) ? ahead : ahead.slice(0, 2);
    const isOwnQuote = sequence.charAt(1) === this.#quote;
    const text = isOwnQuote ? this.#quote : decodeEscape(sequence);
    if (isOwnQuote && this.#endsFolder()) {
      this.#add("\\", "\\\\");
      input.at += 2;
      return "close";
    }
    this.#source ??= new GrowingText(this.text);
    this.#hasBareBackslash ||= text === undefined;
    if (sequence === "\\'" && !isOwnQuote) {
      // In `it\'s` and `\'so\'` the backslash is needless. Away from a word, it may be meant.
      if (ahead.length < 3) return "wait";
      const touchesWord = LETTER.test(this.#last.slice(-1)) || LETTER.test(ahead.charAt(2));
      if (!touchesWord && !this.#hasEscapedApostrophe) return "broken";
      this.#hasEscapedApostrophe = true;
      this.#context.note(JSON_REPAIRS.needlessBackslash);
    }
    this.#add(text ?? sequence, sequence);
    input.at += sequence.length;
    return "inner";
  }

  /** Whether the backslash ends a path and does not escape the quote, as in `"C:\Data\", ...`. */
  #endsFolder(): boolean {
    const { text, at } = this.#context.input;
    const isAtEnd =
      this.#hasBareBackslash && /^\s*(?:[}\]]|,\s*")/.test(text.slice(at + 2, at + 40));
    return isAtEnd && looksLikePath(this.#source?.text.slice(0, 200) ?? "");
  }

  #quoteMark(character: string): QuoteRole {
    const { input, dialect } = this.#context;
    const after = input.text.charAt(input.at + 1);
    if (this.#quote.length === 3) return this.#readInTripleQuotes(character);
    if (character === "'" || character === "’") {
      if (after === "" && !input.ended) return "wait";
      // YAML escapes a single quote by doubling it.
      const isDoubled = dialect === "yaml" && after === "'";
      if (isDoubled) input.at++;
      const isApostrophe = LETTER.test(after) && LETTER.test(this.#last.slice(-1));
      if (isDoubled || isApostrophe) return this.#take(character);
    }
    if ((this.#quote === '"' || this.#quote === "'") && character !== this.#quote)
      return this.#curly(character);
    const role = this.#isKey || dialect === "yaml" ? "close" : this.#roleOf(character);
    if (role === "close") input.at++;
    return role === "inner" ? this.#takeInnerQuote(character, after) : role;
  }

  #readInTripleQuotes(character: string): QuoteRole {
    const { input } = this.#context;
    if (input.text.startsWith(this.#quote, input.at)) {
      input.at += 3;
      return "close";
    }
    return !input.ended && input.text.length - input.at < 3 ? "wait" : this.#take(character);
  }

  #takeInnerQuote(character: string, after: string): "inner" {
    this.#context.note(JSON_REPAIRS.innerQuote);
    this.#seemedToEnd ||=
      !this.hasInnerQuotes && this.#last !== "" && !this.#couldOpen() && !LETTER.test(after);
    this.#endsInLoneQuote = !this.#isQuoting;
    this.#isQuoting = "“‘«「".includes(character) || (!this.#isQuoting && this.#couldOpen());
    this.hasInnerQuotes = true;
    return this.#take(character);
  }

  #curly(character: string): QuoteRole {
    const context = this.#context;
    const { input } = context;
    const mayClose = character !== "“" && !this.#isInCurly;
    if (mayClose && mayYetClose(input)) return "wait";
    this.#isInCurly = character === "“";
    const endsKey = (): boolean =>
      /[:：]/.test(input.text.charAt(input.at + 1)) &&
      this.#text.length < 200 &&
      context.isField(this.text);
    if (!mayClose || !(this.#isKey ? endsKey() : closesInPlaceOfStraight(context)))
      return this.#take(character);
    context.note(JSON_REPAIRS.curlyEnd);
    context.input.at++;
    return "close";
  }

  /** Whether a quote after the text so far stands where a quotation could begin. */
  #couldOpen(): boolean {
    const last = this.#last;
    return last !== "" && BEFORE_OPENING.indexIn(last, last.length - 1) < last.length;
  }

  #roleOf(character: string): QuoteRole {
    const { input } = this.#context;
    const couldOpen = this.#couldOpen();
    if (!this.hasInnerQuotes && !couldOpen && input.text.charAt(input.at + 1) === ",")
      return "close";
    if ("«「".includes(character)) return "inner";
    const countsBrackets = this.hasInnerQuotes || /[\p{L}_]/u.test(input.text.charAt(input.at + 1));
    if (countsBrackets) this.#countBrackets();
    return roleOfQuote(this.#context, input.at, {
      hasInnerQuotes: this.hasInnerQuotes,
      isQuoting: this.#isQuoting,
      couldOpen,
      isInBrackets: countsBrackets && this.#brackets > 0,
      followsBreak: countsBrackets && /[,，\n;]\s*$/.test(this.#tail),
    });
  }

  #countBrackets(): void {
    const uncounted = this.#uncounted ?? this.text;
    this.#tail = (this.#tail + uncounted.slice(-40)).slice(-40);
    for (const [bracket] of uncounted.matchAll(/[[\]{}]/g))
      this.#brackets = Math.max(0, this.#brackets + ("[{".includes(bracket) ? 1 : -1));
    this.#uncounted = "";
  }

  #finish(): TokenStatus {
    if (!this.hasInnerQuotes || (this.#quote !== '"' && this.#quote !== "'")) return "done";
    // `"cat" or "dog"` is two strings, not one with its quotes the wrong way round.
    const isTwoStrings = this.#seemedToEnd && this.#isQuoting;
    // `"How tall?""` and `""How tall?"` may have a quote too many.
    const endsInTwo = this.#endsInLoneQuote && this.#last === this.#quote;
    const startsWithTwo = this.#endsInLoneQuote && this.text.lastIndexOf(this.#quote) === 0;
    return isTwoStrings || endsInTwo || startsWithTwo ? "broken" : "done";
  }
}
