// A type in words, for a message that a model can act on.
import { excerpt } from "../../../core/json.js";
import { memoByIdentity } from "../../../core/memo.js";
import { alternatives, choicesIn, type Shape } from "../../shape/shape.js";
import { isRawObject, type Raw, rawText } from "../raw.js";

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

/** Every choice is named, however many there are: a model takes the ones that it is shown. */
export const describeType: (shape: Shape) => string = memoByIdentity((shape: Shape) => {
  const options = alternatives(shape);
  const choices = new Set(choicesIn(options));
  const named = `one of ${[...choices].map((choice) => JSON.stringify(choice)).join(", ")}`;
  return [
    ...new Set(options.map((option) => (option.kind === "enum" ? named : WORDS[option.kind]))),
  ].join(" or ");
});

export function wrongType(shape: Shape, raw: Raw): string {
  const found = Array.isArray(raw)
    ? "a list"
    : isRawObject(raw)
      ? "an object"
      : excerpt(rawText(raw) ?? raw);
  return `must be ${describeType(shape)}, not ${found}`;
}
