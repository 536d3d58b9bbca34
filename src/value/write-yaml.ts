// Writes a value tree as lines of YAML. The yaml package cannot say which value each line came
// from, which `explain` needs to know.
import type { Origin } from "../core/source.js";
import { type Line, partsIn, splitIntoLines } from "./lines.js";
import {
  childCount,
  type Dict,
  isScalar,
  type List,
  stringOf,
  toJson,
  type Value,
} from "./value.js";

const UNPRINTABLE = /[^\n\t\P{Cc}]|[\p{Cs}\u2028\u2029\uFEFF\uFFFE\uFFFF]/u;
/** Text that needs quotes because YAML would read syntax in it, such as `a: b` or `# c`. */
const NOT_PLAIN =
  /^$|^[\s,[\]{}#&*!|>'"%@`]|^[-?:](?:\s|$)|^(?:---|\.\.\.|<<$)|:\s|\s#|[\s:]$|[\n\t]/;
/** Text that needs quotes because YAML would read it as null, a boolean or a number. */
const OTHER_TYPE =
  /^(?:~|null|true|false|[-+]?(?:\.\d+|\d+(?:\.\d*)?)(?:e[-+]?\d+)?|0x[\da-f]+|0o[0-7]+|[-+]?\.inf|\.nan)$/i;
/** YAML limits a plain key to 1024 characters. A longer one needs the `? key` form. */
const LONGEST_SIMPLE_KEY = 1000;

/** A string on one line, quoted only where it must be. */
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

/** Where a node is written. */
interface Position {
  /** The start of the node's first line: its indentation, then any dashes or its key. */
  readonly lead: string;
  /** The indentation of its other lines. */
  readonly indent: string;
  /** The origin of its key or its parent, for a node that has none of its own. */
  readonly inherited?: Origin;
  readonly isAfterKey?: boolean;
}

/** Whether a `|` block holds the text exactly, with no indentation or keep indicator. */
function fitsBlock(content: string): boolean {
  const endsInSpace = /\s\s$|[ \t]$/.test(content.slice(-2));
  return (
    content.includes("\n") && /^\S/.test(content) && !endsInSpace && !UNPRINTABLE.test(content)
  );
}

/**
 * Writes a map or a list, without folding long lines. Text for which `keepOnOneLine` is true is
 * quoted instead of written as a block, so that no part of it starts a line.
 */
export function valueToYamlLines(
  value: List | Dict,
  keepOnOneLine: (text: string) => boolean = () => false,
): Line[] {
  const lines: Line[] = [];

  function write(node: Value, { lead, indent, inherited, isAfterKey }: Position): void {
    const origin = node.origin ?? inherited;
    // A line that starts with a key from a file belongs to that key.
    const leadOrigin = isAfterKey && inherited?.span ? inherited : origin;
    if ((node.kind === "list" || node.kind === "dict") && childCount(node) > 0) {
      if (isAfterKey) lines.push({ text: lead, origin: leadOrigin });
      const position = { lead: isAfterKey ? indent : lead, indent, inherited: origin };
      if (node.kind === "list") writeItems(node, position);
      else writeEntries(node, position);
      return;
    }
    const start = isAfterKey ? `${lead} ` : lead;
    const content = stringOf(node);
    if (content === undefined || !isScalar(node)) {
      lines.push({ text: start + JSON.stringify(toJson(node)), origin: leadOrigin });
    } else if (fitsBlock(content) && !keepOnOneLine(content)) {
      const endsInBreak = content.endsWith("\n");
      lines.push({ text: start + (endsInBreak ? "|" : "|-"), origin: leadOrigin });
      const block = splitIntoLines(partsIn(node));
      for (const line of endsInBreak ? block.slice(0, -1) : block)
        lines.push({ text: line.text && indent + line.text, origin: line.origin ?? origin });
    } else {
      lines.push({ text: start + yamlString(content), origin: leadOrigin });
    }
  }

  function writeItems({ items }: List, { lead, indent, inherited }: Position): void {
    for (const [index, item] of items.entries())
      write(item, { lead: `${index === 0 ? lead : indent}- `, indent: `${indent}  `, inherited });
  }

  function writeEntries({ entries }: Dict, { lead, indent, inherited }: Position): void {
    let start = lead;
    for (const [name, entry] of entries) {
      const key = yamlString(name);
      const isLong = key.length > LONGEST_SIMPLE_KEY;
      if (isLong) lines.push({ text: `${start}? ${key}`, origin: inherited });
      write(entry.value, {
        lead: isLong ? `${indent}:` : `${start}${key}:`,
        indent: `${indent}  `,
        inherited: entry.key.origin ?? inherited,
        isAfterKey: true,
      });
      start = indent;
    }
  }

  write(value, { lead: "", indent: "" });
  return lines;
}
