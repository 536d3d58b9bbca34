// Measures and removes the indentation of lines.

export const indentOf = (line: string): string => /^[ \t]*/.exec(line)?.[0] ?? "";

function commonPrefix(a: string, b: string): string {
  let length = 0;
  while (length < a.length && a[length] === b[length]) length++;
  return a.slice(0, length);
}

/** Drops blank lines at both ends, and the indentation that all lines share. */
export function dedent(text: string): string {
  const start = text.search(/\S/);
  if (start < 0) return "";
  const lineStart = text.lastIndexOf("\n", start) + 1;
  const indent = indentOf(text.slice(lineStart, start));
  // One space after a mark, as in `<field name="a"> one`, sets the text apart and does not indent
  // it.
  if (indent === "" || (lineStart === 0 && indent === " ")) return text.trim();
  const lines = text.slice(lineStart).trimEnd().split("\n");
  const shared = lines.reduce(
    (common, line) => (line.trim() === "" ? common : commonPrefix(common, line)),
    indent,
  );
  return lines.map((line) => line.slice(commonPrefix(shared, line).length)).join("\n");
}
