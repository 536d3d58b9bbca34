// Joiners and variation selectors are invisible, but ordinary text needs them: they hold an emoji
// together, and shape Persian and Indic words. A report keeps them in text that it only shows, and
// escapes them where a reader must see a difference.
import { INVISIBLE, visible } from "../../project/printable.js";

const JOINERS = /[\p{Join_Control}\p{Variation_Selector}\u{e0020}-\u{e007f}]/gu;

/** One selector, one joiner or both, directly after a letter or a symbol. A longer run is not. */
const JOINER = String.raw`\p{Variation_Selector}\p{Join_Control}?|\p{Join_Control}`;
const AFTER_CHARACTER = String.raw`(?<=(?!\p{DI})[\p{L}\p{M}\p{N}\p{S}\p{Emoji}])(?:${JOINER})`;
/** The tags that turn a black flag into a region's, such as Scotland's. */
const FLAG_TAGS = String.raw`(?<=\u{1f3f4})[\u{e0061}-\u{e007a}]{5}\u{e007f}`;

/** Matches joiners in their ordinary use, or else captures one invisible character. */
export const JOINER_OR_INVISIBLE: RegExp = new RegExp(
  `${AFTER_CHARACTER}|${FLAG_TAGS}|(${INVISIBLE.source})`,
  "gu",
);

/** Escapes every invisible character but the joiners of ordinary text. */
export function visibleExceptJoiners(text: string): string {
  return text.replace(JOINER_OR_INVISIBLE, (match, invisible) =>
    invisible === undefined ? match : visible(match),
  );
}

/** Whether the texts spell one word both with and without a joiner, and so may look the same. */
export function differByJoiners(texts: readonly string[]): boolean {
  if (new Set(texts).size < 2) return false;
  const words = new Set(texts.flatMap((text) => text.split(/[\s"]/)));
  const withoutJoiners = new Set([...words].map((word) => word.replace(JOINERS, "")));
  return withoutJoiners.size < words.size;
}

/** Texts that are compared, with their joiners escaped if these are what tells them apart. */
export function distinguishable(texts: readonly string[]): readonly string[] {
  return differByJoiners(texts) ? texts.map(visible) : texts;
}
