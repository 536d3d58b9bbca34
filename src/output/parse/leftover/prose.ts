// Finds pieces of syntax in leftover text: keys, brackets and code fences.

export interface WrittenKey {
  readonly name: string;
  /**
   * `"b":` is quoted and `b:` is plain. `**B:**` and `B:` are labels, as prose has them, and `- b:`
   * is a bullet.
   */
  readonly style: "quoted" | "plain" | "heading" | "label" | "bullet";
  /** The start of what follows it. */
  readonly value: string;
}

/** `"b": 2`, anywhere, where a value and not a sentence follows. */
const QUOTED_KEY =
  /["'“]([^"'“”\n]{1,120})["'”][ \t]{0,8}[:：](?=\s{0,40}((?:["'“[{\d-]|true|false).{0,200}))/g;
/** `b: two`, `- **b:** two` or `"b": two`, at the start of a line or after a comma there. */
const LEADING_KEY =
  /^[ \t,*_`"'/#-]{0,12}([\p{L}\p{N}_][\p{L}\p{N}_ -]{0,60})[*`"']{0,2}[:：][*_ \t]{0,8}(?=(\S.{0,200}))/gmu;
/** `b:` on a line of its own, above indented lines or bullet points. */
const BLOCK_KEY = /^([\p{L}\p{N}_]{1,60}):[ \t\r]{0,8}\n(?=([ \t-].{1,200}))/gmu;
/** `### b` on a line of its own, above anything but another heading. */
const HEADING = /^#{2,6} ([^\n]{1,120})\n\s{0,40}(?=([^\s#].{0,200}))/gm;
/** `**b**` on a line of its own. */
const BOLD_LINE = /^\*\*([^\n*:]{1,120}):?\*\*:?[ \t\r]{0,8}\n\s{0,40}(?=([^\s#].{0,200}))/gm;
/** `<b>two` */
const TAG = /^[ \t]{0,12}<([\p{L}_][\p{L}\p{N}_-]{0,60})>\s{0,40}(?=((?!<\/)\S.{0,200}))/gmu;

function styleOf(pattern: RegExp, written: string): WrittenKey["style"] {
  if (pattern === QUOTED_KEY) return "quoted";
  if (pattern === HEADING || pattern === TAG) return "heading";
  if (/^\s*[-*] /.test(written)) return "bullet";
  return /^\s*[*`\p{Lu}]/u.test(written) ? "label" : "plain";
}

/** Everything in a text that is written like a key with a value. */
export function* findWrittenKeys(text: string): Generator<WrittenKey> {
  for (const pattern of [QUOTED_KEY, LEADING_KEY, BLOCK_KEY, HEADING, BOLD_LINE, TAG])
    for (const [written, name = "", value = ""] of text.matchAll(pattern))
      yield { name: name.trim(), style: styleOf(pattern, written), value };
}

/**
 * `The text names none.` or `Hope this helps!`, but not `Jane Doe`, `Acme Ltd.` or `"It broke."`.
 */
export function isSentence(text: string): boolean {
  if (/^["“[{]/.test(text)) return false;
  const hasVerb = /\s\p{Ll}\S*\s+\S/u.test(text);
  return /[。！？]/.test(text) || (hasVerb && /[.!?](?:\W{0,8}$|\s)/u.test(text));
}

export const withoutFences = (text: string): string =>
  text.replace(/(?:`{3,20}|~{3,20})[\w-]{0,20}/g, "");

/**
 * How a JSON value ends. This tells a closing bracket from the `]` of a smiley or the `}` of code.
 */
const END_OF_VALUE = /(?:["'”\d\]}]|true|false|null)[\s,]*$/;

/**
 * The index of the last closing bracket that nothing in the text opens and that follows a value, or
 * -1.
 */
export function findUnmatchedCloser(text: string): number {
  let depth = 0;
  let found = -1;
  for (const { 0: bracket, index } of text.matchAll(/[[\]{}]/g)) {
    if (bracket === "[" || bracket === "{") depth++;
    else if (depth > 0) depth--;
    else if (END_OF_VALUE.test(text.slice(Math.max(0, index - 24), index))) found = index;
  }
  return found;
}

/** The outermost `{...}` parts of a text, of which the last may lack its end. */
export function findBracedParts(text: string): string[] {
  const parts: string[] = [];
  let depth = 0;
  let start = 0;
  for (const { 0: brace, index } of text.matchAll(/[{}]/g)) {
    if (brace === "{" && depth++ === 0) start = index;
    else if (brace === "}" && depth > 0 && --depth === 0) parts.push(text.slice(start, index + 1));
  }
  return depth > 0 ? [...parts, text.slice(start)] : parts;
}

/** The source of a pattern for a string, a number or a literal. */
export const JSON_VALUE = String.raw`(?:"[^"\n]*"|-?\d[\d.eE+-]*|true|false|null)`;
