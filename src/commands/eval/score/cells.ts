// Reads a spreadsheet's cell, which is always text, as the type that the output has there.
import { excerpt, isRecord, type Json, tryParseJson } from "../../../core/json.js";
import { matchChoice, parseLooseBoolean } from "../../../output/parse/coercion/loose-scalars.js";
import {
  allowsNull,
  alternatives,
  isContainer,
  type ListShape,
  type Shape,
} from "../../../output/shape/shape.js";
import { ExpectationError, type ExpectLocation } from "./common.js";
import { parsePythonLiteral } from "./python-literal.js";

/** How pandas and Python write a missing value. In a field of text, these are text. */
const MISSING_VALUE = /^(?:nan|none|<na>)$/i;

const ITEM_SEPARATOR = /[,;|\n]/;

/** A cell such as `{"$verbatim": "=1+1"}` holds a value that a plain cell could not. */
export const isVerbatim = (json: Json | undefined): json is { $verbatim: Json } =>
  isRecord(json) && Object.keys(json).join() === "$verbatim";

/**
 * Parses a cell that holds null, a matcher, a list or an object. Returns any other cell as it is.
 */
export function readCell(shape: Shape, cell: string, place: ExpectLocation): Json {
  const text = cell.trim();
  const options = alternatives(shape).filter(({ kind }) => kind !== "null");
  const isChoice = options.some(
    (option) => option.kind === "enum" && typeof matchChoice(text, option) === "string",
  );
  if (isChoice) return cell;
  const mayBeText = options.some(({ kind }) => kind === "string" || kind === "any");
  const isNull = text.toLowerCase() === "null" || (!mayBeText && MISSING_VALUE.test(text));
  if (isNull && (!shape.ensure || allowsNull(shape))) return null;
  const json = tryParseJson(text);
  if (isVerbatim(json)) return json.$verbatim;
  if (isRecord(json) && Object.keys(json).some((key) => key.startsWith("$"))) return json;
  const mayBeContainer = options.some((option) => isContainer(option) || option.kind === "any");
  if (mayBeContainer && typeof json === "object") return json;
  const fromPython = options.some(isContainer) ? parsePythonLiteral(text) : undefined;
  if (fromPython !== undefined) return fromPython;
  const looksLikeMatcher = /^\{\s*"?\$[a-z_]+"?\s*:/.test(text);
  if (looksLikeMatcher || (options.every(isContainer) && /^[[{]/.test(text)))
    throw new ExpectationError(
      place,
      `is ${excerpt(text)}, which is not valid JSON`,
      "Put keys and text in double quotes.",
    );
  const [only] = options;
  return options.length === 1 && only?.kind === "list" ? readListCell(only, cell) : cell;
}

/** A list without brackets: one item, or choices such as `bug, outage`. */
function readListCell(list: ListShape, cell: string): Json {
  const text = cell.trim();
  if (!ITEM_SEPARATOR.test(text)) return [text];
  // A comma may belong to a text or a number, but it separates choices.
  const areChoices = alternatives(list.item).every(({ kind }) => kind === "enum");
  return areChoices ? text.split(ITEM_SEPARATOR).filter((item) => item.trim() !== "") : cell;
}

/** In a label, 1 and 0 are booleans too. pandas writes them as 1.0 and 0.0 if a label is missing. */
export function parseBooleanLabel(written: string): boolean | undefined {
  const [, digit] = /^([01])(?:[.,]0)?$/.exec(written.trim()) ?? [];
  return digit ? digit === "1" : parseLooseBoolean(written);
}

/** Rewrites `3,5` as `3.5`. Throws for a number such as `1,500` if it could be read two ways. */
export function withDecimalPoint(cell: string, isWhole: boolean, place: ExpectLocation): string {
  const text = cell.trim();
  const [, mark] = /^[-+]?[1-9]\d{0,2}([.,])\d{3}$/.exec(text) ?? [];
  if (mark && isAmbiguousMark(mark, isWhole, place))
    throw new ExpectationError(
      place,
      `is ${excerpt(text)}, where "${mark}" may be a decimal ${mark === "," ? "comma" : "point"} or may group thousands`,
      `Write ${text.replace(/[.,]/, "")} or ${text.replace(",", ".")}0.`,
    );
  return !mark && /^[-+]?\d+,\d+$/.test(text) ? text.replace(",", ".") : text;
}

/** Whether the mark in `1,500` or `1.500` could be a decimal mark and could group thousands. */
function isAmbiguousMark(mark: string, isWhole: boolean, { sheet }: ExpectLocation): boolean {
  // Sheets are saved with semicolons where the comma is the decimal mark, and there a point groups
  // thousands.
  if (sheet?.delimiter === ";") return true;
  return mark === "," ? !isWhole : isWhole;
}
