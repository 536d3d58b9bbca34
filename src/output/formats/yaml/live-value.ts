// Shows one YAML string in the live view while its lines arrive.
import type { LiveView } from "../../parse/streaming/live-view.js";
import { isTextual } from "../../shape/shape.js";
import { BLOCK_HEADER } from "./block.js";
import type { ValueText } from "./value-text.js";

/** The first character that would need decoding, after the given opening quote or none. */
function stopAfter(quote: string): RegExp {
  if (quote === '"') return /["\\\n]/;
  return quote === "'" ? /['\n]/ : /[#\n]/;
}

/** Shows text only while it needs no decoding. The rest is shown once the value is complete. */
export class LiveValue {
  readonly value: ValueText;
  readonly #view: LiveView;
  /** What ends the part that needs no decoding. A literal block needs none at all. */
  readonly #stop: RegExp | undefined;
  #isStopped: boolean;
  #isFirstLine = true;
  #blockIndent: number | undefined;
  /** The indentation seen so far on this line, until its text starts. */
  #column: number | undefined;
  #held = "";
  #hasShown = false;

  constructor(value: ValueText, view: LiveView) {
    this.value = value;
    this.#view = view;
    const [first = ""] = value.lines;
    const isBlock = BLOCK_HEADER.test(first.trimEnd());
    const quote = /^["']/.exec(first)?.[0] ?? "";
    this.#stop = isBlock ? undefined : stopAfter(quote);
    const isVerbatim = isBlock ? /^\|[+-]?(?![\d+-])/.test(first) : !/^[[{&*!|>]/.test(first);
    this.#isStopped = !isTextual(value.shape) || !isVerbatim;
    if (!isBlock) this.push(first.slice(quote.length));
  }

  push(piece: string): void {
    if (this.#isStopped) return;
    if (this.#stop) {
      const stop = piece.search(this.#stop);
      this.#isStopped = stop >= 0;
      this.#show(stop < 0 ? piece : piece.slice(0, stop));
    } else if (piece === "\n") {
      // On a line of nothing but spaces, those past the block's indentation are text.
      const spaces = Math.max(0, (this.#column ?? 0) - (this.#blockIndent ?? 0));
      this.#held += this.#hasShown ? `${" ".repeat(spaces)}\n` : "";
      this.#isFirstLine = false;
      this.#column = 0;
    } else if (!this.#isFirstLine) {
      this.#show(this.#column === undefined ? piece : this.#withoutIndent(piece, this.#column));
    }
  }

  #withoutIndent(piece: string, column: number): string {
    const start = piece.search(/[^ ]/);
    const indent = column + (start < 0 ? piece.length : start);
    this.#column = start < 0 ? indent : undefined;
    if (start < 0) return "";
    this.#blockIndent ??= indent;
    this.#isStopped = indent < this.#blockIndent;
    return this.#isStopped ? "" : " ".repeat(indent - this.#blockIndent) + piece.slice(start);
  }

  #show(piece: string): void {
    const solid = piece.trimEnd();
    const mayBeNull =
      !this.#hasShown && this.#stop && /^(?:~|n|nu|nul|null)$/i.test(this.#held + solid);
    if (solid === "" || mayBeNull) {
      this.#held += piece;
      return;
    }
    this.#view.text(this.#held + solid);
    this.#held = piece.slice(solid.length);
    this.#hasShown = true;
  }
}
