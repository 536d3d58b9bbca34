// A spreadsheet's cell is text. The shape says what else it may stand for.
import { excerpt, isRecord, type Json, tryJson } from "../../../core/json.js";
import { booleanFrom, choiceFrom } from "../../../output/shape/scalars.js";
import { allowsNull, alternatives, isContainer, type Shape } from "../../../output/shape/shape.js";
import { type ExpectLocation, Mismatch } from "./kinds.js";

const ITEM_SEPARATOR = /[,;|\n]/;

/** The value of a cell that holds null, a matcher, a list or an object. Any other cell is given back as it is. */
export function readCell(shape: Shape, cell: string, place: ExpectLocation): Json {
  const text = cell.trim();
  const options = alternatives(shape).filter(({ kind }) => kind !== "null");
  if (
    options.some((option) => option.kind === "enum" && typeof choiceFrom(text, option) === "string")
  )
    return cell;
  if (text.toLowerCase() === "null" && (!shape.ensure || allowsNull(shape))) return null;
  const json = tryJson(text);
  if (isRecord(json) && Object.keys(json).some((key) => key.startsWith("$"))) return json;
  const mayBeContainer = options.some((option) => isContainer(option) || option.kind === "any");
  if (mayBeContainer && typeof json === "object") return json;
  const looksLikeMatcher = /^\{\s*"?\$[a-z_]+"?\s*:/.test(text);
  if (looksLikeMatcher || (options.every(isContainer) && /^[[{]/.test(text)))
    throw new Mismatch(
      place,
      `is ${excerpt(text)}, which is not valid JSON`,
      "Put keys and text in double quotes.",
    );
  const [only, other] = options;
  if (only?.kind !== "list" || other) return cell;
  if (!ITEM_SEPARATOR.test(text)) return [text];
  // A comma may belong to a text or a number, but it separates choices.
  const areChoices = alternatives(only.item).every(({ kind }) => kind === "enum");
  return areChoices ? text.split(ITEM_SEPARATOR).filter((item) => item.trim() !== "") : cell;
}

/** In a spreadsheet, 1 and 0 are booleans too. */
export function parseBooleanCell(written: string, { sheet }: ExpectLocation): boolean | undefined {
  const text = written.trim();
  return sheet && (text === "1" || text === "0") ? text === "1" : booleanFrom(text);
}

/** `3,5` as `3.5`. Where the mark may as well group thousands, the number is refused. */
export function withDecimalPoint(cell: string, isWhole: boolean, place: ExpectLocation): string {
  const text = cell.trim();
  const [, mark] = /^[-+]?[1-9]\d{0,2}([.,])\d{3}$/.exec(text) ?? [];
  // Sheets are saved with semicolons where the comma is the decimal mark, and there a point groups thousands.
  const hasDecimalCommas = place.sheet?.delimiter === ";";
  const isInDoubt =
    mark === "," ? !isWhole || hasDecimalCommas : mark === "." && (hasDecimalCommas || isWhole);
  if (isInDoubt)
    throw new Mismatch(
      place,
      `is ${excerpt(text)}, where "${mark}" may be a decimal ${mark === "," ? "comma" : "point"} or may group thousands`,
      `Write ${text.replace(/[.,]/, "")} or ${text.replace(",", ".")}0.`,
    );
  return !mark && /^[-+]?\d+,\d+$/.test(text) ? text.replace(",", ".") : text;
}
