// A string buffer for text that is streamed.

const BLOCK_LENGTH = 2048;

/**
 * Text that arrives a few characters at a time. With `+=` alone, V8 keeps a 32-byte node for every
 * piece, so this joins the pieces into flat blocks.
 */
export class GrowingText {
  #blocks: string;
  #recent = "";

  constructor(start = "") {
    this.#blocks = start;
  }

  get text(): string {
    return this.#blocks + this.#recent;
  }

  get length(): number {
    return this.#blocks.length + this.#recent.length;
  }

  add(piece: string): void {
    if (this.#recent.length + piece.length < BLOCK_LENGTH) this.#recent += piece;
    else {
      this.#blocks += [this.#recent, piece].join("");
      this.#recent = "";
    }
  }
}

const PIECES = 512;

/** The same for text that is read only at its end, which can be gathered at less cost. */
export class GatheredText {
  #blocks = "";
  readonly #pieces: string[] = new Array(PIECES).fill("");
  #count = 0;

  get text(): string {
    return this.#blocks + this.#pieces.slice(0, this.#count).join("");
  }

  add(piece: string): void {
    this.#pieces[this.#count++] = piece;
    if (this.#count < PIECES) return;
    this.#blocks += this.#pieces.join("");
    this.#count = 0;
  }
}
