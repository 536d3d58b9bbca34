// Estimates tokens without a tokenizer. The estimate errs high, because a prompt that is too long
// fails and one that is a little short does not.

/**
 * Tokens for each character, by the first code point of a block. The rates are a little above
 * o200k's.
 */
const BLOCK_RATES: readonly (readonly [start: number, rate: number])[] = [
  [0x0080, 1.2], // signs, such as those of currencies
  [0x0250, 1.6], // phonetic letters and combining accents
  [0x0370, 0.48], // Greek
  [0x0400, 0.6], // Cyrillic capitals
  [0x0430, 0.42], // Russian's small letters
  [0x0450, 1.2], // the letters of other Cyrillic alphabets
  [0x0530, 0.45], // Armenian
  [0x0590, 1.5], // Hebrew's points
  [0x05d0, 0.56], // Hebrew
  [0x0600, 0.5], // Arabic
  [0x064b, 1], // its vowel signs, and the letters of other languages
  [0x06a9, 0.75],
  [0x0700, 2.1], // Syriac, Thaana, N'Ko
  [0x0800, 3.1],
  [0x0900, 0.53], // Devanagari, Bengali
  [0x0a00, 0.75], // Gurmukhi
  [0x0a80, 0.53], // Gujarati
  [0x0b00, 1.3], // Odia
  [0x0b80, 0.55], // Tamil, Telugu, Kannada, Malayalam
  [0x0d80, 0.75], // Sinhala
  [0x0e00, 0.55], // Thai
  [0x0e80, 2.1], // Lao, Tibetan
  [0x1000, 0.7], // Myanmar
  [0x10a0, 0.47], // Georgian
  [0x1100, 3.1],
  [0x1200, 2.5], // Ethiopic
  [0x13a0, 3.1],
  [0x1780, 0.75], // Khmer
  [0x1800, 3.1],
  [0x1e00, 2], // rare accented Latin
  [0x1f00, 2.2], // polytonic Greek
  [0x2000, 1], // punctuation
  [0x2070, 2], // symbols
  [0x2c00, 3.1],
  [0x3000, 1], // CJK punctuation
  [0x3040, 0.75], // kana
  [0x3100, 3.1],
  [0x4e00, 1.1], // Han
  [0xa000, 3.1],
  [0xac00, 0.9], // Hangul
  [0xd7b0, 3.1],
  [0xfe00, 1.5], // variation selectors and presentation forms
  [0xff00, 1.2], // full-width forms
  [0x10000, 4.1],
  [0x1f000, 2.6], // emoji
  [0x20000, 4.1],
];

/** Words that English has and its neighbours lack. English takes far fewer tokens than they do. */
const ENGLISH = new Set(
  "the and that with this you your from have not it which our they what when how would should been their".split(
    " ",
  ),
);
/** How many words after one of those count as English. */
const ENGLISH_REACH = 12;

/** English and the Romance languages have one token for most long words that end like these. */
const LATINATE_ENDING =
  /(?:[st]ion|ci[oó]n|ção|ment|mente|it[yé]|ness|[ai]ble|ical|ingly|i[sz]e|[ae]nce|tive|ous)(?:s|al)?$/;

const ACCENTED = String.raw`\u00C0-\u00D6\u00D8-\u00F6\u00F8-\u0259\u1EA0-\u1EF9`;
const WORD = `[A-Z]{0,99}[a-z${ACCENTED}]{1,99}|[A-Z]{1,99}`;

/**
 * Splits much as a tokenizer does first: a word, digits, marks, white space, or a run of other
 * characters.
 */
const PIECES = new RegExp(
  String.raw`(${WORD})|(\d+)|([!-/:-@[-\x60{-~]+)|([ \t\r\n]+)|[^ -~\t\r\n]+`,
  "g",
);

const isVowel = (letter: string): boolean => letter > "z" || "aeiouyAEIOUY".includes(letter);
const isAlphanumeric = (character: string): boolean => /[A-Za-z\d]/.test(character);

/** Consonants past the second in a row, which mark a rare word or an id. */
function clusteredConsonants(word: string): number {
  let count = 0;
  let run = 0;
  for (const letter of word) {
    run = isVowel(letter) ? 0 : run + 1;
    if (run > 2) count++;
  }
  return count;
}

function accentsIn(word: string): number {
  let count = 0;
  for (const letter of word) if (letter > "z") count++;
  return count;
}

/** `isGlued` is a word that touches a digit or another word, as in a hash or in `camelCase`. */
function wordTokens(word: string, isEnglish: boolean, isGlued: boolean): number {
  const { length } = word;
  const awkward = clusteredConsonants(word);
  const hasCapitals = length > 1 && word.charAt(1) < "a";
  if (hasCapitals) return 0.6 + 0.48 * length + 0.25 * awkward;
  if (isGlued) return Math.max(1.05, 0.65 + 0.32 * length + 0.6 * awkward);
  const accents = accentsIn(word);
  const isFamiliar =
    (isEnglish && accents === 0 && length < 15) || (length > 6 && LATINATE_ENDING.test(word));
  if (isFamiliar) return 1.05 + 0.13 * Math.max(0, length - 4) + 0.3 * awkward;
  return Math.max(1.05, 0.1 + 0.33 * length + 0.55 * awkward + 0.62 * accents);
}

function rateOf(codePoint: number): number {
  return BLOCK_RATES.findLast(([start]) => start <= codePoint)?.[1] ?? 1;
}

function otherScriptTokens(run: string): number {
  let tokens = 0;
  for (const character of run) tokens += rateOf(character.codePointAt(0) ?? 0);
  return Math.max(1, tokens);
}

function blankTokens(blanks: string, next: string): number {
  // A space becomes part of the word after it, but not of a number, and seldom of a rare character.
  const isBeforeNumber = next >= "0" && next <= "9";
  if (blanks === " ") {
    if (isBeforeNumber) return 1;
    return rateOf(next.codePointAt(0) ?? 0) > 1 ? 0.8 : 0;
  }
  let tokens = Math.ceil(blanks.length / 16);
  const hasIndent = blanks.includes("\n") && !blanks.endsWith("\n");
  if (hasIndent) tokens++;
  if (isBeforeNumber && blanks.endsWith(" ")) tokens++;
  return tokens;
}

export function estimateTokens(text: string): number {
  let tokens = 0;
  let englishLeft = 0;
  for (const match of text.matchAll(PIECES)) {
    const { 0: piece, 1: word, 2: digits, 3: marks, 4: blanks, index } = match;
    const next = text.charAt(index + piece.length);
    if (word) {
      englishLeft = ENGLISH.has(word.toLowerCase()) ? ENGLISH_REACH : englishLeft - 1;
      const isGlued = isAlphanumeric(text.charAt(index - 1)) || isAlphanumeric(next);
      tokens += wordTokens(word, englishLeft > 0, isGlued);
    } else if (digits) tokens += Math.ceil(digits.length / 3);
    else if (marks) tokens += 0.6 + 0.4 * marks.length;
    else if (blanks) tokens += blankTokens(blanks, next);
    else tokens += otherScriptTokens(piece);
  }
  return Math.ceil(tokens);
}
