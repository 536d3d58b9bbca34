// What a model is told when a value in its reply does not fit the shape. Each message follows
// the value's path, as in `age: is missing`.
import { excerpt } from "../../core/json.js";
import { memoizeByIdentity } from "../../core/memo.js";
import { isRawObject, type Raw, rawText } from "../parse/raw.js";
import { alternatives, choicesIn, type Shape } from "../shape/shape.js";

export const ECHOED = "repeats the instructions; give the value itself";
export const NEEDS_VALUE = "is empty, and needs a value";
export const REPEATED = "is given more than once";
export const REPEATED_DIFFERENTLY = `${REPEATED}, with different values`;
export const NO_FIELDS = "has none of the fields";
export const FITS_SEVERAL_TYPES = "fits more than one of its types";
export const MIXES_UNION_MEMBERS =
  "belongs to another form than the fields beside it; give the fields of one form";
export const FIELD_MISSING = "is missing";

const TYPE_NAMES = {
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

/** A type in words. Every choice is listed, since a model picks from the ones that it is shown. */
const describeType = memoizeByIdentity((shape: Shape): string => {
  const options = alternatives(shape);
  const choices = [...new Set(choicesIn(options))].map((choice) => JSON.stringify(choice));
  const names = options.map(({ kind }) =>
    kind === "enum" ? `one of ${choices.join(", ")}` : TYPE_NAMES[kind],
  );
  return [...new Set(names)].join(" or ");
});

function describeValue(raw: Raw): string {
  if (Array.isArray(raw)) return "a list";
  return isRawObject(raw) ? "an object" : excerpt(rawText(raw) ?? raw);
}

/** Describes a value of the wrong type, as in `must be true or false, not "maybe"`. */
export const wrongType = (shape: Shape, raw: Raw): string =>
  `must be ${describeType(shape)}, not ${describeValue(raw)}`;

/** A required field is missing, and the reply has a key with a similar name. */
export const missingBesideNearKey = (key: string): string =>
  `${FIELD_MISSING}, and ${excerpt(key)} is not its name`;

/** The field that tells a union's members apart is missing. */
export const missingTag = (choices: Shape): string =>
  `${FIELD_MISSING}, and must be ${describeType(choices)}`;

/** Adds the fields with which other members of a union would be complete too. */
export const unlessGiven = (message: string, fieldSets: readonly string[]): string =>
  `${message}, unless ${fieldSets.join(" or ")} is given instead`;

/** The fields are nested under `key`, which has other keys beside it. */
export function fieldsAreWrapped(key: string, hasRequiredField: boolean): string {
  const problem = hasRequiredField ? "has its fields" : `${NO_FIELDS} itself, but has them`;
  return `${problem} inside ${excerpt(key)}; give them alone, unwrapped`;
}

/** An object has only unknown keys, of which `key` is the first. */
export const onlyUnknownKeys = (fields: readonly string[], key: string | undefined): string =>
  `${NO_FIELDS} ${fields.join(", ")}, but has ${excerpt(key)}`;
