// Where each character of a reply went. A reader enters what it used, and all else counts as passed over,
// so that no reader can lose text without the judgement seeing it.

/** Reasoning never reaches a reader, and so needs no entry. */
export type Use = "value" | "syntax" | "echo";

/** Text that became nothing. */
export interface Leftover {
  readonly text: string;
  /** Its place beside what was read. `inside` is a comment, or text between two fields. */
  readonly place: "before" | "inside" | "after";
  /** The field in whose section it stands. Without one, it stands beside the whole answer. */
  readonly field?: string;
  /** Whether the value before it is a list of bullet points, which no mark closes. */
  readonly followsBullets?: boolean;
}

interface Entry {
  readonly use: Use;
  readonly from: number;
  readonly to: number;
}

export class Ledger {
  readonly #entries: Entry[] = [];
  readonly #inner: Leftover[] = [];
  /** Names that were written as keys, but were left in some text, as `### b` is in `one.### b`. */
  readonly strayKeys = new Set<string>();
  hasEcho = false;
  endsInBullets = false;

  /** `closingMark`, a global pattern, is what ends a value or the answer in this format, beside JSON's brackets. */
  constructor(readonly closingMark?: RegExp) {}

  enter(use: Use, from: number, to: number): void {
    this.hasEcho ||= use === "echo";
    if (to > from) this.#entries.push({ use, from, to });
  }

  /** Gives back a part of an entry, such as a comment in a value. */
  passOver(leftover: Leftover): void {
    this.#inner.push(leftover);
  }

  /** Takes over what the ledger of one field's section could not account for. */
  include(section: Ledger, text: string, field: string): void {
    this.hasEcho ||= section.hasEcho;
    for (const leftover of section.leftovers(text)) this.passOver({ ...leftover, field });
  }

  /** All that is not blank and has no entry. `text` is what the entries' offsets refer to. */
  leftovers(text: string): Leftover[] {
    const entries = this.#entries.toSorted((a, b) => a.from - b.from);
    const start = entries.find(({ use }) => use === "value")?.from ?? text.length;
    const end = entries.findLast(({ use }) => use === "value")?.to ?? text.length;
    const leftovers: Leftover[] = [];
    let at = 0;
    for (const { from, to } of [...entries, { from: text.length, to: text.length }]) {
      const place = from <= start ? "before" : at >= end ? "after" : "inside";
      if (from > at)
        leftovers.push({
          text: text.slice(at, from),
          place,
          followsBullets: place === "after" && this.endsInBullets,
        });
      at = Math.max(at, to);
    }
    return leftovers.concat(this.#inner).filter((leftover) => leftover.text.trim() !== "");
  }
}
