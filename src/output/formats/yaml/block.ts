// Reads YAML's block scalars: the indented text after `|` or `>`.

import { loadYamlScalars } from "../../../core/lazy-packages.cjs";
import { YAML_CORRECTIONS } from "../../instructions/syntax-corrections.js";
import { isOwnComment } from "../../parse/echo/echoed-value.js";
import { invalidReply } from "../../parse/format.js";
import { parseBare } from "../../parse/raw.js";
import { dedent, indentOf } from "../../parse/reading/indentation.js";
import { listedItems, wantsItems } from "../../parse/reading/listed-items.js";
import { ECHO, LISTED_ITEMS } from "../../parse/repairs.js";
import { allowsNull } from "../../shape/shape.js";
import type { ValueReading, ValueText } from "./value-text.js";
import { YAML_REPAIRS } from "./value-text.js";

export const BLOCK_HEADER = /^([|>](?:[1-9][+-]?|[+-][1-9]?)?)(?:[ \t]+#.*)?[ \t]*$/;

/** The block's text, or `undefined` if its lines are not indented alike. */
function resolveBlock(header: string, { lines, indent }: ValueText): string | undefined {
  const firstIndent =
    lines.find((line, index) => index > 0 && line.trim() !== "")?.search(/[^ ]/) ?? 0;
  const body = lines
    .slice(1)
    .map((line) => (line.trim() === "" && line.length <= firstIndent ? "" : line));
  let isValid = true;
  const { value } = loadYamlScalars().CST.resolveAsScalar(
    {
      type: "block-scalar",
      offset: 0,
      indent: Math.max(indent, 0),
      props: [{ type: "block-scalar-header", source: header, offset: 0, indent }],
      source: `${body.join("\n")}\n`,
    },
    false,
    () => (isValid = false),
  );
  if (!isValid) return undefined;
  // With an explicit indentation, as in `|2`, any further indentation is meant and stays.
  if (/\d/.test(header)) return value.replace(/^\n+/, "").trimEnd();
  return dedent(`\n${value}`);
}

export function readBlock(header: string, value: ValueText): ValueReading {
  const { shape } = value;
  const text = resolveBlock(header, value);
  if (text === undefined) return { issue: invalidReply(YAML_CORRECTIONS.unevenBlock) };
  // The model is asked for blocks for all text, and for `null` where a field has no value.
  if (text === "null" && (allowsNull(shape) || !shape.ensure))
    return { raw: parseBare(text, "yaml") };
  const items = wantsItems(shape) && text !== "" ? listedItems(text, "yaml") : undefined;
  if (items) return { raw: items, notes: [LISTED_ITEMS] };
  // The block may start with a copy of the field's comment from the instructions.
  const [, comment, rest = ""] = /^# ([^\n]{1,2000})\n(.*)$/s.exec(text) ?? [];
  const isEcho =
    shape.description && comment?.includes(shape.description) && isOwnComment(shape, comment);
  return isEcho ? { raw: dedent(`\n${rest}`), notes: [ECHO] } : { raw: text };
}

/** Reads a block whose text starts on its header's line, as in `| Hello` and `"""Hello`. */
export function readLooseBlock(text: string, value: ValueText): ValueReading {
  const [first = "", ...rest] = text.split("\n");
  const indent = indentOf(rest.find((line) => line.trim() !== "") ?? "");
  const lines = ["", ` ${indent}${first.trimStart()}`, ...rest.map((line) => ` ${line}`)];
  const reading = readBlock("|", { ...value, lines, indent: -1 });
  return { ...reading, notes: [YAML_REPAIRS.looseBlock, ...(reading.notes ?? [])] };
}
