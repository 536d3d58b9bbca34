// Lists the keys and values of a YAML or JSON text with their places. It uses only the lexer, which
// accepts any text, so it works in a file that is half typed.
import { loadYaml } from "../../core/lazy-parsers.cjs";

/** A key of a map, or an index in a list. */
export type Step = string | number;

/** A key or a value, as it is written. */
export interface WrittenScalar {
  /** The steps to the map that has this key, or to this value. */
  readonly path: readonly Step[];
  /** The text without its quotes. */
  readonly text: string;
  readonly isQuoted: boolean;
  readonly start: number;
  readonly end: number;
  /** A list's item is `either` until a colon follows it. */
  role: "key" | "value" | "either";
}

/** An open map or list. One in brackets has no column, and a map has no step before its key. */
interface Level {
  readonly column?: number;
  step?: Step;
}

/** Deeper than any prompt may be. The limit keeps the copying of paths linear. */
const MAX_DEPTH = 200;
/** Stands for what is about to be typed, so that there is a scalar at the cursor. */
const NEXT_CHARACTER = "x";

function unquote(source: string): string {
  const quote = source.charAt(0);
  return source.slice(1, source.length > 1 && source.endsWith(quote) ? -1 : undefined);
}

class Scanner {
  readonly scalars: WrittenScalar[] = [];
  readonly #levels: Level[] = [];
  #offset = 0;
  #lineStart = 0;
  #lastScalarColumn = 0;
  /** The last indicator on this line, or the header of the block text that is to come. */
  #after: "colon" | "dash" | "header" | undefined;

  constructor(text: string) {
    const { CST, Lexer } = loadYaml();
    let isPlainNext = false;
    for (const token of new Lexer().lex(text)) {
      if (this.#levels.length > MAX_DEPTH) break;
      const type: string | null = isPlainNext ? "plain" : CST.tokenType(token);
      isPlainNext = type === "scalar";
      // These three are the lexer's own signals, and are not in the text.
      if (type === "flow-error-end") this.#closeWhile(({ column }) => column === undefined);
      else if (type !== "scalar" && type !== "doc-mode") this.#read(type, token);
    }
  }

  get #column(): number {
    return this.#offset - this.#lineStart;
  }

  /** The innermost level, if it is in brackets. */
  get #brackets(): Level | undefined {
    const level = this.#levels.at(-1);
    return level?.column === undefined ? level : undefined;
  }

  #read(type: string | null, token: string): void {
    switch (type) {
      case "plain":
      case "single-quoted-scalar":
      case "double-quoted-scalar":
        this.#addScalar(token, type !== "plain");
        break;
      case "map-value-ind":
        this.#openEntry();
        break;
      case "seq-item-ind":
        this.#openItem();
        break;
      case "flow-map-start":
        this.#levels.push({});
        break;
      case "flow-seq-start":
        this.#levels.push({ step: 0 });
        break;
      case "flow-map-end":
      case "flow-seq-end":
        if (this.#brackets) this.#levels.pop();
        break;
      case "comma":
        this.#nextInBrackets();
        break;
      case "block-scalar-header":
        this.#after = "header";
        break;
      case "newline":
        if (this.#after !== "header") this.#after = undefined;
        break;
      case "byte-order-mark":
        this.#lineStart += token.length;
        break;
    }
    if (token.includes("\n")) this.#lineStart = this.#offset + token.lastIndexOf("\n") + 1;
    this.#offset += token.length;
  }

  #closeWhile(isClosed: (level: Level) => boolean): void {
    this.#levels.length = this.#levels.findLastIndex((level) => !isClosed(level)) + 1;
  }

  #addScalar(source: string, isQuoted: boolean): void {
    if (!this.#brackets && this.#after === undefined)
      this.#closeWhile(({ column = 0 }) => column >= this.#column);
    this.scalars.push({
      path: this.#levels.flatMap(({ step }) => step ?? []),
      text: isQuoted ? unquote(source) : source,
      isQuoted,
      start: this.#offset,
      end: this.#offset + source.length,
      role: this.#role(),
    });
    this.#lastScalarColumn = this.#column;
    if (this.#after === "header") this.#after = undefined;
  }

  #role(): WrittenScalar["role"] {
    if (this.#brackets) return this.#brackets.step === undefined ? "key" : "value";
    if (this.#after === undefined) return "key";
    return this.#after === "dash" ? "either" : "value";
  }

  #openEntry(): void {
    const key = this.scalars.at(-1);
    // A second colon on a line, as in `instruct: Note: be brief`, opens nothing.
    if (!key || key.role === "value") return;
    key.role = "key";
    this.#after = "colon";
    if (this.#brackets) this.#brackets.step = key.text;
    else this.#levels.push({ column: this.#lastScalarColumn, step: key.text });
  }

  #openItem(): void {
    if (this.#brackets) return;
    this.#after = "dash";
    this.#closeWhile(({ column = 0 }) => column > this.#column);
    const level = this.#levels.at(-1);
    if (level?.column === this.#column && typeof level.step === "number") level.step++;
    else this.#levels.push({ column: this.#column, step: 0 });
  }

  #nextInBrackets(): void {
    const level = this.#brackets;
    if (level) level.step = typeof level.step === "number" ? level.step + 1 : undefined;
  }
}

export const scalarsIn = (text: string): WrittenScalar[] => new Scanner(text).scalars;

/** The key or value that an offset is in, or just after. */
export function scalarAt(text: string, offset: number): WrittenScalar | undefined {
  return scalarsIn(text).find(({ start, end }) => start <= offset && offset <= end);
}

/** What has been typed of the key or value at an offset. There is none in a comment. */
export function typedScalar(text: string, offset: number): WrittenScalar | undefined {
  const last = scalarsIn(text.slice(0, offset) + NEXT_CHARACTER).at(-1);
  if (!last || last.end <= offset) return undefined;
  return { ...last, text: last.text.slice(0, -NEXT_CHARACTER.length), end: offset };
}
