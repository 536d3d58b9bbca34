// `$words` and `$judge`: the matchers for text that has no single right answer.
import { excerpt, isRecord, type Json } from "../../../core/json.js";
import { suggestName } from "../../../core/suggest.js";
import { isNullish, type Matcher, type MatcherContext, mayBe } from "./common.js";

const BOUNDS = ["min", "max"];
const WORDS_EXAMPLE = "Write { $words: { min: 20, max: 80 } }, with one bound or both.";

/** The locale is fixed, so that a count is the same on every machine. */
const SEGMENTER = new Intl.Segmenter("en", { granularity: "word" });

function countWords(text: string): number {
  let count = 0;
  // The segmenter slows down on a long text, and no word spans a space or a full stop like these.
  for (const piece of text.split(/[ \t\r\n。]+/))
    for (const { isWordLike } of SEGMENTER.segment(piece)) if (isWordLike) count++;
  return count;
}

const wordCount = (count: number): string => (count === 1 ? "1 word" : `${count} words`);

const isCount = (value: Json): value is number => Number.isInteger(value) && Number(value) >= 0;

function describeRange(min: number, max: number): string {
  if (min === max) return wordCount(max);
  if (max === Infinity) return `at least ${wordCount(min)}`;
  return min === 0 ? `at most ${wordCount(max)}` : `${min} to ${wordCount(max)}`;
}

/** `{ $words: { min: 20, max: 80 } }`: both ends count. */
export function wordsMatcher({ shape, operand, refuse }: MatcherContext): Matcher {
  if (!mayBe(shape, "string", "enum")) refuse("is for a text", "Put it on a field that is text.");
  if (!isRecord(operand) || Object.keys(operand).length === 0)
    return refuse("has no min or max", WORDS_EXAMPLE);
  for (const [key, bound] of Object.entries(operand)) {
    if (!BOUNDS.includes(key)) refuse(`has ${excerpt(key)}`, suggestName(key, BOUNDS));
    if (!isCount(bound))
      refuse(`has ${excerpt(bound)} as its ${key}`, "Give a whole number of at least 0.");
  }
  const { min = 0, max = Infinity } = operand as { min?: number; max?: number };
  if (min > max) refuse(`has a min of ${min} above its max of ${max}`, "Swap them.");
  const explain = (got: Json): string =>
    typeof got === "string" ? `It has ${wordCount(countWords(got))}.` : "It is not text.";
  return {
    criterion: `has ${describeRange(min, max)}`,
    score(got) {
      if (typeof got !== "string") return 0;
      const count = countWords(got);
      return Number(count >= min && count <= max);
    },
    explain,
    explainPass: explain,
  };
}

/** `{ $judge: "It is polite." }`. An absent value fails without a question. */
export function judgeMatcher({ operand, refuse }: MatcherContext): Matcher {
  if (typeof operand !== "string" || operand.trim() === "")
    return refuse(
      "has no criterion",
      'Give one sentence, as in { $judge: "It is polite." }. For several, use $all_of.',
    );
  const criterion = operand.trim();
  return {
    criterion,
    judged: [criterion],
    score: (got, { judgementOf }) =>
      Number(!isNullish(got) && judgementOf(criterion, got)?.pass === true),
    // The judge's own reason is added to every check that asked it.
    explain: () => "",
    explainPass: () => "",
  };
}
