// Detects an echo: a value that only repeats what the instructions say of its field, such as
// `<string>` or the description.
import { memoizeByIdentity } from "../../../core/memo.js";
import {
  alternatives,
  choicesIn,
  type DereferencedShape,
  nodesOf,
  type Shape,
} from "../../shape/shape.js";
import { takesText } from "../member-shape.js";
import { Bare, type Raw, rawText } from "../raw.js";

const WORDS_BY_KIND: Readonly<Record<DereferencedShape["kind"], readonly string[]>> = {
  any: ["any"],
  string: ["string", "str"],
  integer: ["int", "integer"],
  number: ["number", "float"],
  boolean: ["bool", "boolean"],
  null: ["null"],
  list: ["list", "array"],
  map: ["dict", "object", "string"],
  object: ["object"],
  enum: [],
  union: [],
};
/** What the instructions say beside a type. */
const ANNOTATION_WORDS = [
  "optional",
  "required",
  "not",
  "empty",
  "null",
  "or",
  "of",
  "fenced",
  "json",
  "text",
  "digits",
  "only",
];
const TYPE_WORDS = new Set([...Object.values(WORDS_BY_KIND).flat(), "text", "json", "optional"]);
const LONGEST_TYPE = 80;
/** A description of up to three words, such as `USD`, may be an example of the value. */
const SHORT_DESCRIPTION = /^\S{1,40}(?: \S{1,40}){0,2}$/;

/** The words of a text in lower case, without its punctuation. */
export const wordsOf = (text: string): string[] =>
  text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];

/** Whether text stands for omitted items: `...`, or `<more items, if any>`. */
const isEllipsis = (text: string): boolean =>
  /^(?:\.\.\.|…|<(?:more|other) \w+, if any>)$/.test(text);
