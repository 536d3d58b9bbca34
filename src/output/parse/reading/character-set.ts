// Finds the next of a few characters quickly, both in a short chunk and in a long text.
/** Past this many characters, a pattern finds the next one faster than a loop does. */
const TABLE_SCAN_LENGTH = 24;

/**
 * Characters to look for. Starting a pattern costs more than reading a whole token or chunk, so
 * short runs use a table.
 */
export class CharacterSet {
  readonly #pattern: RegExp;
  readonly #ascii = new Uint8Array(128);

  /** `members` is one character class. */
  constructor(members: RegExp) {
    this.#pattern = new RegExp(members, "g");
    for (let code = 0; code < 128; code++)
      this.#ascii[code] = Number(members.test(String.fromCharCode(code)));
  }

  /** The index of the first of them at or after `from`, or else the text's length. */
  indexIn(text: string, from: number): number {
    const end = Math.min(text.length, from + TABLE_SCAN_LENGTH);
    let index = from;
    for (; index < end; index++) {
      const code = text.charCodeAt(index);
      if (code > 127) break;
      if (this.#ascii[code] === 1) return index;
    }
    if (index >= text.length) return text.length;
    this.#pattern.lastIndex = index;
    return this.#pattern.test(text) ? this.#pattern.lastIndex - 1 : text.length;
  }
}
