// Expected values of fields without a type, where a model may write 12.5 or "12.50", true or "yes".
import type { Json, Scalar } from "../../../core/json.js";
import { booleanFrom, numberFrom } from "../../../output/shape/scalars.js";
import { booleanIn, withDecimalPoint } from "./cells.js";
import { type Expectation, folded, type Place } from "./kinds.js";

/** The number that a value is or spells. Text with a leading zero, such as "007", is a code. */
export function numberIn(value: Json | undefined): number | undefined {
  if (typeof value === "number") return value;
  if (typeof value !== "string" || /^\s*0\d/.test(value)) return undefined;
  return numberFrom(value, false) ?? numberFrom(value, true);
}

/** Two texts are compared as text, so version "1.10" is not "1.1". */
export function expectUntyped(value: Scalar, place: Place): Expectation {
  const text = folded(String(value));
  const flag = booleanIn(text, place);
  const isCell = typeof value === "string" && place.sheet !== undefined;
  const number = numberIn(isCell ? withDecimalPoint(text, text.includes(","), place) : value);
  const matches = (got: Json | undefined): boolean => {
    if (typeof got === "number") return got === number;
    if (typeof got === "boolean") return got === flag;
    if (typeof got !== "string") return false;
    if (typeof value === "number") return numberIn(got) === value;
    if (typeof value === "boolean") return booleanFrom(got) === value;
    return folded(got) === text;
  };
  return { value, isLiteral: true, score: (got) => Number(matches(got)) };
}