const isInAngleBrackets = (text: string): boolean =>
  /^<(?!\/)(?:[^<>="]+|one of: [^\n]+)>$/.test(text);

/**
 * Whether text is a placeholder that the model made up, such as `[Your Title Here]` or `<title>`.
 */
export const isBracketedWords = (text: string): boolean =>
  /^(?:\[[\p{L}_' -]{1,60}\]|<[\p{L}_' -]{1,60}>)$/u.test(text);

/** Whether a key is `<key>` or `<other keys, if any>`, in the place of a map's key. */
export const isEchoedKey = (key: string): boolean =>
  key.startsWith("<") && (key === "<key>" || isEllipsis(key));

/** A quick test that rules out most values before any pattern runs. */
export function startsLikePlaceholder(text: string): boolean {
  const first = text.charCodeAt(0); // One of < [ . …
  return first === 0x3c || first === 0x5b || first === 0x2e || first === 0x2026;
}

function isMadeOf(text: string, isKnown: (word: string) => boolean): boolean {
  if (text.length > LONGEST_TYPE || /[^\w\s|,:<>[\](){}?]/.test(text)) return false;
  const words = wordsOf(text);
  return words.some((word) => word !== "null") && words.every(isKnown);
}

/** Whether text is some type as instructions write one, such as `string` or `[int]`. */
export const isTypeWord = (text: string): boolean => isMadeOf(text, (word) => TYPE_WORDS.has(word));

/** Whether text is a type, `<anything>` or `...`, whichever field it is meant for. */
export const isFormPlaceholder = (text: string): boolean =>
  isTypeWord(text) || isInAngleBrackets(text) || isEllipsis(text);

/** What the instructions say of one field. */
class FieldInstructions {
  readonly #types: ReadonlySet<string>;
  readonly #choices: ReadonlySet<unknown>;
  readonly #descriptions: readonly string[];
  readonly #shortDescriptions: ReadonlySet<string>;
  readonly #takesText: boolean;
  /** The longest word of each description. */
  readonly #keywords: readonly string[];
  readonly #maxEchoLength: number;

  constructor(shape: Shape) {
    const options = alternatives(shape);
    const described = [shape, ...options].flatMap(({ description }) => description ?? []);
    const parts = options.flatMap((option) =>
      option.kind === "object" ? [option] : [...nodesOf(option)],
    );
    this.#types = new Set(parts.flatMap(({ kind }) => (kind === "ref" ? [] : WORDS_BY_KIND[kind])));
    this.#choices = new Set(choicesIn(parts));
    this.#descriptions = [...new Set(described.map((text) => wordsOf(text).join(" ")))].filter(
      Boolean,
    );
    this.#shortDescriptions = new Set(
      described.filter((text) => SHORT_DESCRIPTION.test(text)).map((text) => text.toLowerCase()),
    );
    this.#takesText = takesText(shape);
    this.#keywords = this.#descriptions.map((words) =>
      words.split(" ").reduce((a, b) => (b.length > a.length ? b : a)),
    );
    this.#maxEchoLength = Math.max(-1, ...described.map(({ length }) => length + LONGEST_TYPE));
  }

  isEcho(raw: Raw): boolean {
    if (typeof raw === "string") return this.#isEchoedText(raw);
    if (Array.isArray(raw))
      return raw.length === 1 && typeof raw[0] === "string" && this.isDescription(raw[0]);
    if (!(raw instanceof Bare) || typeof raw.value !== "string" || this.#choices.has(raw.text))
      return false;
    // A section has no quotes with which to mark a type word as meant, and its instructions hold no
    // bare one.
    const needsQuotes = raw.syntax !== "section" && !(raw.syntax === "yaml" && this.#takesText);
    return this.#isEchoedText(raw.text) || (needsQuotes && this.#isUnquotedPlaceholder(raw));
  }

  mayBeEcho(raw: Raw): boolean {
    const text = rawText(raw);
    if (text === undefined || this.#choices.has(text)) return false;
    if (text.length > this.#maxEchoLength + 2 * LONGEST_TYPE) return false;
    if (this.isShortDescription(text) || isBracketedWords(text)) return true;
    return raw instanceof Bare && raw.syntax === "yaml" && this.#isUnquotedPlaceholder(raw);
  }

  isShortDescription(text: string): boolean {
    return (
      this.#takesText &&
      text.length <= this.#maxEchoLength &&
      this.#shortDescriptions.has(text.toLowerCase())
    );
  }

  /**
   * Whether text repeats the field's description, as in `one sentence`, `<one sentence>` or
   * `string; one sentence`.
   */
  isDescription(text: string): boolean {
    if (text.length > this.#maxEchoLength || this.#choices.has(text)) return false;
    // Most values lack the longest word, which is much quicker to see.
    const lower = text.toLowerCase();
    if (!this.#keywords.some((word) => lower.includes(word))) return false;
    const said = ` ${wordsOf(text).join(" ")} `;
    return this.#descriptions.some((description) => {
      if (!said.includes(` ${description} `)) return false;
      const rest = wordsOf(said.replace(` ${description} `, " "));
      // Without a mark between them, `name string` and `not urgent` are words of the model's own.
      return (
        rest.length === 0 ||
        (/[;#/:(<]/.test(text) && rest.every((word) => this.isAnnotationWord(word)))
      );
    });
  }

  isAnnotationWord(word: string): boolean {
    return this.#types.has(word) || ANNOTATION_WORDS.includes(word);
  }

  #isEchoedText(text: string): boolean {
    if (startsLikePlaceholder(text) && this.#isOwnPlaceholder(text)) return true;
    return this.isDescription(text) && !this.isShortDescription(text);
  }

  /**
   * Whether text is this field's placeholder: `...`, `<string>`, `<string or null>` or `<one of:
   * a, b>`.
   */
  #isOwnPlaceholder(text: string): boolean {
    if (isEllipsis(text)) return !this.#choices.has(text);
    if (!isInAngleBrackets(text)) return false;
    const [first = "", ...others] = wordsOf(text.slice(0, LONGEST_TYPE));
    if (first === "one") return this.#choices.size > 0 && text.startsWith("<one of:");
    const isOwnWord = (word: string): boolean =>
      this.isAnnotationWord(word) || word === "true" || word === "false";
    const isOwnType = this.#types.has(first) || (first === "text" && this.#takesText);
    return (
      (isOwnType || first === "null" || (first === "true" && others.length > 0)) &&
      others.every(isOwnWord)
    );
  }

  /**
   * Whether a value is an unquoted type: `string` or `string|null` without quotes, and in JSON any
   * `<words>`.
   */
  #isUnquotedPlaceholder({ text, syntax }: Bare): boolean {
    const isOwnType =
      text === text.toLowerCase() && isMadeOf(text, (word) => this.#types.has(word));
    return isOwnType || (syntax === "json" && isInAngleBrackets(text));
  }
}

const instructionsFor = memoizeByIdentity((shape: Shape) => new FieldInstructions(shape));

/** Whether a value is certainly an echo. */
export const isEcho = (shape: Shape, raw: Raw): boolean => instructionsFor(shape).isEcho(raw);

/**
 * Whether a value could be an echo or an answer: a short description, words in brackets, or a type
 * in YAML. `isLikelyEcho` decides on it.
 */
export const mayBeEcho = (shape: Shape, raw: Raw): boolean => instructionsFor(shape).mayBeEcho(raw);

export const isShortDescription = (shape: Shape, text: string): boolean =>
  instructionsFor(shape).isShortDescription(text);

/** Whether a value is or may be an echo, for a caller that asks it of many values. */
export function createEchoTest(shape: Shape): (raw: Raw) => boolean {
  const instructions = instructionsFor(shape);
  return (raw) => instructions.isEcho(raw) || instructions.mayBeEcho(raw);
}

/** Whether a comment in a reply is the field's own: its description, its type, or both. */
export function isOwnComment(shape: Shape, comment: string): boolean {
  const instructions = instructionsFor(shape);
  const words = wordsOf(comment.slice(0, LONGEST_TYPE * 2));
  return (
    instructions.isDescription(`# ${comment}`) ||
    (words.length > 0 && words.every((word) => instructions.isAnnotationWord(word)))
  );
}

/** Whether text that is still growing could yet become an echo. */
export function couldBecomeEcho(shape: Shape, start: string): boolean {
  if (startsLikePlaceholder(start))
    return /^(?:\.{1,3}|…|[<[][\p{L}_' ,|-]{0,60}[>\]]?)$/u.test(start);
  return shape.description?.startsWith(start) ?? false;
}
