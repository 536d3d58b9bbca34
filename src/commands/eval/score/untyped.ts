// Expected values of fields without a type, where a model may write 12.5 or "12.50", true or "yes".
import type { Json, Scalar } from "../../../core/json.js";
import { booleanFrom, numberFrom } from "../../../output/shape/scalars.js";
import { parseBooleanCell, withDecimalPoint } from "./cells.js";
import { type Expectation, type ExpectLocation, foldText } from "./kinds.js";

/** The number that a value is or spells. Text with a leading zero, such as "007", is a code. */
export function toNumber(value: Json | undefined): number | undefined {
  if (typeof value === "number") return value;
  if (typeof value !== "string" || /^\s*0\d/.test(value)) return undefined;
  return numberFrom(value, false) ?? numberFrom(value, true);
}

/** Two texts are compared as text, so version "1.10" is not "1.1". */
export function expectUntyped(value: Scalar, place: ExpectLocation): Expectation {
  const text = foldText(String(value));
  const flag = parseBooleanCell(text, place);
  const isCell = typeof value === "string" && place.sheet !== undefined;
  const number = toNumber(isCell ? withDecimalPoint(text, text.includes(","), place) : value);
  const matches = (got: Json | undefined): boolean => {
    if (typeof got === "number") return got === number;
    if (typeof got === "boolean") return got === flag;
    if (typeof got !== "string") return false;
    if (typeof value === "number") return toNumber(got) === value;
    if (typeof value === "boolean") return booleanFrom(got) === value;
    return foldText(got) === text;
  };
  return { value, isLiteral: true, score: (got) => Number(matches(got)) };
}
