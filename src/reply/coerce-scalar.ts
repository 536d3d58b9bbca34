import type { Scalar } from "../core/json.js";
import { booleanFrom, choiceFrom, numberFrom, undecorated } from "../shape/scalars.js";
import { alternatives, type Resolved, type Shape } from "../shape/shape.js";
import { Bare, type Raw, rawText } from "./raw.js";

export interface ScalarReading {
  readonly value: Scalar;
  readonly isChanged: boolean;
}

/** Whether a value has the shape's type as it is. A larger number may have lost digits, which only its text can tell. */
export function isExactly({ kind }: Shape, raw: Raw): boolean {
  if (typeof raw === "string") return kind === "string";
  if (typeof raw === "boolean") return kind === "boolean";
  if (typeof raw !== "number") return false;
  return kind === "integer" ? Number.isSafeInteger(raw) : kind === "number" && Math.abs(raw) <= Number.MAX_SAFE_INTEGER;
}

/** A scalar as the shape's type, or `undefined` where it has no such reading. */
export function coerceScalar(shape: Resolved, raw: Raw): ScalarReading | undefined {
  if (isExactly(shape, raw)) return { value: raw as Scalar, isChanged: false };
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
  if (options.some((option) => option.kind === "enum" && typeof choiceFrom(text, option) === "string")) return false;
  if (raw instanceof Bare && raw.value === null) return true;
  return orWord && /^(?:null|None)$/.test(text) && options.every(({ kind }) => kind !== "string" && kind !== "any");
}

export function isBlank(shape: Shape, raw: Raw): boolean {
  return Array.isArray(raw) ? raw.length === 0 : isNullFor(shape, raw) || rawText(raw)?.trim() === "";
}

const WORDS = {
  any: "a value",
  string: "text",
  integer: "a whole number (at most 2^53 - 1)",
  number: "a number in plain digits",
  boolean: "true or false",
  null: "null",
  list: "a list",
  map: "an object",
  object: "an object",
  union: "a value",
};

/** The type in words, for a message that a model can act on. */
export function expectation(shape: Shape): string {
  const words = alternatives(shape).map((option) =>
    option.kind === "enum"
      ? `one of ${option.values
          .slice(0, 50)
          .map((value) => JSON.stringify(value))
          .join(", ")}`
      : WORDS[option.kind],
  );
  return [...new Set(words)].join(" or ");
}
