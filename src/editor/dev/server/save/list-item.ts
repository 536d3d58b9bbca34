// Writes one more item into a JSON or YAML list, in the style of those before it.
import { stringify } from "yaml";
import { fail } from "../../../../core/errors.js";
import type { Span } from "../../../../core/source.js";
import { type List, toJson, type Value } from "../../../../value/value.js";
import { valueToJsonText } from "../../../../value/write-json.js";
import { type Insertion, linesAt, type UserFile } from "./text-file.js";

const COMMENT = /\/\/.*|#.*|\/\*[\s\S]*?\*\//g;

/** `list` is absent where the file has only comments, or nothing. */
export function listInsertions(file: UserFile, list: List | undefined, item: Value): Insertion[] {
  const { text, name } = file;
  if (!list) {
    const isYaml = /\.ya?ml$/i.test(name);
    const lines = isYaml ? blockItem(item, "") : `[\n  ${valueToJsonText(item)}\n]`;
    return [linesAt(text, text.length, lines)];
  }
  const span =
    list.origin?.span ??
    fail("invalid-value", `The list of ${name} cannot be found.`, "Write it as JSON Lines.");
  if (text[span.start] === "[")
    return inBrackets(text, span, list.items.at(-1)?.origin?.span, item);

  const lineFeed = text.indexOf("\n", span.end - 1);
  const nextLine = lineFeed < 0 ? text.length : lineFeed + 1;
  return [linesAt(text, nextLine, blockItem(item, indentAt(text, span.start)))];
}

function indentAt(text: string, offset: number): string {
  const line = text.slice(text.lastIndexOf("\n", offset) + 1, offset);
  return line.slice(0, line.length - line.trimStart().length);
}

/** A Map keeps the order of keys that are numbers. */
function withMaps(value: Value): unknown {
  if (value.kind === "list") return value.items.map(withMaps);
  if (value.kind !== "dict") return toJson(value);
  return new Map([...value.entries].map(([name, entry]) => [name, withMaps(entry.value)]));
}

/** Text of several lines is quoted, since a block would take in the blank lines that follow it. */
function blockItem(item: Value, indent: string): string {
  const yaml = stringify([withMaps(item)], {
    lineWidth: 0,
    blockQuote: false,
    singleQuote: false,
    doubleQuotedAsJSON: true,
    compat: "yaml-1.1",
  });
  const lines = yaml.replace(/\n$/, "").split("\n");
  return lines.map((line) => indent + line).join("\n");
}

/** The item goes after any comment on the last one, and the comma goes before that comment. */
function inBrackets(text: string, list: Span, last: Span | undefined, item: Value): Insertion[] {
  const offset = text.slice(0, list.end - 1).trimEnd().length;
  const hasLines = ({ start, end }: Span): boolean => text.slice(start, end).includes("\n");
  if (!last) {
    const ending = hasLines(list) ? "" : "\n";
    return [{ offset, text: `\n  ${valueToJsonText(item)}${ending}` }];
  }
  const indent = indentAt(text, last.start);
  const json = hasLines(last) ? valueToJsonText(item, "  ", indent) : valueToJsonText(item);
  const added = (hasLines(list) ? `\n${indent}` : " ") + json;
  const hasTrailingComma = text.slice(last.end, offset).replace(COMMENT, "").includes(",");
  if (hasTrailingComma) return [{ offset, text: `${added},` }];
  return [
    { offset: last.end, text: "," },
    { offset, text: added },
  ];
}
