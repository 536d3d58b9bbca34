// Shortens text at grapheme boundaries, so that no emoji or accented letter is split.

let segmenter: Intl.Segmenter | undefined;

function charactersOf(text: string): Intl.Segments {
  segmenter ??= new Intl.Segmenter();
  return segmenter.segment(text);
}

/** The first `length` characters of a text, counted as a reader would count them. */
export function firstCharacters(text: string, length: number): string {
  if (text.length <= length) return text;
  let end = 0;
  let count = 0;
  // The segmenter's cost per step grows with its text, so it gets a slice at a time.
  for (let size = 256; end < text.length; ) {
    const slice = text.slice(end, end + size);
    const segments = [...charactersOf(slice)].map(({ segment }) => segment.length);
    // The last two characters of a slice may be incomplete, so they are read again with the next.
    const whole = end + size >= text.length ? segments : segments.slice(0, -2);
    size = whole.length === 0 ? size * 2 : 256;
    for (const width of whole) {
      if (count++ === length) return text.slice(0, end);
      end += width;
    }
  }
  return text;
}

/** The text up to an offset, less any character that the offset would split. */
export function wholeCharactersBefore(text: string, offset: number): string {
  if (offset >= text.length) return text;
  // Whether a character ends at the offset depends on one more code point.
  const split = charactersOf(text.slice(0, offset + 2)).containing(offset);
  return text.slice(0, split?.index ?? 0);
}
