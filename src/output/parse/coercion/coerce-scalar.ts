// The readings of a single value: as a string, a number, a boolean, a choice or null.
import type { Scalar } from "../../../core/json.js";
import { booleanFrom, choiceFrom, numberFrom, undecorated } from "../../shape/scalars.js";
import { allowsNull, alternatives, type Resolved, type Shape } from "../../shape/shape.js";
import { startsLikePlaceholder } from "../echo.js";
import { Bare, JSON_NUMBER, type Raw, rawText } from "../raw.js";

export interface ScalarReading {
  readonly value: Scalar;
  readonly isChanged: boolean;
}

/** Whether a value is plainly the result as it is. A larger number may have lost digits, which only its text can tell. */
export function needsNoCoercion({ kind, description, ensure }: Shape, raw: Raw): boolean {
  if (typeof raw === "string")
    return (
      kind === "string" &&
      description === undefined &&
      ensure !== "not_null" &&
      !startsLikePlaceholder(raw)
    );
  if (typeof raw === "boolean") return kind === "boolean";
  if (typeof raw !== "number") return false;
  return kind === "integer"
    ? Number.isSafeInteger(raw)
    : kind === "number" && Math.abs(raw) <= Number.MAX_SAFE_INTEGER;
}

/** A scalar as the shape's type, or `undefined` where it has no such reading. */
export function coerceScalar(shape: Resolved, raw: Raw): ScalarReading | undefined {
  if (needsNoCoercion(shape, raw)) return { value: raw as Scalar, isChanged: false };
  if (typeof raw === "object" && raw !== null && !(raw instanceof Bare)) return undefined;
  const natural = raw instanceof Bare ? raw.value : raw;
  const written = raw instanceof Bare ? raw.text : String(raw);
  const syntax = raw instanceof Bare ? raw.syntax : "json";
  const word = syntax === "section" ? undecorated(written) : written;
  const isNull = natural === null && syntax !== "section";
  let value: Scalar | undefined;
  switch (shape.kind) {
    case "string":
      value = isNull ? undefined : written;
      break;
    case "integer":
    case "number":
      value = numberFrom(word, shape.kind === "integer");
      break;
    case "boolean":
      value = booleanFrom(word);
      break;
    case "enum":
      if (shape.values.includes(natural)) value = natural;
      else if (raw instanceof Bare && shape.values.includes(written)) value = written;
      else if (raw !== null) value = choiceFrom(word, shape);
      break;
    default:
      value = natural === null ? null : undefined;
  }
  if (value === undefined) return undefined;
  return { value, isChanged: value !== natural && !(syntax !== "json" && value === written) };
}

/** Whether a value stands for null. The word counts too, where `orWord` is set and the type has no such string. */
export function isNullFor(shape: Shape, raw: Raw, orWord = false): boolean {
  if (raw === null) return true;
  const text = rawText(raw);
  if (text === undefined || text.length > 9) return false;
  const options = alternatives(shape);
  if (
    options.some((option) => option.kind === "enum" && typeof choiceFrom(text, option) === "string")
  )
    return false;
  if (raw instanceof Bare && raw.value === null) return true;
  return (
    orWord &&
    /^(?:null|None)$/.test(text) &&
    options.every(({ kind }) => kind !== "string" && kind !== "any")
  );
}

/** Whether a value says that an optional field has none. */
export const isNullForOptional = (field: Shape, raw: Raw): boolean =>
  !field.ensure && isNullFor(field, raw, true) && !allowsNull(field);

export function isBlankValue(shape: Shape, raw: Raw): boolean {
  return Array.isArray(raw)
    ? raw.length === 0
    : isNullFor(shape, raw) || rawText(raw)?.trim() === "";
}

/** A value without quotes, for a field without a type. A number stays text where reading it would alter it. */
export function untypedScalar({ text, value, syntax }: Bare): Scalar {
  if (typeof value !== "number" || !JSON_NUMBER.test(text)) return value;
  const isLongInteger = !Number.isSafeInteger(value) && /^-?\d+$/.test(text);
  const isOutOfRange = !Number.isFinite(value) || (value === 0 && /^[^eE]*[1-9]/.test(text));
  // Outside JSON nothing says that `3.10` is a number, and not a version.
  const isSpeltOtherwise = syntax !== "json" && String(value) !== text;
  return isLongInteger || isOutOfRange || isSpeltOtherwise ? text : value;
}
