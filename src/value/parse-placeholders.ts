// Parses authored text into literals and placeholders: `${name}`, `$<name>` and `{name}`.
import { advanceOrigin, type Origin } from "../core/source.js";
import { type Part, type Text, text } from "./value.js";

// A name has at most 200 characters, so a failed match is short and parsing takes linear time.
const NAME_REST = String.raw`[\p{L}\p{N}\p{M}_.\-[\] ]{0,200}`;
const VARIABLE = String.raw`[ \t]{0,20}([\p{L}_]${NAME_REST})`;
const PLACEHOLDER = new RegExp(
  String.raw`\$\{${VARIABLE}\}|\$<${VARIABLE}>|\{([\p{L}\p{N}_]${NAME_REST})(?<! )\}`,
  "gu",
);

/**
 * Splits text into its parts. `onPlaceholder` is called for each one found, and may throw to
 * enforce a limit.
 */
export function compileText(
  source: string,
  origin?: Origin,
  onPlaceholder?: (origin?: Origin) => void,
): Text {
  const parts: Part[] = [];
  let end = 0;
  const addLiteral = (until: number): void => {
    if (until > end)
      parts.push({
        kind: "literal",
        text: source.slice(end, until),
        origin: advanceOrigin(origin, end),
      });
  };
  // Most texts have no placeholder, and matchAll copies its pattern for each call.
  const matches = source.includes("{") || source.includes("$<") ? source.matchAll(PLACEHOLDER) : [];
  for (const { 0: match, 1: dollar, 2: angle, 3: braced, index } of matches) {
    // `{{name}}` is some other template language's, and stays text.
    const isDoubled =
      braced !== undefined && source[index - 1] === "{" && source[index + match.length] === "}";
    if (isDoubled) continue;
    onPlaceholder?.(origin);
    addLiteral(index);
    const name = (dollar ?? angle ?? braced ?? "").trimEnd();
    parts.push({
      kind: braced === undefined ? "variable" : "reference",
      name,
      text: match,
      origin: advanceOrigin(origin, index),
    });
    end = index + match.length;
  }
  addLiteral(source.length);
  const isWholeVariable = parts.length === 1 && parts[0]?.kind === "variable";
  return text(parts, origin, isWholeVariable);
}
