// The yaml package cannot say which value each output line came from, and `explain` needs that.
import type { Origin } from "../core/source.js";
import { type Line, partsIn, splitIntoLines } from "./lines.js";
import { type Dict, isScalar, type List, stringOf, toJson, type Value } from "./value.js";

const UNPRINTABLE = /[^\n\t\P{Cc}]|[\p{Cs}\u2028\u2029\uFEFF\uFFFE\uFFFF]/u;
const NOT_PLAIN =
  /^$|^[\s,[\]{}#&*!|>'"%@`]|^[-?:](?:\s|$)|^(?:---|\.\.\.|<<$)|:\s|\s#|[\s:]$|[\n\t]/;
const OTHER_TYPE =
  /^(?:~|null|true|false|[-+]?(?:\.\d+|\d+(?:\.\d*)?)(?:e[-+]?\d+)?|0x[\da-f]+|0o[0-7]+|[-+]?\.inf|\.nan)$/i;
const LONGEST_SIMPLE_KEY = 1000;

export function yamlString(value: string): string {
  const isPrintable = !UNPRINTABLE.test(value);
  if (isPrintable && !NOT_PLAIN.test(value) && !OTHER_TYPE.test(value)) return value;
  if (isPrintable && /["\\]/.test(value) && !/['\n]/.test(value)) return `'${value}'`;
  const escapeCode = (character: string): string =>
    `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
  return JSON.stringify(value).replace(
    /[\u007F-\u009F\u2028\u2029\uFEFF\uFFFE\uFFFF]/g,
    escapeCode,
  );
}

/**
 * A map or list as YAML lines, unfolded. Text for which `keepOnOneLine` is true is quoted, so it
 * starts no line.
 */
export function writeYaml(
  value: List | Dict,
  keepOnOneLine: (text: string) => boolean = () => false,
): Line[] {
  const lines: Line[] = [];

  function fitsBlock(content: string): boolean {
    const isUsual =
      content.includes("\n") && /^\S/.test(content) && !/\s\s$|[ \t]$/.test(content.slice(-2));
    return isUsual && !UNPRINTABLE.test(content) && !keepOnOneLine(content);
  }

  /** `lead` is the start of the node's first line: its indentation, then any dashes or its key. */
  function write(
    node: Value,
    lead: string,
    indent: string,
    inherited: Origin | undefined,
    afterKey = false,
  ): void {
    const origin = node.origin ?? inherited;
    const content = stringOf(node);
    const size =
      node.kind === "list" ? node.items.length : node.kind === "dict" ? node.entries.size : 0;
    const own = afterKey && inherited?.span ? inherited : origin;
    if (size === 0) {
      const space = afterKey ? " " : "";
      if (content === undefined || !isScalar(node) || !fitsBlock(content)) {
        lines.push({
          text:
            lead +
            space +
            (content === undefined ? JSON.stringify(toJson(node)) : yamlString(content)),
          origin: own,
        });
        return;
      }
      const body = splitIntoLines(partsIn(node));
      if (content.endsWith("\n")) body.pop();
      lines.push({ text: `${lead}${space}${content.endsWith("\n") ? "|" : "|-"}`, origin: own });
      for (const line of body)
        lines.push({ text: line.text && indent + line.text, origin: line.origin ?? origin });
      return;
    }
    if (afterKey) lines.push({ text: lead, origin: own });
    let start = afterKey ? indent : lead;
    for (const item of node.kind === "list" ? node.items : []) {
      write(item, `${start}- `, `${indent}  `, origin);
      start = indent;
    }
    for (const [name, { key, value: item }] of node.kind === "dict" ? node.entries : []) {
      const label = yamlString(name);
      const isLong = label.length > LONGEST_SIMPLE_KEY;
      if (isLong) lines.push({ text: `${start}? ${label}`, origin });
      write(
        item,
        isLong ? `${indent}:` : `${start}${label}:`,
        `${indent}  `,
        key.origin ?? origin,
        true,
      );
      start = indent;
    }
  }

  write(value, "", "", undefined);
  return lines;
}
