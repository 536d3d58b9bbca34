import { fail } from "../core/errors.js";
import { excerpt } from "../core/json.js";
import { checkSlotName } from "../slots/names.js";

const STANDARD = new Map([
  ["system", "SYSTEM"],
  ["info", "INFO"],
  ["instruct", "INSTRUCT"],
  ["examples", "EXAMPLES"],
  ["input", "INPUT"],
  ["output", "OUTPUT REQUIREMENT"],
]);

const BREAK = String.raw`\n\r\v\f\u0085\u2028\u2029`;
const BLANK = String.raw`[ \t\u00A0\u2000-\u200F\u2060\u3000\uFEFF]*`;
const BRACKETED = new RegExp(String.raw`(?<![^${BREAK}])${BLANK}\[([^[\]${BREAK}]{1,200})\]${BLANK}[:：]`, "g");

export const hasTitle = (slot: string): boolean => STANDARD.has(slot);

/** The names of an agent's sections, and how to tell a line that would pass for one. */
export class Titles {
  readonly #names = new Map(STANDARD);
  readonly #headings = new Map<string, string>();
  readonly #known: Set<string>;

  constructor(overrides: Readonly<Record<string, string | undefined>> = {}) {
    for (const [slot, title] of Object.entries(overrides)) {
      if (title === undefined) continue;
      if (typeof title !== "string")
        fail("invalid-value", `The title of ${slot} is ${excerpt(title)}.`, 'Give text, such as "QUESTION".');
      this.#names.set(slot, checkSlotName(title.replace(/^\[(.*)\]:?$/, "$1")));
    }
    for (const [slot, name] of this.#names) this.#headings.set(slot, `[${name}]:`);
    this.#known = new Set([...STANDARD.values(), ...this.#names.values()].map((name) => name.toUpperCase()));
  }

  heading(slot: string): string {
    return this.#headings.get(slot) ?? `[${slot.toUpperCase()}]:`;
  }

  pointer(slot: string, path: string): string {
    return `[${this.#names.get(slot) ?? slot.toUpperCase()}${path && ` > ${path}`}]`;
  }

  /**
   * Each range of the text that starts a line with a title. Any name in capitals, or alone on its line, counts:
   * it may be a custom slot's, and a model cannot tell an invented title from a real one.
   */
  rangesIn(text: string): [start: number, end: number][] {
    if (!text.includes("]")) return [];
    const isTitle = (name: string): boolean =>
      this.#known.has(name.trim().toUpperCase()) || (name === name.toUpperCase() && /\p{L}/u.test(name));
    return [...text.matchAll(BRACKETED)]
      .filter(
        ({ 0: match, 1: name = "", index }) =>
          isTitle(name) || /^[ \t]*(?:[\n\r]|$)/.test(text.slice(index + match.length, index + match.length + 40)),
      )
      .map(({ 0: match, index }) => [index, index + match.length]);
  }
}

export const STANDARD_TITLES = new Titles();
