// Compiles a schema's patterns. Those from Python, Go and Rust often use syntax that JavaScript's
// Unicode mode refuses, which is translated.

const ANCHORS: Readonly<Record<string, string>> = { A: "(?<![^])", Z: "(?![^])", z: "(?![^])" };
const POSIX_CLASSES: Readonly<Record<string, string>> = {
  alpha: "A-Za-z",
  digit: "0-9",
  alnum: "A-Za-z0-9",
  upper: "A-Z",
  lower: "a-z",
  xdigit: "0-9A-Fa-f",
  space: "\\s",
  word: "\\w",
};

const ESCAPE = String.raw`\\[pPu]\{[^}]*\}|\\[^]`;
const CHARACTER_CLASS = String.raw`\[\^?\]?(?:\[:\w+:\]|\\[^]|[^\]\\])*\]`;
/** The pieces that may need translating: escapes, classes, named groups and braces. */
const TOKENS = new RegExp(
  String.raw`${ESCAPE}|${CHARACTER_CLASS}|\(\?P<|\(\?P=\w+\)|\{\d*,?\d*\}|[{}\]]`,
  "gu",
);
const CLASS_TOKENS = new RegExp(String.raw`\[:\w+:\]|-?\\[wdsWDS]-?|${ESCAPE}|\]`, "gu");

/** `\:` and `\-` stand for the mark itself. */
function translateEscape(token: string): string {
  const mark = token.slice(1);
  return /^[A-Za-z\d]/.test(mark) ? token : `\\u{${mark.codePointAt(0)?.toString(16)}}`;
}

function translateInClass(token: string): string {
  if (token === "]") return "\\]";
  if (token.startsWith("[:")) return POSIX_CLASSES[token.slice(2, -2)] ?? token;
  // `[\w-.]`: a dash beside a class is no range.
  return /\\[wds]/i.test(token) ? token.replaceAll("-", "\\-") : translateEscape(token);
}

function translateToken(token: string): string {
  if (token.startsWith("\\")) return ANCHORS[token.slice(1)] ?? translateEscape(token);
  if (token.startsWith("["))
    return `${token.slice(0, -1).replace(CLASS_TOKENS, translateInClass)}]`;
  if (token === "(?P<") return "(?<";
  if (token.startsWith("(?P=")) return `\\k<${token.slice(4, -1)}>`;
  const isRepetition = /\d/.test(token);
  return isRepetition ? token.replace("{,", "{0,") : token.replace(/[{}\]]/g, "\\$&");
}

/** A schema's pattern as a regular expression. It throws where the pattern has no translation. */
export function compilePattern(pattern: string): RegExp {
  try {
    return new RegExp(pattern, "u");
  } catch {
    const [inlineFlags = "", flags = ""] = /^\(\?([ims]+)\)/.exec(pattern) ?? [];
    return new RegExp(
      pattern.slice(inlineFlags.length).replace(TOKENS, translateToken),
      `u${flags}`,
    );
  }
}
