// Reads YAML's quoted strings. The `yaml` package folds their lines; escapes are read as in JSON.
import { loadYamlScalars } from "../../../core/lazy-packages.cjs";
import {
  type Escaped,
  looksLikePath,
  parseEscapedString,
  toJsonEscapes,
} from "../../parse/reading/escapes.js";

/** The index of the quote that closes the string with which `source` starts, or -1. */
export function findClosingQuote(source: string): number {
  const quote = source.charAt(0);
  for (let index = 1; index < source.length; index++) {
    const character = source.charAt(index);
    const isEscape = quote === '"' ? character === "\\" : source.startsWith("''", index);
    if (isEscape) index++;
    else if (character === quote) return index;
  }
  return -1;
}

function foldLines(source: string): string {
  const type = source.startsWith('"') ? "double-quoted-scalar" : "single-quoted-scalar";
  return loadYamlScalars().CST.resolveAsScalar(
    { type, offset: 0, indent: 0, source },
    false,
    () => {},
  ).value;
}

/** Escapes each escape, so that folding keeps it. One at the edge of a line belongs to folding. */
function protectEscapes(source: string): string {
  return source.replace(
    /\n[ \t]*\\ |\\ (?=\\n|\n)|\\(.)/gs,
    (sequence, character: string | undefined) => {
      if (character === undefined || character === "\n") return sequence;
      return character === "\\" || character === '"' ? `\\\\${sequence}` : `\\${sequence}`;
    },
  );
}

/** The text between the quotes. YAML's rare escapes (`\a`, `\P`) are more often part of a path. */
export function unquote(source: string): string | Escaped {
  if (!source.startsWith('"') || !source.includes("\\")) return foldLines(source);
  const written = foldLines(protectEscapes(source));
  return parseEscapedString(toJsonEscapes(written, !looksLikePath(written)));
}
