// `$contains`, `$regex`, `$exact`, `$any_of` and `$near`, which can stand for any expected value.
import { describeCause } from "../../../core/errors.js";
import { excerpt, isSameJson, type Json, type JsonObject } from "../../../core/json.js";
import { suggestName } from "../../../core/suggest.js";
import { alternatives, type Shape } from "../../../output/shape/shape.js";
import {
  type Expectation,
  ExpectationError,
  type ExpectLocation,
  foldText,
  isNullish,
} from "./common.js";
import { toNumber } from "./scalars.js";

type Compile = (shape: Shape, value: Json, place: ExpectLocation) => Expectation;

interface MatcherContext {
  readonly shape: Shape;
  readonly operand: Json;
  readonly matcher: JsonObject;
  readonly place: ExpectLocation;
  readonly compile: Compile;
  refuse(problem: string, fix: string): never;
}

type Score = Expectation["score"];

const mayBe = (shape: Shape, ...kinds: string[]): boolean =>
  alternatives(shape).some(({ kind }) => kind === "any" || kinds.includes(kind));

/** `{ $contains: refund }`: a part of a text, or an item of a list. */
function contains({ shape, operand, place, compile, refuse }: MatcherContext): Score {
  const list = alternatives(shape).find((option) => option.kind === "list");
  if (list) {
    const item = compile(list.item, operand, place);
    return (got) => Number(Array.isArray(got) && got.some((one) => item.score(one) === 1));
  }
  if (!mayBe(shape, "string", "enum"))
    refuse("is for a text or a list", "Expect the value itself.");
  if (typeof operand !== "string" || operand.trim() === "")
    return refuse("has no text", "Give the text, in quotes.");
  const holds = (got: Json | undefined): boolean =>
    typeof got === "string" && foldText(got).includes(foldText(operand));
  return (got) => Number(Array.isArray(got) ? got.some(holds) : holds(got));
}

/** `{ $regex: "^INV-\\d+$" }`: found anywhere in the value, with its letter case. */
function regex({ shape, operand, refuse }: MatcherContext): Score {
  if (!mayBe(shape, "string", "enum", "integer", "number", "boolean"))
    refuse("is for a single value", "Put it on a field or an item.");
  if (typeof operand !== "string") return refuse("has no pattern", "Give the pattern, in quotes.");
  // Only these escapes need the u flag, which refuses others that people write, such as `\-`.
  const flags = /\\[pPu]\{/.test(operand) ? "u" : "";
  try {
    const pattern = new RegExp(operand, flags);
    return (got) => Number(!isNullish(got) && typeof got !== "object" && pattern.test(String(got)));
  } catch (error) {
    return refuse(
      `cannot be read: ${describeCause(error).slice(0, -1)}`,
      "Write it as JavaScript does, without slashes.",
    );
  }
}

/** `{ $exact: "OK" }`: with its letter case, spaces and order, and nothing more. */
function exact({ shape, operand, place, compile }: MatcherContext): Score {
  const { value } = compile(shape, operand, place);
  return (got) => Number(isSameJson(got ?? null, value));
}

/** `{ $any_of: [bug, outage] }`: the best of several. */
function anyOf({ shape, operand, place, compile, refuse }: MatcherContext): Score {
  if (!Array.isArray(operand) || operand.length === 0)
    return refuse("has no list", "List the values that are right.");
  const options = operand.map((option) => compile(shape, option, place));
  return (got) => options.reduce((best, option) => Math.max(best, option.score(got)), 0);
}

/** `{ $near: 9.5, $within: 0.1 }`: both ends count. */
function near({ shape, operand, matcher: { $within: within }, refuse }: MatcherContext): Score {
  if (!mayBe(shape, "integer", "number", "enum"))
    refuse("is for a number", "Expect the value itself.");
  if (typeof operand !== "number" || typeof within !== "number" || within < 0)
    return refuse("needs a number, and $within a distance", "Write { $near: 9.5, $within: 0.1 }.");
  // In binary, 1.1 - 1 is a little more than 0.1.
  const rounding = 4 * Number.EPSILON * (Math.abs(operand) + within);
  return (got) => {
    const number = toNumber(got);
    return Number(number !== undefined && Math.abs(number - operand) <= within + rounding);
  };
}

const MATCHERS = new Map([
  ["$contains", contains],
  ["$regex", regex],
  ["$exact", exact],
  ["$any_of", anyOf],
  ["$near", near],
]);

/** Compiles an object such as `{ $contains: refund }`. Returns `undefined` if it is no matcher. */
export function compileMatcher(
  shape: Shape,
  matcher: JsonObject,
  place: ExpectLocation,
  compile: Compile,
): Expectation | undefined {
  const keys = Object.keys(matcher);
  const isField = (key: string): boolean =>
    alternatives(shape).some((option) => option.kind === "object" && option.fields.has(key));
  const dollarKeys = keys.filter((key) => key.startsWith("$") && !isField(key));
  const name = dollarKeys.find((key) => MATCHERS.has(key));
  const make = name && MATCHERS.get(name);
  if (!name || !make) {
    const [unknown] = dollarKeys;
    if (unknown === undefined || mayBe(shape, "map")) return undefined;
    throw new ExpectationError(
      place,
      `has ${excerpt(unknown)}, which is not a matcher`,
      suggestName(unknown, MATCHERS.keys()),
    );
  }
  const refuse = (problem: string, fix: string): never => {
    throw new ExpectationError(place, `has a ${name} that ${problem}`, fix);
  };
  const stray = keys.find((key) => key !== name && !(name === "$near" && key === "$within"));
  if (stray !== undefined)
    refuse(`has ${excerpt(stray)} beside it`, "A matcher stands alone for a whole value.");
  const score = make({ shape, operand: matcher[name] ?? null, matcher, place, compile, refuse });
  return { value: matcher, isLiteral: false, score };
}
