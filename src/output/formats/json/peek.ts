// Peeks at the input for the JSON parser, where the next character alone does not say what comes.
import { isFormPlaceholder } from "../../parse/echo/echoed-value.js";
import { type InputBuffer, isComma, isOpener, type KeyAhead, type TokenContext } from "./input.js";

const BARE_KEY = /([^\s"'“”:：=,，{}[\]][^\n"“”:：=,，{}[\]]{0,120})"?[ \t]*(?=[:：=])/y;

const PLACEHOLDER = /<[^<>\n]{1,4000}>(?=[\s,:\]}]|$)/y;

/** `<more items, if any>`, from the instructions, is one token in spite of its comma. */
export function takePlaceholder(input: InputBuffer): string | undefined {
  PLACEHOLDER.lastIndex = input.at;
  const text = PLACEHOLDER.exec(input.text)?.[0];
  if (text === undefined || !/[,:]/.test(text) || !isFormPlaceholder(text)) return undefined;
  input.at += text.length;
  return text;
}

/** Whether the text stops inside what may be a fence, a placeholder or a string's prefix. */
export function needsMore(input: InputBuffer, character: string): boolean {
  if (!input.mayGrow(input.at)) return false;
  const unread = input.text.length - input.at;
  switch (character) {
    case "<":
      return !/[>\n]/.test(input.text.slice(input.at));
    case "`":
    case "~":
      return unread < 3;
    case "u":
    case "f":
      return unread === 1;
    default:
      return false;
  }
}

/** Whether one of Python's string prefixes is next, as in `u"text"` or `f"text"`. */
export function isStringPrefix({ input: { text, at }, dialect }: TokenContext): boolean {
  const isPrefix = text.charAt(at) === "u" || text.charAt(at) === "f";
  return dialect === "json" && isPrefix && /["']/.test(text.charAt(at + 1));
}

/** Reads an unquoted key, as in `first name: ...`, and moves on to its colon. */
export function takeBareKey(input: InputBuffer): string | undefined {
  BARE_KEY.lastIndex = input.at;
  const name = BARE_KEY.exec(input.text)?.[1];
  if (name !== undefined) input.at = BARE_KEY.lastIndex;
  return name?.trim();
}

/** Whether the text stops where a key's colon may still come. */
export const mayBecomeKey = ({ text, at }: InputBuffer): boolean =>
  /^[^\n,{}[\]]{0,120}$/.test(text.slice(at, at + 122));

/** Whether a tuple is next: `("a", "b")`, but not `(see above)`. */
export const startsTuple = ({ input, dialect }: TokenContext): boolean =>
  dialect === "json" && /^\(\s*[-\d"'([{)]/.test(input.text.slice(input.at, input.at + 20));

/** The quote that opens a string, which may be `"""`, or `undefined` if more text is needed. */
export function openingQuote(
  { input, dialect }: TokenContext,
  character: string,
  isKey: boolean,
): string | undefined {
  const ahead = input.text.charAt(input.at + 1);
  const mayBeTriple =
    !isKey && (character === '"' || character === "'") && (ahead === character || ahead === "");
  if (!mayBeTriple || dialect !== "json") return character;
  if (!input.ended && input.text.length - input.at < 3) return undefined;
  return input.text.startsWith(character.repeat(3), input.at) ? character.repeat(3) : character;
}

/** `["a", "n": 1`: a field's name and a colon show that a list's closing bracket was left out. */
export function isFieldAhead(context: TokenContext): boolean {
  const { text, at } = context.input;
  const end = text.charAt(at) === '"' ? text.indexOf('"', at + 1) : -1;
  if (end < 0 || !":： \t".includes(text.charAt(end + 1) || '"')) return false;
  const name = text.slice(at + 1, end);
  return context.input.keyAt(at)?.name === name && context.isField(name);
}

/** Finds a quoted key after an object's last brace, as in `}, "n": 1`. */
export function keyAfterEnd(input: InputBuffer): KeyAhead | "wait" | undefined {
  const comma = input.skipGap(input.at, false);
  const isUnseen = comma === input.text.length;
  if (!isUnseen && !isComma(input.text.charAt(comma))) return undefined;
  const next = input.skipGap(comma + 1, true);
  const key = isUnseen ? undefined : input.keyAt(next);
  if (key?.isQuoted) return key;
  return input.mayGrow(input.at) && !isOpener(input.text.charAt(next)) ? "wait" : undefined;
}
