// Decides what the backslashes in quoted strings mean. A backslash that escapes nothing, as in
// `"\d+"`, shows that the model did not escape, so the decision is made once for all the strings of
// a reply.
import { Bare, isRawObject, type Raw, Repeated, rawMembers } from "../raw.js";

const ESCAPES: Readonly<Record<string, string>> = {
  '"': '"',
  "'": "'",
  "\\": "\\",
  "/": "/",
  b: "\b",
  f: "\f",
  n: "\n",
  r: "\r",
  t: "\t",
};
const ESCAPE = /\\(?:u[\da-fA-F]{4}|.)/gs;
/** LaTeX's common commands that start like a control character. */
const LATEX_COMMAND =
  /^(?:n(?:abla|eq?|ot(?:in)?|u)|r(?:ho|ight(?:arrow)?|angle|ceil|floor)|t(?:an|au|ext\w{0,2}|frac|heta|ilde|imes|op?))(?![a-z])/;

/**
 * What an escape such as `\n` or `\u00e9` stands for, or `undefined` where JSON has no such escape.
 */
export function decodeEscape(sequence: string): string | undefined {
  return sequence.length === 6
    ? String.fromCharCode(Number.parseInt(sequence.slice(2), 16))
    : ESCAPES[sequence.charAt(1)];
}

/** Rewrites `\U0001F600`, and where `readsBytes` is set `\xe9`, as the escapes that JSON has. */
export function toJsonEscapes(source: string, readsBytes: boolean): string {
  return source.replace(/\\(?:U000[01][\da-fA-F]{4}|x[\da-fA-F]{2}|.)/gs, (sequence) => {
    if (sequence.length === 2 || (sequence.length === 4 && !readsBytes)) return sequence;
    const character = String.fromCodePoint(Number.parseInt(sequence.slice(2), 16));
    return JSON.stringify(character).slice(1, -1);
  });
}

