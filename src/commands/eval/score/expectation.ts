// Compiles what a case expects, against the output's shape, into something that scores a result.
import {
  childPath,
  excerpt,
  isRecord,
  type Json,
  type JsonObject,
  setOwn,
} from "../../../core/json.js";
import { suggestName } from "../../../core/suggest.js";
import {
  ANY,
  allowsNull,
  alternatives,
  type DereferencedShape,
  findFieldName,
  type ListShape,
  type Shape,
} from "../../../output/shape/shape.js";
import { mean } from "../verdict/statistics.js";
import { readCell } from "./cells.js";
import {
  describeValue,
  type Evidence,
  type Expectation,
  ExpectationError,
  type ExpectLocation,
  isNullish,
  judgedIn,
  listSome,
  normalizeText,
} from "./common.js";
import { listScore, unmatchedItems } from "./lists.js";
import { compileMatcher } from "./matchers.js";
import { expectScalar } from "./scalars.js";

/** The criterion of a list that has a matcher among its items. */
export const HAS_EXPECTED_ITEMS = "has the expected items";

/** A null where the output requires a value. */
class RequiredValueError extends ExpectationError {}

const mayBeAbsent = (shape: Shape): boolean =>
  shape.ensure !== "not_null" && (!shape.ensure || allowsNull(shape));

const hasOnlyNulls = (value: Json): boolean =>
  value === null || (isRecord(value) && Object.values(value).every(hasOnlyNulls));

/**
 * Compiles an expected value. In a union, a result gets its best score over the options that can
 * hold the value. Throws if none can.
 */
export function compileExpectation(
  shape: Shape,
  written: Json,
  place: ExpectLocation,
): Expectation {
  const value =
    place.sheet && typeof written === "string" ? readCell(shape, written, place) : written;
  // The values inside a cell that holds JSON are plain JSON, and are not read as cells again.
  const inner = value === written ? place : { ...place, sheet: undefined };
  if (value === null) return expectAbsence(shape, place);
  const matcher = isRecord(value) && compileMatcher(shape, value, inner, compileExpectation);
  if (matcher) return matcher;
  const compiled: Expectation[] = [];
  const errors: ExpectationError[] = [];
  for (const option of alternatives(shape).filter(({ kind }) => kind !== "null")) {
    try {
      compiled.push(expectOption(option, value, { ...inner, tools: undefined }));
    } catch (error) {
      if (!(error instanceof ExpectationError)) throw error;
      errors.push(error);
    }
  }
  const [first] = compiled;
  // The parts of an optional object may be required. Where each is null, the object is absent.
  const hasRequiredPart = errors.some((one) => one instanceof RequiredValueError);
  if (!first) {
    if (hasRequiredPart && mayBeAbsent(shape) && hasOnlyNulls(value))
      return expectAbsence(shape, place);
    throw (
      errors[0] ??
      new ExpectationError(place, `is ${excerpt(value)}, but can only be null`, "Expect null.")
    );
  }
  if (compiled.length === 1) return first;
  return {
    ...first,
    hasOptions: true,
    score: (got, evidence) => Math.max(...compiled.map((option) => option.score(got, evidence))),
  };
}

function expectAbsence(shape: Shape, place: ExpectLocation): Expectation {
  if (!mayBeAbsent(shape))
    throw new RequiredValueError(
      place,
      `is null, but ${place.owner ?? "the output"} requires a value there`,
      "Give the value, or leave it out.",
    );
  return { value: null, isLiteral: true, score: (got) => Number(isNullish(got)) };
}

function expectOption(shape: DereferencedShape, value: Json, place: ExpectLocation): Expectation {
  if (Array.isArray(value) && shape.kind === "any")
    return expectList({ kind: "list", item: ANY }, value, place);
  if (Array.isArray(value) && shape.kind === "list") return expectList(shape, value, place);
  if (isRecord(value) && ["any", "object", "map"].includes(shape.kind))
    return expectFields(shape, value, place);
  return expectScalar(shape, value, place);
}

