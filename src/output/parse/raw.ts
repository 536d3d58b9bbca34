// The values that a reader gives to coercion. They are JSON, plus two things that `JSON.parse`
// would lose: the text of an unquoted scalar, and repeated keys.
import { getOwn, type Json, type JsonObject, type Scalar, setOwn } from "../../core/json.js";

/** An unquoted scalar. Its text is kept, since `4.20` is a different string from `4.2`. */
export class Bare {
  constructor(
    readonly text: string,
    /** What it is where the shape does not say. */
    readonly value: Scalar,
    /**
     * In a `section` everything is text at first, so reading it as text is no repair, and `null`
     * may be a word. A `quoted` one is a string whose backslashes are not yet settled.
     */
    readonly syntax: "json" | "yaml" | "section" | "quoted",
  ) {}
}

/** The values of a key that was written more than once. */
export class Repeated {
  constructor(readonly values: Raw[]) {}
}

export type RawObject = { [key: string]: Raw };

export type Raw = Scalar | Bare | Repeated | Raw[] | RawObject;

export function isRawObject(raw: Raw | undefined): raw is RawObject {
  return (
    typeof raw === "object" &&
    raw !== null &&
    !Array.isArray(raw) &&
    !(raw instanceof Bare) &&
    !(raw instanceof Repeated)
  );
}

/** Sets a key. If the object has it already, both values are kept as a `Repeated`. */
export function addMember(object: RawObject, key: string, value: Raw): void {
  const earlier = getOwn(object, key);
  if (earlier === undefined) setOwn(object, key, value);
  else if (earlier instanceof Repeated) earlier.values.push(value);
  else setOwn(object, key, new Repeated([earlier, value]));
}

/** The text of a string or of an unquoted scalar. */
export function rawText(raw: Raw | undefined): string | undefined {
  if (raw instanceof Bare) return raw.text;
  return typeof raw === "string" ? raw : undefined;
}

/** The items of a list, or the values of an object or of a repeated key. */
export function rawMembers(raw: Raw): readonly Raw[] {
  if (raw instanceof Repeated) return raw.values;
  if (Array.isArray(raw)) return raw;
  return isRawObject(raw) ? Object.values(raw) : [];
}

/** The keys of every object in a value. */
export function keysWithin(raw: Raw): string[] {
  return [...(isRawObject(raw) ? Object.keys(raw) : []), ...rawMembers(raw).flatMap(keysWithin)];
}

/** The value as `JSON.parse` would give it. */
export function toPlainJson(raw: Raw): Json {
  if (typeof raw !== "object" || raw === null) return raw;
  if (raw instanceof Bare) return raw.value;
  if (raw instanceof Repeated) return toPlainJson(raw.values.at(-1) ?? null);
  if (Array.isArray(raw)) return raw.map(toPlainJson);
  const object: JsonObject = {};
  for (const key of Object.keys(raw)) setOwn(object, key, toPlainJson(raw[key] as Raw));
  return object;
}

export const JSON_NUMBER = /^-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][+-]?\d+)?$/;

const LITERALS = new Map<string, Scalar>([
  ["true", true],
  ["false", false],
  ["null", null],
]);

/** The literal that a word spells in a syntax: JSON also has Python's `None`, and YAML has `~`. */
function parseLiteral(text: string, syntax: Bare["syntax"]): Scalar | undefined {
  if (syntax === "section") return LITERALS.get(text);
  if (text.length > "undefined".length) return undefined;
  const word = text.toLowerCase();
  if (syntax === "json" && (text === "None" || word === "undefined")) return null;
  if (syntax === "yaml" && word === "~") return null;
  return LITERALS.get(word);
}

/** Reads an unquoted scalar as a number, a literal or else text. */
export function parseBare(text: string, syntax: Bare["syntax"]): Bare {
  if (JSON_NUMBER.test(text)) return new Bare(text, Number(text), syntax);
  const literal = parseLiteral(text, syntax);
  return new Bare(text, literal === undefined ? text : literal, syntax);
}
