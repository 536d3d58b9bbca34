const BLOCK = 2048;

/**
 * Text that arrives a few characters at a time. With `+=` alone, V8 keeps a 32-byte node for every piece,
 * so this copies them into flat blocks as it goes.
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
    if (this.#recent.length + piece.length < BLOCK) this.#recent += piece;
    else {
      this.#blocks += [this.#recent, piece].join("");
      this.#recent = "";
    }
  }
}
