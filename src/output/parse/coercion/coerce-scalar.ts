// Coerces a single value to a string, a number, a boolean, a choice or null.
import type { Scalar } from "../../../core/json.js";
import { allowsNull, alternatives, type DereferencedShape, type Shape } from "../../shape/shape.js";
import { startsLikePlaceholder } from "../echo/echoed-value.js";
import { Bare, JSON_NUMBER, type Raw, rawText } from "../raw.js";
import {
  matchChoice,
  parseLooseBoolean,
  parseLooseNumber,
  stripDecoration,
} from "./loose-scalars.js";

export interface ScalarReading {
  readonly value: Scalar;
  readonly isChanged: boolean;
}

/**
 * Whether a value is already the result. A number beyond the safe range is not, since it may have
 * lost digits, which only its text can show.
 */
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

/** A scalar as the shape's type, or `undefined` if it cannot be converted. */
export function coerceScalar(shape: DereferencedShape, raw: Raw): ScalarReading | undefined {
  if (needsNoCoercion(shape, raw)) return { value: raw as Scalar, isChanged: false };
  if (typeof raw === "object" && raw !== null && !(raw instanceof Bare)) return undefined;
  const {
    value: natural,
    text: written,
    syntax,
  } = raw instanceof Bare ? raw : new Bare(String(raw), raw, "json");
  const word = syntax === "section" ? stripDecoration(written) : written;
  const isNull = natural === null && syntax !== "section";
  const value = convert();
  if (value === undefined) return undefined;
  // Outside JSON, text needs no quotes, so reading `3` as "3" is not a change.
  const isUnquotedText = syntax !== "json" && value === written;
  return { value, isChanged: value !== natural && !isUnquotedText };

  function convert(): Scalar | undefined {
    switch (shape.kind) {
      case "string":
        return isNull ? undefined : written;
      case "integer":
      case "number":
        return parseLooseNumber(word, shape.kind === "integer");
      case "boolean":
        return parseLooseBoolean(word);
      case "enum":
        if (shape.values.includes(natural)) return natural;
        if (raw instanceof Bare && shape.values.includes(written)) return written;
        return raw === null ? undefined : matchChoice(word, shape);
      default:
        return natural === null ? null : undefined;
    }
  }
}

/**
 * Whether a value means null. With `allowsQuoted`, the strings "null" and "None" do too, unless the
 * shape takes them as text.
 */
export function isNullFor(shape: Shape, raw: Raw, allowsQuoted = false): boolean {
  if (raw === null) return true;
  const text = rawText(raw);
  if (text === undefined || text.length > "undefined".length) return false;
  const options = alternatives(shape);
  const isChoice = options.some(
    (option) => option.kind === "enum" && typeof matchChoice(text, option) === "string",
  );
  if (isChoice) return false;
  if (raw instanceof Bare && raw.value === null) return true;
  return (
    allowsQuoted &&
    /^(?:null|None)$/.test(text) &&
    options.every(({ kind }) => kind !== "string" && kind !== "any")
  );
}

/** Whether a value says that an optional field has none. */
export const isNullForOptional = (field: Shape, raw: Raw): boolean =>
  !field.ensure && isNullFor(field, raw, true) && !allowsNull(field);

/** Whether a value is null, blank text or an empty list, which `not_null` forbids. */
export function isBlankValue(shape: Shape, raw: Raw): boolean {
  return Array.isArray(raw)
    ? raw.length === 0
    : isNullFor(shape, raw) || rawText(raw)?.trim() === "";
}

/**
 * A value without quotes, for a field without a type. A number stays text where reading it would
 * alter it.
 */
export function untypedScalar({ text, value, syntax }: Bare): Scalar {
  if (typeof value !== "number" || !JSON_NUMBER.test(text)) return value;
  const isLongInteger = !Number.isSafeInteger(value) && /^-?\d+$/.test(text);
  const isOutOfRange = !Number.isFinite(value) || (value === 0 && /^[^eE]*[1-9]/.test(text));
  // Outside JSON nothing says that `3.10` is a number, and not a version.
  const wouldBeRespelt = syntax !== "json" && String(value) !== text;
  return isLongInteger || isOutOfRange || wouldBeRespelt ? text : value;
}
