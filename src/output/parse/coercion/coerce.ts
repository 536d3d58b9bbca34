// Gives a reply's value the shape's types, wherever there is one reading and nothing is lost.
import { excerpt, type Json, type JsonObject, setOwn } from "../../../core/json.js";
import type { Repair } from "../../../core/model.js";
import {
  ANY,
  allowsNull,
  alternatives,
  type Finding,
  fieldFor,
  type ListShape,
  type ObjectShape,
  type Resolved,
  resolved,
  type Shape,
} from "../../shape/shape.js";
import { isStandardShape } from "../../shape/validate.js";
import { type KeepMode, shouldKeepAsWritten } from "../as-written.js";
import { isLikelyEcho } from "../doubtful-echo.js";
import { isEcho, isEchoedKey, mayBeEcho } from "../echo.js";
import { Escaped } from "../escapes.js";
import {
  Bare,
  isRawObject,
  type Raw,
  type RawObject,
  Repeated,
  rawText,
  toPlainJson,
} from "../raw.js";
import {
  holdsFields,
  isKnownKey,
  knownKeyCount,
  type ReadEmbedded,
  resultKeyFor,
} from "../recognize.js";
import * as repairs from "../repairs.js";
import {
  coerceScalar,
  isBlankValue,
  isNullFor,
  isNullForOptional,
  needsNoCoercion,
  untypedScalar,
} from "./coerce-scalar.js";
import { wrongType } from "./expectation.js";
import { couldBeLoneItem } from "./listed-items.js";
import { CoercionLog } from "./log.js";
import { isNearName } from "./near-names.js";
import { type CoercionResult, isLossless } from "./result.js";
import { chooseMember, commonResult } from "./unions.js";
import { findWrapped, type Wrapped } from "./wrappers.js";

export { DROPPED_KEY } from "../repairs.js";

/** Whether a repair left something out. Its path is that of the key. */
export const isDroppedKey = ({ message }: Repair): boolean => message === repairs.DROPPED_KEY;

interface CoerceOptions {
  /** Set where the model was shown no form, so that no value is an echo. */
  readonly isFormless?: boolean;
  /** The request's input and info. */
  readonly sources?: () => readonly string[];
  readonly keeps?: KeepMode;
}

export function coerce(
  shape: Shape,
  raw: Raw,
  readEmbedded: ReadEmbedded,
  options: CoerceOptions = {},
): CoercionResult {
  return new Coercion(readEmbedded, options).trial(shape, raw);
}

const ECHOED = "repeats the instructions; give the value itself";
const NEEDS_VALUE = "is empty, and needs a value";
const REPEATED = "is given more than once";
const NO_FIELDS = "has none of the fields";

/**
 * Whether a user's schema may overrule a finding. No schema can tell an echo or a repeated key,
 * and one that requires no field would accept any object as `{}`.
 */
export const isTypeIssue = ({ message }: Finding): boolean =>
  ![ECHOED, NEEDS_VALUE, REPEATED, NO_FIELDS].some((start) => message.startsWith(start));

class Coercion extends CoercionLog {
  readonly #readEmbedded: ReadEmbedded;
  readonly #options: CoerceOptions;
  /** Without this, a recursive union would be tried an exponential number of times. */
  #trials: Map<Shape, Map<object, CoercionResult>> | undefined;
  /** The value that is being tried as a list's only item, and must not be wrapped again. */
  #lone: Raw | undefined;
  /** Whether the value is inside a Standard Schema, and may stay as it was written. */
  #mayKeep = false;

  constructor(readEmbedded: ReadEmbedded, options: CoerceOptions) {
    super();
    this.#readEmbedded = readEmbedded;
    this.#options = options;
  }

