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

/** What an escape such as `\n` or `\u00e9` stands for, or `undefined` where JSON has no such escape. */
export function unescaped(sequence: string): string | undefined {
  return sequence.length === 6
    ? String.fromCharCode(Number.parseInt(sequence.slice(2), 16))
    : ESCAPES[sequence.charAt(1)];
}

/** Rewrites Python's `\U0001F600`, and in its single quotes `\xe9`, as the escapes that JSON has. */
export function asJsonEscapes(source: string, quote: string): string {
  return source.replace(/\\(?:U000[01][\da-fA-F]{4}|x[\da-fA-F]{2}|.)/gs, (sequence) => {
    if (sequence.length === 2 || (sequence.length === 4 && !quote.startsWith("'"))) return sequence;
    return JSON.stringify(String.fromCodePoint(Number.parseInt(sequence.slice(2), 16))).slice(1, -1);
  });
}

export const startsLikePath = (text: string): boolean =>
  /(?:^|[\s"'(=])(?:[A-Za-z]:|\.{1,2}|~|%\w{1,30}%)\\|^\\\\\w/.test(text);

/**
 * Reads a string whose author did not escape backslashes, as in `C:\Games\new` or `\d+\n`.
 * Gives `undefined` where a `\n` or `\t` in it could as well be a control character as a letter.
 */
export function withStrayBackslashes(source: string): string | undefined {
  let [hasWords, startsWord, standsAlone] = [false, false, false];
  for (const { 0: sequence, index } of source.matchAll(ESCAPE)) {
    const after = source.charAt(index + 2);
    if (unescaped(sequence) === undefined) hasWords ||= /\p{L}\p{L}/u.test(sequence + after);
    else if (/[nrt]/.test(sequence.charAt(1))) {
      if (/[a-z]/.test(after)) startsWord = true;
      else standsAlone = true;
    }
  }
  const isPath = startsLikePath(source);
  if (startsWord && (standsAlone || !(hasWords || isPath))) return undefined;
  if (standsAlone && isPath && /\\[nrt](?:[\d._]|\\[^nrt])/.test(source)) return undefined;
  return source.replace(ESCAPE, (sequence, index: number) => {
    const letter = sequence.charAt(1);
    const isLiteral =
      /[bf]/.test(letter) || (startsWord && /[nrt]/.test(letter)) || (letter === "\\" && index === 0 && isPath);
    return isLiteral ? sequence : (unescaped(sequence) ?? sequence);
  });
}
