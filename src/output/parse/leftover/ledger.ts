// Records which parts of a reply a reader used. Everything else is leftover text and is checked, so
// no reader can lose text unnoticed.

/** What a range of the reply was used as. Reasoning never reaches a reader, so it is not listed. */
export type Use = "value" | "syntax" | "echo";

/** Text of the reply that is not part of the answer. */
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
  /** Whether the reply repeats some of the instructions. */
  hasEcho = false;
  /** Whether the last value is a list of bullet points. */
  endsInBullets = false;

  /**
   * `closingMark`, a global pattern, is what ends a value or the answer in this format, beside
   * JSON's brackets.
   */
  constructor(readonly closingMark?: RegExp) {}

  /** Records that the range from `from` up to `to` was used. */
  record(use: Use, from: number, to: number): void {
    this.hasEcho ||= use === "echo";
    if (to > from) this.#entries.push({ use, from, to });
  }

  /** Adds a leftover from inside a recorded range, such as a comment in a value. */
  addLeftover(leftover: Leftover): void {
    this.#inner.push(leftover);
  }

  /** Adds the leftovers of one field's section, which was read with a ledger of its own. */
  include(section: Ledger, text: string, field: string): void {
    this.hasEcho ||= section.hasEcho;
    for (const leftover of section.leftovers(text)) this.addLeftover({ ...leftover, field });
  }

  /** All the text that is neither recorded nor blank. The recorded offsets refer to `text`. */
  leftovers(text: string): Leftover[] {
    const entries = this.#entries.toSorted((a, b) => a.from - b.from);
    const start = entries.find(({ use }) => use === "value")?.from ?? text.length;
    const end = entries.findLast(({ use }) => use === "value")?.to ?? text.length;
    const placeOf = (from: number, to: number): Leftover["place"] => {
      if (to <= start) return "before";
      return from >= end ? "after" : "inside";
    };
    const leftovers: Leftover[] = [];
    let at = 0;
    for (const { from, to } of [...entries, { from: text.length, to: text.length }]) {
      const place = placeOf(at, from);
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