  trial(shape: Shape, raw: Raw): CoercionResult {
    const isNode = typeof raw === "object" && raw !== null && raw !== this.#lone;
    const known = isNode ? this.#trials?.get(shape)?.get(raw) : undefined;
    if (known) return known;
    const trial = this.attempt(() => this.#value(shape, raw));
    if (!isNode) return trial;
    this.#trials ??= new Map();
    this.#trials.set(
      shape,
      (this.#trials.get(shape) ?? new Map<object, CoercionResult>()).set(raw, trial),
    );
    return trial;
  }

  #value(declared: Shape, written: Raw): Json {
    const raw = written instanceof Escaped ? written.text : written;
    if (raw instanceof Repeated) return this.#repeated(declared, raw);
    if (declared.ensure === "not_null" && isBlankValue(declared, raw))
      return this.addIssue(NEEDS_VALUE, true);
    if (!this.#options.isFormless && this.#isEcho(declared, raw)) return this.addIssue(ECHOED);
    const mayKeep =
      this.#mayKeep || (this.#options.keeps !== undefined && isStandardShape(declared));
    return mayKeep ? this.#forSchema(declared, raw) : this.#typed(declared, raw);
  }

  #isEcho(shape: Shape, raw: Raw): boolean {
    if (isEcho(shape, raw)) return true;
    if (!mayBeEcho(shape, raw)) return false;
    const name = this.steps.findLast((step) => typeof step === "string") ?? "";
    return isLikelyEcho(rawText(raw) ?? "", { shape, name, sources: this.#options.sources });
  }

  /** Keys are read as ever, since a schema would strip a misspelt one in silence. */
  #forSchema(shape: Shape, raw: Raw): Json {
    const outer = this.#mayKeep;
    // Every member of a union would fit a value that is kept, so members are told apart strictly.
    this.#mayKeep = alternatives(shape).filter(({ kind }) => kind !== "null").length === 1;
    const reading = this.attempt(() => this.#typed(shape, raw));
    this.#mayKeep = outer;
    return shouldKeepAsWritten(shape, raw, reading, this.#options.keeps)
      ? this.#untyped(raw)
      : this.commit(reading);
  }

  #typed(declared: Shape, raw: Raw): Json {
    const shape = resolved(declared);
    switch (shape.kind) {
      case "any":
        return this.#untyped(raw);
      case "union":
        return this.#union(shape, raw);
      case "list": {
        const items = this.#list(shape, this.#unquoted(raw));
        const isEmpty = Array.isArray(items) && items.length === 0;
        return isEmpty && declared.ensure === "not_null" ? this.addIssue(NEEDS_VALUE, true) : items;
      }
      case "object":
      case "map":
        return this.#keyed(shape, this.#unquoted(raw));
      default:
        return this.#scalar(shape, raw);
    }
  }

  #repeated(shape: Shape, { values }: Repeated): Json {
    // In a list, the repeat may be a further item that lost its dash or its brace.
    if (this.steps.some((step) => typeof step === "number")) return this.addIssue(REPEATED);
    const reading = commonResult(values.map((value) => this.trial(shape, value)));
    if (!reading) return this.addIssue(`${REPEATED}, with different values`);
    this.addRepair(repairs.REPEATED_KEY);
    return this.commit(reading);
  }

  #untyped(raw: Raw): Json {
    if (typeof raw !== "object" || raw === null) return raw;
    if (raw instanceof Repeated) return this.#repeated(ANY, raw);
    if (raw instanceof Bare) {
      const value = untypedScalar(raw);
      if (value !== raw.value && raw.syntax === "json") this.addRepair(repairs.KEPT_AS_TEXT);
      return value;
    }
    const member = (key: string | number, item: Raw): Json =>
      this.at(key, () => this.#untyped(item));
    if (Array.isArray(raw)) return raw.map((item, index) => member(index, item));
    return Object.fromEntries(Object.entries(raw).map(([key, item]) => [key, member(key, item)]));
  }

  #scalar(shape: Resolved, raw: Raw): Json {
    if (Array.isArray(raw) && raw.length === 1) return this.#onlyItem(shape, raw);
    // Any other key may say what the value means, as in `{"not": true}`.
    const wrapped = findWrapped(raw);
    if (wrapped && ["value", this.steps.at(-1)].includes(wrapped.key))
      return this.#unwrap(shape, wrapped);
    const read = coerceScalar(shape, raw);
    if (!read) return this.addIssue(wrongType(shape, raw));
    if (read.isChanged) this.addRepair(repairs.converted(toPlainJson(raw), read.value));
    return read.value;
  }

