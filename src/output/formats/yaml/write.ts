// Writes a value as block YAML between the markers, in the few forms that the instructions ask for.
import { isRecord, type Json } from "../../../core/json.js";
import { isTypeWord } from "../../parse/echo/echoed-value.js";
import type { Shape } from "../../shape/shape.js";
import { itemShape, orderedMembers } from "../write-value.js";

const INDENT = "  ";
const PLAIN_WORDS = /^\p{L}[\p{L}\p{N}\p{M} _.,;!?'()/-]*$/u;
const LITERAL = /^(?:true|false|null|yes|no|on|off)$/i;
/** Control characters, and whitespace that a block would lose or take for its indentation. */
const UNFIT_FOR_BLOCK = /[^\P{C}\n]|[\u2028\u2029]|^\s|\s$|[^\S\n]\n/u;

const isPlain = (text: string): boolean =>
  PLAIN_WORDS.test(text) && !text.endsWith(" ") && !LITERAL.test(text);

const indented = (line: string): string => (line === "" ? "" : INDENT + line);

const hasMembers = (value: Json): boolean =>
  typeof value === "object" && Object.keys(value ?? {}).length > 0;

/** What follows a key or a dash, and then any further lines. */
function scalarLines(value: Json): string[] {
  if (typeof value !== "string") return [JSON.stringify(value)];
  if (isPlain(value) && !isTypeWord(value)) return [value];
  const fitsBlock = value.includes("\n") && !UNFIT_FOR_BLOCK.test(value);
  return fitsBlock ? ["|", ...value.split("\n")] : [JSON.stringify(value)];
}

/** Puts the first line after a key or dash, and indents the others. */
function after(lead: string, [first, ...others]: string[]): string[] {
  return [`${lead} ${first}`, ...others.map(indented)];
}

function linesOf(shape: Shape, value: Json): string[] {
  if (!hasMembers(value)) return scalarLines(value);
  if (Array.isArray(value))
    return value.flatMap((item, index) => after("-", linesOf(itemShape(shape, index), item)));
  return orderedMembers(shape, isRecord(value) ? value : {}).flatMap((member) => {
    const key = `${isPlain(member.name) ? member.name : JSON.stringify(member.name)}:`;
    const lines = linesOf(member.shape, member.value);
    return hasMembers(member.value) ? [key, ...lines.map(indented)] : after(key, lines);
  });
}

export function writeYamlReply(shape: Shape, value: Json): string {
  return ["<<<BEGIN YAML>>>", ...linesOf(shape, value), "<<<END YAML>>>"].join("\n");
}
