// Finds the placeholders in authored text.
import { advance, type Origin } from "../core/source.js";
import { type Part, type Text, text } from "./value.js";

// The bound keeps a failed match short, so that compiling is linear in the text.
const REST = String.raw`[\p{L}\p{N}\p{M}_.\-[\] ]{0,200}`;
const VARIABLE = String.raw`[ \t]{0,20}([\p{L}_]${REST})`;
const PLACEHOLDER = new RegExp(
  String.raw`\$\{${VARIABLE}\}|\$<${VARIABLE}>|\{([\p{L}\p{N}_]${REST})(?<! )\}`,
  "gu",
);

/**
 * Splits authored text into literals and placeholders. `count` is called for each placeholder, and
 * may refuse it.
 */
export function compileText(
  source: string,
  origin?: Origin,
  count?: (origin?: Origin) => void,
): Text {
  const parts: Part[] = [];
  let end = 0;
  const addLiteral = (until: number): void => {
    if (until > end)
      parts.push({ kind: "literal", text: source.slice(end, until), origin: advance(origin, end) });
  };
  // Most texts and nearly all keys have none, and matchAll copies its pattern for each call.
  const matches = source.includes("{") || source.includes("$<") ? source.matchAll(PLACEHOLDER) : [];
  for (const { 0: match, 1: dollar, 2: angle, 3: braced, index } of matches) {
    const isDoubled =
      braced !== undefined && source[index - 1] === "{" && source[index + match.length] === "}";
    if (isDoubled) continue;
    count?.(origin);
    addLiteral(index);
    const name = (dollar ?? angle ?? braced ?? "").trimEnd();
    parts.push({
      kind: braced === undefined ? "variable" : "reference",
      name,
      text: match,
      origin: advance(origin, index),
    });
    end = index + match.length;
  }
  addLiteral(source.length);
  return text(parts, origin, parts.length === 1 && parts[0]?.kind === "variable");
}
