// Takes tagged reasoning out of a reply, before any reader sees it.

import type { Reader } from "../format.js";
import { CharacterSet } from "./character-set.js";

const NAMES =
  "(?:[a-z]{1,10}:)?(?:think|thinking|thoughts?|thought_process|reasoning|reflection|scratchpad|analysis)";
const TAG = new RegExp(
  [
    // A tag that closes itself, such as the component `<Thinking />`, opens nothing.
    String.raw`<\/? ?${NAMES}(?: [^<>\n]{0,60})?(?<!\/)>`,
    String.raw`\[\/?think\]|◁\/?think▷`,
    String.raw`<\|(?:begin|start|end)_(?:of_)?(?:thought|thinking)\|>`,
    String.raw`<\|channel\|>(?:analysis|final)<\|message\|>`,
  ].join("|"),
  "gi",
);
const TAG_START = new CharacterSet(/[<[◁]/);
const UNFINISHED_TAG =
  /(?:<\/?[a-z_: ]{0,28}(?: [^<>\n]{0,60})?|<\|[a-z_|<>]{0,28}|[[◁]\/?[a-z]{0,5})$/i;
const LONGEST_TAG = 96;
/** How much text after a tag is needed to tell whether the tag is content. */
const LOOKAHEAD = 48;

/** A quick test for a tag. Most `[` open a list, which the next character shows. */
function mayHoldTag(text: string): boolean {
  for (let at = TAG_START.indexIn(text, 0); at < text.length; at = TAG_START.indexIn(text, at + 1))
    if (text.charAt(at) !== "[" || "/tT".includes(text.charAt(at + 1))) return true;
  return false;
}

const isClosing = (tag: string): boolean => /^.\/|end_|final/i.test(tag);
const familyOf = (tag: string): string =>
  /think|thought|reason|reflect|scratch|channel|analysis/i.exec(tag)?.[0].toLowerCase() ?? "";

/** "the `<think>` tag", or "use <think> here": the reply only talks about the tag. */
function isMention(before: string, after: string): boolean {
  const isQuoted = /[`'"(]/.test(before) && /^[`'")]/.test(after);
  const isInSentence = before === " " && /^(?:[,.;]|$| [^\s{[<`#])/.test(after);
  return isQuoted || isInSentence;
}

/** Whether the last thing in a reply is a tag that ends reasoning. */
export function endsWithClosingTag(reply: string): boolean {
  const end = reply.trimEnd().slice(-LONGEST_TAG);
  const tag = end.match(TAG)?.at(-1);
  return tag !== undefined && isClosing(tag) && end.endsWith(tag);
}

/** Receives the two parts of a reply from a `ReasoningFilter`. */
export interface ReasoningSink {
  readonly reader: Pick<Reader, "isInValue" | "restartsAfter">;
  /** In plain text, an `<analysis>` may be the very thing that was asked for. */
  readonly isPlainText: boolean;
  text(text: string): void;
  reasoning(text: string): void;
  /** All the text so far was reasoning whose opening tag was left out. */
  restart(): void;
}

/** Separates tagged reasoning from the rest of a reply, wherever the chunks end. */
export class ReasoningFilter {
  readonly #sink: ReasoningSink;
  /** Text that is held back until the next chunk shows whether it is a tag. */
  #pending = "";
  /** The text that was passed on last. */
  #last = "\n";
  /** The family of the tag that opened the current block of reasoning. */
  #block: string | undefined;
  /** An opening tag was taken for content, so its closing tag is content too. */
  #isMentioned = false;

  constructor(sink: ReasoningSink) {
    this.#sink = sink;
  }

  get #previous(): string {
    return this.#last.charAt(this.#last.length - 1);
  }

  push(chunk: string, isLast = false): void {
    const text = this.#pending === "" ? chunk : this.#pending + chunk;
    this.#pending = "";
    if (!mayHoldTag(text)) {
      this.#pass(text);
      return;
    }
    let at = 0;
    for (;;) {
      TAG.lastIndex = at;
      const match = TAG.exec(text);
      if (!match) break;
      this.#pass(text.slice(at, match.index));
      at = match.index + match[0].length;
      const following = text.slice(at, at + LOOKAHEAD);
      const isDecided =
        this.#block !== undefined ||
        (!isClosing(match[0]) && (this.#previous === "\n" || this.#sink.reader.isInValue()));
      if (!isLast && !isDecided && following.length < LOOKAHEAD) {
        this.#pending = text.slice(match.index);
        return;
      }
      this.#tag(match[0], following);
    }
    const tail = text.slice(Math.max(at, text.length - LONGEST_TAG));
    const held = isLast ? 0 : (UNFINISHED_TAG.exec(tail)?.[0].length ?? 0);
    this.#pass(text.slice(at, text.length - held));
    this.#pending = text.slice(text.length - held);
  }

  #tag(tag: string, following: string): void {
    if (this.#block !== undefined) this.#tagInBlock(tag);
    else if (this.#sink.isPlainText && familyOf(tag) === "analysis") this.#pass(tag);
    else if (isClosing(tag)) this.#unmatchedClosingTag(tag, following);
    else this.#openingTag(tag, following);
  }

  #tagInBlock(tag: string): void {
    if (isClosing(tag) && familyOf(tag) === this.#block) {
      this.#block = undefined;
      this.#last = "\n";
    } else this.#pass(tag);
  }

  #openingTag(tag: string, following: string): void {
    if (this.#sink.reader.isInValue() || isMention(this.#previous, following)) {
      this.#isMentioned = true;
      this.#pass(tag);
    } else this.#block = familyOf(tag);
  }

  /** Unless the tag is content, all the text before it was reasoning without an opening tag. */
  #unmatchedClosingTag(tag: string, following: string): void {
    if (this.#isClosingTagContent(following)) {
      this.#isMentioned = false;
      this.#pass(tag);
    } else {
      this.#sink.restart();
      this.#last = "\n";
    }
  }

  #isClosingTagContent(following: string): boolean {
    const { reader } = this.#sink;
    if (this.#isMentioned) return true;
    if (reader.isInValue()) return !reader.restartsAfter(following, this.#previous === "\n");
    return following !== "" && isMention(this.#previous, following);
  }

  /** Sends text on, as reasoning inside a block and as the answer outside one. */
  #pass(text: string): void {
    if (text === "") return;
    if (this.#block !== undefined) this.#sink.reasoning(text);
    else {
      this.#last = text;
      this.#sink.text(text);
    }
  }
}