  #union(shape: Resolved, raw: Raw): Json {
    if (allowsNull(shape) && isNullFor(shape, raw, true)) return this.#none(raw);
    const options = alternatives(shape).filter((option) => option.kind !== "null");
    if (options.length === 1 && options[0]) return this.#value(options[0], raw);
    const trials = options.map((option) => ({ ...this.trial(option, raw), option }));
    return this.commit(chooseMember(shape, raw, trials, this.path()));
  }

  /** `None` and `"null"` stand for null only by a repair. */
  #none(raw: Raw): null {
    const isPlainNull = raw === null || (raw instanceof Bare && ["null", "~"].includes(raw.text));
    if (!isPlainNull) this.addRepair(repairs.converted(rawText(raw), null));
    return null;
  }

  #list(shape: ListShape, raw: Raw): Json {
    const itemShape = (index: number): Shape => shape.prefix?.[index] ?? shape.item;
    if (Array.isArray(raw))
      return raw.map((item, index) => this.#child(itemShape(index), item, index));
    const wrapped = findWrapped(raw);
    const holdsList =
      wrapped && [wrapped.inner, findWrapped(wrapped.inner)?.inner].some(Array.isArray);
    if (holdsList && !isKnownKey(shape.item, wrapped.key)) return this.#unwrap(shape, wrapped);
    if (raw === this.#lone || !couldBeLoneItem(raw)) return this.addIssue(wrongType(shape, raw));
    const outer = this.#lone;
    this.#lone = raw;
    const item = this.attempt(() => this.#child(itemShape(0), raw, 0));
    this.#lone = outer;
    // The model wrote no list, so a complaint about its first item would mislead it.
    if (item.findings.length > 0)
      return this.addIssue(wrongType(shape, raw), item.findings[0]?.missing);
    this.addRepair(repairs.LONE_ITEM);
    return [this.commit(item)];
  }

  #keyed(shape: ObjectShape | Extract<Shape, { kind: "map" }>, raw: Raw): Json {
    if (Array.isArray(raw) && raw.length === 1) return this.#onlyItem(shape, raw);
    if (!isRawObject(raw)) return this.addIssue(wrongType(shape, raw));
    const takesAnyKey = shape.kind === "map" || shape.rest;
    const echoed =
      takesAnyKey && !this.#options.isFormless ? Object.keys(raw).find(isEchoedKey) : undefined;
    if (echoed !== undefined) return this.at(echoed, () => this.addIssue(ECHOED));
    const read = (): Json =>
      shape.kind === "map" ? this.#map(shape.value, raw) : this.#object(shape, raw);
    const wrapped = findWrapped(raw);
    if (!wrapped) return read();
    // A wrapper's own key may happen to be a field's name, as `name` is in a tool call.
    const direct = this.attempt(read);
    if (isLossless(direct) || !this.#mayWrap(shape, raw, wrapped)) return this.commit(direct);
    const inside = this.attempt(() => this.#unwrap(shape, wrapped));
    const isSure =
      shape.kind === "object" && (knownKeyCount(shape, raw) === 0 || Object.keys(raw).length > 1);
    return this.commit(isSure || isLossless(inside) ? inside : direct);
  }

  /** Below the top, a field's own name or a map's key is never taken for a wrapper. */
  #mayWrap(shape: Resolved, raw: RawObject, { inner }: Wrapped): boolean {
    const isTop = this.steps.length === 0;
    if (shape.kind === "map") return isTop && isRawObject(inner);
    return (
      (isTop || knownKeyCount(shape, raw) === 0) && holdsFields(shape, inner, this.#readEmbedded)
    );
  }

  #map(valueShape: Shape, raw: RawObject): Json {
    const result: JsonObject = {};
    for (const key of Object.keys(raw))
      setOwn(result, key, this.#child(valueShape, raw[key] as Raw, key));
    return result;
  }

  #object(shape: ObjectShape, raw: RawObject): Json {
    const keys = Object.keys(raw);
    const isForeign = keys.length > 0 && keys.every((key) => fieldFor(shape, key) === undefined);
    if (isForeign && shape.fields.size > 0 && !shape.rest) return this.#foreign(shape, raw);
    const result: JsonObject = {};
    let previous: string | undefined;
    for (const key of keys) {
      const name = resultKeyFor(shape, raw, key);
      if (name !== undefined) this.#member(shape, name, key, raw[key] as Raw, result);
      else this.dropKey(key, raw, result, previous);
      previous = name ?? previous;
    }
    this.#require(shape, raw, result);
    return result;
  }

  #member(shape: ObjectShape, name: string, key: string, raw: Raw, result: JsonObject): void {
    const field = shape.fields.get(name);
    if (Object.hasOwn(result, name)) this.at(name, () => this.addIssue(REPEATED));
    else if (name !== key) this.at(name, () => this.addRepair(repairs.respelt(key)));
    if (field && isNullForOptional(field, raw)) this.at(name, () => this.#none(raw));
    else setOwn(result, name, this.#child(field ?? shape.rest ?? ANY, raw, name));
  }

  #require(shape: ObjectShape, raw: RawObject, result: JsonObject): void {
    for (const [name, field] of shape.fields) {
      if (!field.ensure || Object.hasOwn(result, name)) continue;
      const near = Object.keys(raw).find(
        (key) => fieldFor(shape, key) === undefined && isNearName(key, name),
      );
      const message =
        near === undefined ? "is missing" : `is missing, and ${excerpt(near)} is not its name`;
      this.at(name, () => this.addIssue(message, true));
    }
  }

  /** An object with keys, but none of the shape's. */
  #foreign(shape: ObjectShape, raw: RawObject): null {
    const holder = Object.keys(raw).find((key) =>
      holdsFields(shape, { [key]: raw[key] as Raw }, this.#readEmbedded),
    );
    const requiresSome = [...shape.fields.values()].some(({ ensure }) => ensure);
    if (holder !== undefined) {
      const problem = requiresSome ? "has its fields" : `${NO_FIELDS} itself, but has them`;
      return this.addIssue(`${problem} inside ${excerpt(holder)}; give them alone, unwrapped`);
    }
    const fields = [...shape.fields.keys()].join(", ");
    if (requiresSome) this.#require(shape, raw, {});
    else this.addIssue(`${NO_FIELDS} ${fields}, but has ${excerpt(Object.keys(raw)[0])}`, true);
    return null;
  }

  #unwrap(shape: Shape, { key, inner }: Wrapped): Json {
    this.addRepair(repairs.unwrapped(key));
    return this.#value(shape, inner);
  }

  #onlyItem(shape: Shape, [item = null]: readonly Raw[]): Json {
    this.addRepair(repairs.LIST_OF_ONE);
    return this.#value(shape, item);
  }

  /** The JSON that a string holds, or else the value itself. */
  #unquoted(raw: Raw): Raw {
    const text = rawText(raw);
    const inner = text === undefined ? undefined : this.#readEmbedded(text);
    if (inner !== undefined) this.addRepair(repairs.JSON_IN_STRING);
    return inner ?? raw;
  }

  #child(shape: Shape, raw: Raw, key: string | number): Json {
    if (needsNoCoercion(shape, raw)) return raw as Json;
    this.steps.push(key);
    const value = this.#value(shape, raw);
    this.steps.pop();
    return value;
  }
}