const hasDrive = (text: string): boolean => /(?:^|[\s"'(=])(?:[A-Z]:|%\w{1,30}%)\\/.test(text);
const isNetworkPath = (text: string): boolean => /^\\\\[\w.$-]{1,60}\\\w/.test(text);

/** Whether text has a Windows path, such as `C:\temp`, `\\host\share` or `..\src`. */
export const looksLikePath = (text: string): boolean =>
  hasDrive(text) || isNetworkPath(text) || /(?:^|[\s"'(=])(?:[a-z]:|\.{1,2}|~)\\/.test(text);

/**
 * A quoted string with backslashes. Its text is what it means if the reply escapes as it should.
 */
export class Escaped extends Bare {
  constructor(
    text: string,
    readonly source: string,
  ) {
    super(text, text, "quoted");
  }
}

/** Decodes the text between quotes, and keeps its source for when the whole reply is known. */
export function parseEscapedString(source: string): Escaped {
  const text = source.replace(ESCAPE, (sequence) => decodeEscape(sequence) ?? sequence);
  return new Escaped(text, source);
}

/** What the backslashes of one string show. */
interface BackslashUsage {
  /** Backslashes that escape nothing. */
  bare: number;
  /** `\b` and `\f`, which nobody means as control characters. */
  unlikely: number;
  /** One of those starts a word, as in `\alpha`, and is not a lone `\d`. */
  hasWords: boolean;
  /**
   * The words that start with `\n`, `\r` or `\t`: `new` in `C:\new`, but also `next` in `one\next`.
   */
  readonly ambiguousWords: string[];
  /** `\n` before a capital, a space or a mark. */
  hasLineBreak: boolean;
  /** `\t` or `\r` in such a place. */
  hasTab: boolean;
}

function analyzeBackslashes(source: string): BackslashUsage {
  const usage: BackslashUsage = {
    bare: 0,
    unlikely: 0,
    hasWords: false,
    ambiguousWords: [],
    hasLineBreak: false,
    hasTab: false,
  };
  for (const { 0: sequence, index } of source.matchAll(ESCAPE)) {
    const word = source.slice(index + 1, index + 16);
    if (decodeEscape(sequence) === undefined) {
      usage.bare++;
      usage.hasWords ||= /^\p{L}\p{L}/u.test(word);
    } else if (/^[bf]/.test(word)) usage.unlikely++;
    else if (/^[nrt][a-z]/.test(word)) usage.ambiguousWords.push(word);
    else if (word.startsWith("n") || word.startsWith("r\\n")) usage.hasLineBreak = true;
    else usage.hasTab ||= /^[rt]/.test(word);
  }
  return usage;
}

/** What the strings of a reply show together. */
interface ReplyUsage {
  /** One bare backslash may be a mistake. Two show how the model writes. */
  readonly isHabitual: boolean;
  readonly hasWords: boolean;
  readonly hasLineBreak: boolean;
}

/**
 * `C:\new`, `\sqrt{2} \times 3` or `dir\sub\tmp\x`: whether `\n`, `\r` and `\t` start words here.
 */
function startsWords(source: string, own: BackslashUsage, reply: ReplyUsage): boolean {
  if (reply.hasLineBreak) return false;
  const isLatex = reply.hasWords && own.ambiguousWords.every((word) => LATEX_COMMAND.test(word));
  if (hasDrive(source) || isLatex) return true;
  return reply.isHabitual && (own.hasWords || looksLikePath(source));
}

/**
 * Decodes a string of a reply that does not escape. Returns `undefined` if a backslash is
 * ambiguous.
 */
function withBareBackslashes(
  source: string,
  own: BackslashUsage,
  reply: ReplyUsage,
): string | undefined {
  const keepsWords = own.ambiguousWords.length > 0;
  if (own.hasTab || (keepsWords && !startsWords(source, own, reply))) return undefined;
  // `C:\x\n1.txt`, and `\\host\share`, which one more backslash would make `\host\share`.
  if (looksLikePath(source) && /\\n(?:[\d._]|\\[^nrt]|$)/.test(source)) return undefined;
  if (isNetworkPath(source) && !reply.isHabitual) return undefined;
  return source.replace(ESCAPE, (sequence, index: number) => {
    const letter = sequence.charAt(1);
    const endsRow = reply.isHabitual && /\s/.test(source.charAt(index + 2));
    const isPair = letter === "\\" && (endsRow || (index === 0 && isNetworkPath(source)));
    const isLiteral = isPair || "bf".includes(letter) || (keepsWords && "nrt".includes(letter));
    return isLiteral ? sequence : (decodeEscape(sequence) ?? sequence);
  });
}

function findEscapedStrings(raw: Raw, found: Escaped[] = []): Escaped[] {
  if (raw instanceof Escaped) found.push(raw);
  else if (typeof raw === "object")
    for (const member of rawMembers(raw)) findEscapedStrings(member, found);
  return found;
}

function replaceStrings(raw: Raw, texts: ReadonlyMap<Raw, string | undefined>): Raw {
  const replace = (member: Raw): Raw => replaceStrings(member, texts);
  if (raw instanceof Repeated) return new Repeated(raw.values.map(replace));
  if (Array.isArray(raw)) return raw.map(replace);
  if (!isRawObject(raw)) return texts.get(raw) ?? raw;
  return Object.fromEntries(Object.entries(raw).map(([key, member]) => [key, replace(member)]));
}

/** Whether a quoted string has a backslash that escapes nothing. */
export const hasBareBackslash = (source: string): boolean => analyzeBackslashes(source).bare > 0;

/**
 * Decodes the strings of a reply again, if one has a backslash that escapes nothing. Returns
 * `undefined` if a string is ambiguous.
 */
export function resolveBackslashes(raw: Raw): Raw | undefined {
  const strings = findEscapedStrings(raw).map((string) => ({
    string,
    usage: analyzeBackslashes(string.source),
  }));
  if (strings.every(({ usage }) => usage.bare === 0)) return raw;
  const reply: ReplyUsage = {
    isHabitual: strings.reduce((sum, { usage }) => sum + usage.bare + usage.unlikely, 0) > 1,
    hasWords: strings.some(({ usage }) => usage.hasWords),
    hasLineBreak: strings.some(({ usage }) => usage.hasLineBreak),
  };
  const texts = new Map(
    strings.map(({ string, usage }) => [string, withBareBackslashes(string.source, usage, reply)]),
  );
  return [...texts.values()].includes(undefined) ? undefined : replaceStrings(raw, texts);
}
