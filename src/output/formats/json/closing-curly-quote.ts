// Decides whether a curly quote closes a string that a straight quote opened, as in `"a”`.
// It does only where the text after it could not be valid JSON otherwise.
import { type InputBuffer, type TokenContext, WINDOW } from "./input.js";

/** `”}` at the end of a line: a valid string holds no line break. */
const CLOSERS_END_LINE = /^\s*[}\]](?:[ ,}\]]*|[ }\]]*```[^"\n]*)\n/;
/** `”}` at the end of a whole reply. In one that was cut off, the string may have gone on. */
const CLOSERS_END_REPLY = /^\s*[}\]][\s}\]]*(?:```[^"]*)?$/;
/** `”, "next`: in valid JSON a letter never follows a closing quote. */
const COMMA_AND_STRING = /^ ?[,，]\s*(?=["“][\p{L}_])/u;
/** `“key”: "value` */
const CURLY_KEY_AND_STRING = /^“[^"]*”[:：]\s*"[\p{L}\p{N}]/u;
/** Text that may yet grow into one of the patterns above. */
const START_OF_ANY = /^[\s}\],，]*(?:"[^"\n]*"?|`[^"\n]*)?$/;

/** Whether the next chunk could still make the quote at `input.at` a closing one. */
export const mayYetClose = (input: InputBuffer): boolean =>
  input.mayGrow(input.at) && START_OF_ANY.test(input.text.slice(input.at + 1));

/** Whether the curly quote at `input.at` ends the string. */
export function closesInPlaceOfStraight({
  input,
  isInList,
  isReplyFinished,
}: TokenContext): boolean {
  const following = input.text.slice(input.at + 1, input.at + WINDOW);
  const isLast = isReplyFinished && input.ended && input.at + WINDOW >= input.text.length;
  if (CLOSERS_END_LINE.test(following) || (isLast && CLOSERS_END_REPLY.test(following)))
    return true;
  const comma = COMMA_AND_STRING.exec(following)?.[0];
  if (comma === undefined) return false;
  const next = following.slice(comma.length);
  if (isInList) return next.startsWith('"');
  const isKey = input.keyAt(input.at + 1 + comma.length) !== undefined;
  return isKey && (next.startsWith('"') || CURLY_KEY_AND_STRING.test(next));
}