function expectList(shape: ListShape, values: readonly Json[], place: ExpectLocation): Expectation {
  const items = values.map((value, index) =>
    compileExpectation(shape.prefix?.[index] ?? shape.item, value, {
      path: childPath(place.path, index),
      owner: place.owner,
    }),
  );
  const isPlain =
    alternatives(shape.item).length === 1 &&
    items.every(({ isLiteral, value }) => isLiteral && typeof value !== "object");
  const scoreItems = (got: readonly Json[], evidence: Evidence): number => {
    if (!shape.prefix || items.length === 0) return listScore(items, got, isPlain, evidence);
    // A tuple's positions have meanings of their own.
    const score = mean(items.map((item, index) => item.score(got[index], evidence)));
    return (score * items.length) / Math.max(items.length, got.length);
  };
  const value = items.map((item) => item.value);
  const isLiteral = items.every((item) => item.isLiteral);
  return {
    value,
    items,
    isLiteral,
    judged: judgedIn(items),
    criterion: isLiteral ? undefined : HAS_EXPECTED_ITEMS,
    score: (got, evidence) =>
      Array.isArray(got) ? scoreItems(got, evidence) : Number(isNullish(got) && items.length === 0),
    explain(got, evidence) {
      if (shape.prefix || !Array.isArray(got))
        return `Expected ${describeValue(value)}, but got ${describeValue(got)}.`;
      const { missing, extra } = unmatchedItems(items, got, evidence, isPlain);
      const sentences = [
        missing.length > 0 && `It lacks ${listSome(missing, excerpt)}.`,
        extra.length > 0 && `It should not have ${listSome(extra, excerpt)}.`,
      ];
      return sentences.filter(Boolean).join(" ");
    },
  };
}

function expectFields(
  shape: DereferencedShape,
  values: JsonObject,
  place: ExpectLocation,
): Expectation {
  const fields = new Map<string, Expectation>();
  const value: JsonObject = {};
  for (const [key, written] of Object.entries(values)) {
    const [name, field] = findField(shape, key, place);
    const inner = { ...place, path: childPath(place.path, name) };
    if (fields.has(name)) throw new ExpectationError(inner, "is given twice", "Keep one.");
    const expectation = compileExpectation(field, written, inner);
    fields.set(name, expectation);
    setOwn(value, name, expectation.value);
  }
  const score = (got: Json | undefined, evidence: Evidence): number => {
    // The parts of an absent object are absent too.
    const entries = got ?? {};
    if (!isRecord(entries)) return 0;
    if (fields.size === 0) return Number(isEmpty(shape, entries));
    const read = entryReader(entries);
    return mean([...fields].map(([name, field]) => field.score(read(name), evidence)));
  };
  return {
    value,
    fields,
    isLiteral: [...fields.values()].every((field) => field.isLiteral),
    judged: judgedIn(fields.values()),
    score,
  };
}

/** An object's fields may be there as null. In a map, a key is content in itself. */
function isEmpty(shape: DereferencedShape, got: JsonObject): boolean {
  return shape.kind === "object"
    ? Object.values(got).every(isNullish)
    : Object.keys(got).length === 0;
}

/** Finds an entry by its key, also where the two differ in their normal form or kind of space. */
function entryReader(got: JsonObject): (key: string) => Json | undefined {
  let byNormalKey: Map<string, Json> | undefined;
  return (key) => {
    if (Object.hasOwn(got, key)) return got[key];
    byNormalKey ??= new Map(
      Object.entries(got).map(([name, value]) => [normalizeText(name), value]),
    );
    return byNormalKey.get(normalizeText(key));
  };
}

function findField(
  shape: DereferencedShape,
  key: string,
  place: ExpectLocation,
): [name: string, field: Shape] {
  if (shape.kind !== "object") return [key, shape.kind === "map" ? shape.value : ANY];
  const name = findFieldName(shape, key) ?? key;
  const field = shape.fields.get(name) ?? shape.rest ?? (shape.fields.size === 0 ? ANY : undefined);
  if (field) return [name, field];
  throw new ExpectationError(
    place,
    `has ${excerpt(key)}, which is not a field of ${place.owner ?? "the output"}`,
    suggestName(key, shape.fields.keys()),
  );
}
