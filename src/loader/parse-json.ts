// Reads a JSON or JSON5 file into values that know their places.
import type { AnyNode, ValueNode } from "@humanwhocodes/momoa";
import { fail } from "../core/errors.js";
import { loadMomoa } from "../core/lazy-parsers.cjs";
import { type Origin, originAt, type Source } from "../core/source.js";
import { data, dict, type Entry, list, type Value } from "../value/value.js";
import { type LoadLimits, VALUE_BYTES } from "./load-limits.js";
import { addEntry, numberValue, stringValue } from "./parsed-values.js";

/**
 * A string, a comment, or a mark that starts a value. An unclosed string or comment runs to the end
 * of the text, which keeps the scan linear.
 */
const TOKEN =
  /"[^"\\]*(?:\\.[^"\\]*)*"?|'[^'\\]*(?:\\.[^'\\]*)*'?|\/\/[^\n]*|\/\*.*?(?:\*\/|$)|[[{,:]/gs;

function syntaxTree(source: Source, loadLimits: LoadLimits): ValueNode {
  const count = loadLimits.tokenCounter(source);
  for (const token of source.text.matchAll(TOKEN)) count(token[0], token.index);
  try {
    return loadMomoa().parse(source.text, { mode: "json5" }).body;
  } catch (error) {
    // The parser is recursive, so a file that is too deep overflows its stack.
    if (error instanceof RangeError) loadLimits.checkDepth(Infinity, originAt(source, 0));
    const { message, offset = 0 } = error as Error & { offset?: number };
    const origin = originAt(source, Math.min(offset, source.text.trimEnd().length));
    return fail(
      "syntax-error",
      `This is not valid JSON: ${message.replace(/\.? \(\d+:\d+\)$/, "")}.`,
      "Check the commas, quotes and brackets here.",
      origin,
    );
  }
}

/** Reads JSON5, with the place of each value and the keys in their written order. */
export function parseJson(source: Source, loadLimits: LoadLimits): Value {
  if (source.text.trim() === "") return data(null);
  const originOf = ({ loc }: AnyNode): Origin => ({
    span: { source, start: loc.start.offset, end: loc.end.offset },
  });

  function convert(node: ValueNode, depth: number): Value {
    const origin = originOf(node);
    loadLimits.addBytes(VALUE_BYTES, origin);
    if (node.type === "Array" || node.type === "Object") loadLimits.checkDepth(depth + 1, origin);
    switch (node.type) {
      case "Array":
        return list(
          node.elements.map(({ value }) => convert(value, depth + 1)),
          origin,
        );
      case "Object": {
        const entries = new Map<string, Entry>();
        for (const { name, value } of node.members) {
          addEntry(
            entries,
            stringValue(
              name.type === "String" ? name.value : name.name,
              originOf(name),
              loadLimits,
            ),
            convert(value, depth + 1),
          );
        }
        return dict(entries, origin);
      }
      case "String":
        return stringValue(node.value, origin, loadLimits);
      case "Boolean":
        return data(node.value, origin);
      case "Null":
        return data(null, origin);
      default:
        return numberValue(
          node.type === "Number" ? node.value : Number.NaN,
          source.text.slice(node.loc.start.offset, node.loc.end.offset),
          origin,
        );
    }
  }

  return convert(syntaxTree(source, loadLimits), 0);
}
