// The JSON parser's input buffer, its classes of characters, and the types that its tokens share.
import type { CharacterSet } from "../../parse/reading/character-set.js";

/** How far the parser looks past an ambiguous character. This bound keeps parsing linear. */
export const WINDOW = 400;

const QUOTED_KEY = /["'“”‘’＂]([^"“”＂\n]{0,120}?)["'“”‘’＂][ \t]{0,8}[:：]/y;
const BARE_KEY = /([\p{L}_$][\p{L}\p{N}\p{M}_$ -]{0,60}?)[ \t]?[:：](?!\/\/|\\)/uy;

export function isWhitespace(character: string): boolean {
  if (character === "") return false;
  const code = character.charCodeAt(0);
  return (
    code === 0x20 || code === 0x0a || ((code < 0x20 || code > 0x7e) && /\s|\u200B/.test(character))
  );
}
export const isComma = (character: string): boolean =>
  character === "," || character === "，" || character === "、";
export const isListCloser = (character: string): boolean => character === "]" || character === "］";
export const isCloser = (character: string): boolean =>
  character === "}" || character === "｝" || isListCloser(character);
export const isOpener = (character: string): boolean =>
  character === "{" || character === "[" || character === "｛" || character === "［";

export interface KeyAhead {
  readonly name: string;
  readonly isQuoted: boolean;
}

/** The unread part of a reply. What has been read is dropped as more arrives. */
export class InputBuffer {
  text = "";
  /** The index in `text` of the next character to read. */
  at = 0;
  /** How many characters of the reply came before `text`. */
  base = 0;
  ended = false;

  append(chunk: string): void {
    this.base += this.at;
    this.text = this.at === this.text.length ? chunk : this.text.slice(this.at) + chunk;
    this.at = 0;
  }

  /** The index of the next character that `stops` holds, or else of the end. */
  find(stops: CharacterSet): number {
    return stops.indexIn(this.text, this.at);
  }

  /** Whether a decision about what is at `index` could still change with the next chunk. */
  mayGrow(index: number): boolean {
    return !this.ended && this.text.length - index < WINDOW;
  }

  /** The index after any whitespace, and after comments if asked, but at most `WINDOW` further. */
  skipGap(from: number, skipsComments: boolean): number {
    const { text } = this;
    const limit = Math.min(text.length, from + WINDOW);
    let index = from;
    while (index < limit) {
      const end = skipsComments ? this.commentEndAt(index) : undefined;
      if (end !== undefined) {
        const length = text.slice(index + 1, limit).indexOf(end);
        index = length < 0 ? limit : index + 1 + length + end.length;
      } else if (isWhitespace(text.charAt(index))) index++;
      else break;
    }
    return index;
  }

  /** What would end the comment that starts here, if one does. */
  commentEndAt(index: number): "\n" | "*/" | undefined {
    const character = this.text.charAt(index);
    if (character !== "/" && character !== "#") return undefined;
    const next = this.text.charAt(index + 1);
    if (character === "#") return isWhitespace(next) ? "\n" : undefined;
    if (next === "/") return "\n";
    return next === "*" ? "*/" : undefined;
  }

  /** The key that starts here, if a colon follows it. */
  keyAt(index: number): KeyAhead | undefined {
    QUOTED_KEY.lastIndex = BARE_KEY.lastIndex = index;
    const quoted = QUOTED_KEY.exec(this.text)?.[1];
    const name = quoted ?? BARE_KEY.exec(this.text)?.[1];
    return name === undefined ? undefined : { name, isQuoted: quoted !== undefined };
  }

  isFenceAt(index: number): boolean {
    return this.text.startsWith("```", index) || this.text.startsWith("~~~", index);
  }

  breaksLine(from: number, to: number): boolean {
    return this.text.slice(from, to).includes("\n");
  }
}

/** YAML's flow collections (`[a, b]`) are read by the same parser, with fewer repairs. */
export type Dialect = "json" | "yaml";

/** What a token needs to know of its surroundings. */
export interface TokenContext {
  readonly input: InputBuffer;
  readonly dialect: Dialect;
  /** How many containers are open. */
  readonly depth: number;
  readonly isInList: boolean;
  readonly isInTuple: boolean;
  /** Whether the shape has a map, whose keys cannot be told from words. */
  readonly takesAnyKey: boolean;
  /** Whether the reply is known not to have been cut off. */
  readonly isReplyFinished: boolean;
  isField(name: string): boolean;
  note(repair: string): void;
}

/**
 * How far a token has got. `wait` needs the next chunk, `cut` means that the reply ended inside the
 * token, and `broken` that the text can be read in more than one way.
 */
export type TokenStatus = "done" | "wait" | "cut" | "broken";
