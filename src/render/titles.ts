// Gives sections their titles, and finds text that a model could mistake for one.
import { fail } from "../core/errors.js";
import { excerpt } from "../core/json.js";
import { sectionHeading, sectionPointer } from "../output/instructions/labels.js";
import { checkSlotName } from "../slots/names.js";
import { DEFINITIONS } from "../slots/table.js";

const STANDARD = new Map(
  DEFINITIONS.flatMap(({ name, title }) => (title ? [[name, title] as const] : [])),
);

const BREAK = String.raw`\n\r\v\f\u001C-\u001E\u0085\u2028\u2029`;

/**
 * Characters that cannot be seen: spaces, controls, format characters, lone marks, fillers and the
 * blank Braille cell.
 */
const INVISIBLE = String.raw`[\p{Zs}\p{Cc}\p{Cf}\p{M}\p{Default_Ignorable_Code_Point}\u2800\uFFFC\u{1D159}]`;
const BLANK = `(?:(?![${BREAK}])${INVISIBLE})*`;
const ALL_INVISIBLE = new RegExp(INVISIBLE, "gu");
const LINE_END = new RegExp(`${BLANK}(?:[${BREAK}]|$)`, "uy");
/** `[name]:` at the start of a line, with any invisible characters around the brackets. */
const BRACKETED = new RegExp(
  String.raw`(?<![^${BREAK}])${BLANK}\[([^[\]${BREAK}]+)\]${BLANK}[:：]`,
  "gu",
);

const LONGEST_NAME = 200;

const normalizeTitle = (name: string): string => name.replace(ALL_INVISIBLE, "").toUpperCase();

export const hasTitle = (slot: string): boolean => STANDARD.has(slot);

/** An agent's section titles: the standard ones, with its overrides. */
export class Titles {
  readonly #names = new Map(STANDARD);
  readonly #known: Set<string>;

  constructor(overrides: Readonly<Record<string, string | undefined>> = {}) {
    for (const [slot, title] of Object.entries(overrides)) {
      if (title === undefined) continue;
      if (typeof title !== "string")
        fail(
          "invalid-value",
          `The title of ${slot} is ${excerpt(title)}.`,
          'Give text, such as "QUESTION".',
        );
      this.#names.set(slot, checkSlotName(title.replace(/^\[(.*)\]:?$/, "$1")));
    }
    this.#known = new Set([...STANDARD.values(), ...this.#names.values()].map(normalizeTitle));
  }

  /** The line that starts a slot's section. */
  heading(slot: string): string {
    return sectionHeading(this.#titleOf(slot));
  }

  /** The text that points to a slot's section, or to a path in it. */
  pointer(slot: string, path: string): string {
    return sectionPointer(this.#titleOf(slot), path);
  }

  /**
   * Finds each title that starts a line. Any bracketed name in capitals, or alone on its line,
   * counts: it may be a custom slot's, and a model cannot tell an invented title from a real one.
   */
  findTitles(text: string): [start: number, end: number][] {
    if (!text.includes("]")) return [];
    const ranges: [number, number][] = [];
    for (const { 0: match, 1: name = "", index } of text.matchAll(BRACKETED)) {
      const end = index + match.length;
      LINE_END.lastIndex = end;
      if (normalizeTitle(name).length > LONGEST_NAME) continue;
      if (this.isTitle(name) || LINE_END.test(text)) ranges.push([index, end]);
    }
    return ranges;
  }

  #titleOf(slot: string): string {
    return this.#names.get(slot) ?? slot.toUpperCase();
  }

  protected isTitle(name: string): boolean {
    return (
      this.#known.has(normalizeTitle(name)) || (name === name.toUpperCase() && /\p{L}/u.test(name))
    );
  }
}

export const STANDARD_TITLES = new Titles();

/** For text whose agent is not known: any word may be its title. `[1]:` is only a footnote. */
class PossibleTitles extends Titles {
  protected override isTitle(name: string): boolean {
    return /[^\d^]/.test(name);
  }
}

export const POSSIBLE_TITLES: Titles = new PossibleTitles();
