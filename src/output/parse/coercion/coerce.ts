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
import { type Keeping, staysAsWritten } from "../as-written.js";
import { isLikelyEcho } from "../doubtful-echo.js";
import { isEcho, isEchoedKey, mayBeEcho } from "../echo.js";
import { Escaped } from "../escapes.js";
import { Bare, isRawObject, plain, type Raw, type RawObject, Repeated, rawText } from "../raw.js";
import {
  holdsFields,
  isKnownKey,
  knownKeyCount,
  nameFor,
  type ReadEmbedded,
} from "../recognize.js";
import * as repairs from "../repairs.js";
import { coerceScalar, isAbsent, isBlank, isExactly, isNullFor, untyped } from "./coerce-scalar.js";
import { type Coerced, isSound } from "./coerced.js";
import { mismatch } from "./expectation.js";
import { couldBeLoneItem } from "./listed-items.js";
import { isNearName } from "./near-names.js";
import { Trail } from "./trail.js";
import { agreed, chooseMember } from "./unions.js";
import { type Wrapped, wrappedIn } from "./wrappers.js";

export { DROPPED_KEY } from "../repairs.js";

/** Whether a repair left something out. Its path is that of the key. */
export const isLoss = ({ message }: Repair): boolean => message === repairs.DROPPED_KEY;

interface Options {
  /** Set where the model was shown no form, so that no value is an echo. */
  readonly isFormless?: boolean;
  /** The request's input and info. */
  readonly sources?: () => readonly string[];
  readonly keeps?: Keeping;
}

export function coerce(
  shape: Shape,
  raw: Raw,
  readEmbedded: ReadEmbedded,
  options: Options = {},
): Coerced {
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
export const isAboutTypes = ({ message }: Finding): boolean =>
  ![ECHOED, NEEDS_VALUE, REPEATED, NO_FIELDS].some((start) => message.startsWith(start));

class Coercion extends Trail {
  readonly #readEmbedded: ReadEmbedded;
  readonly #options: Options;
  /** Without this, a recursive union would be tried an exponential number of times. */
  #trials: Map<Shape, Map<object, Coerced>> | undefined;
  /** The value that is being tried as a list's only item, and must not be wrapped again. */
  #lone: Raw | undefined;
  /** Whether the value is inside a Standard Schema, and may stay as it was written. */
  #mayKeep = false;

  constructor(readEmbedded: ReadEmbedded, options: Options) {
    super();
    this.#readEmbedded = readEmbedded;
    this.#options = options;
  }

  trial(shape: Shape, raw: Raw): Coerced {
    const isNode = typeof raw === "object" && raw !== null && raw !== this.#lone;
    const known = isNode ? this.#trials?.get(shape)?.get(raw) : undefined;
    if (known) return known;
    const trial = this.apart(() => this.#value(shape, raw));
    if (!isNode) return trial;
    this.#trials ??= new Map();
    this.#trials.set(
      shape,
      (this.#trials.get(shape) ?? new Map<object, Coerced>()).set(raw, trial),
    );
    return trial;
  }

  #value(declared: Shape, written: Raw): Json {
    const raw = written instanceof Escaped ? written.text : written;
    if (raw instanceof Repeated) return this.#repeated(declared, raw);
    if (declared.ensure === "not_null" && isBlank(declared, raw))
      return this.find(NEEDS_VALUE, true);
    if (!this.#options.isFormless && this.#isEcho(declared, raw)) return this.find(ECHOED);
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
    const reading = this.apart(() => this.#typed(shape, raw));
    this.#mayKeep = outer;
    return staysAsWritten(shape, raw, reading, this.#options.keeps)
      ? this.#untyped(raw)
      : this.adopt(reading);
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
        return isEmpty && declared.ensure === "not_null" ? this.find(NEEDS_VALUE, true) : items;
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
    if (this.steps.some((step) => typeof step === "number")) return this.find(REPEATED);
    const reading = agreed(values.map((value) => this.trial(shape, value)));
    if (!reading) return this.find(`${REPEATED}, with different values`);
    this.repair(repairs.REPEATED_KEY);
    return this.adopt(reading);
  }

  #untyped(raw: Raw): Json {
    if (typeof raw !== "object" || raw === null) return raw;
    if (raw instanceof Repeated) return this.#repeated(ANY, raw);
    if (raw instanceof Bare) {
      const value = untyped(raw);
      if (value !== raw.value && raw.syntax === "json") this.repair(repairs.KEPT_AS_TEXT);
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
    const wrapped = wrappedIn(raw);
    if (wrapped && ["value", this.steps.at(-1)].includes(wrapped.key))
      return this.#unwrap(shape, wrapped);
    const read = coerceScalar(shape, raw);
    if (!read) return this.find(mismatch(shape, raw));
    if (read.isChanged) this.repair(repairs.converted(plain(raw), read.value));
    return read.value;
  }

  #union(shape: Resolved, raw: Raw): Json {
    if (allowsNull(shape) && isNullFor(shape, raw, true)) return this.#none(raw);
    const options = alternatives(shape).filter((option) => option.kind !== "null");
    if (options.length === 1 && options[0]) return this.#value(options[0], raw);
    const trials = options.map((option) => ({ ...this.trial(option, raw), option }));
    return this.adopt(chooseMember(shape, raw, trials, this.path()));
  }

  /** `None` and `"null"` stand for null only by a repair. */
  #none(raw: Raw): null {
    const isPlainNull = raw === null || (raw instanceof Bare && ["null", "~"].includes(raw.text));
    if (!isPlainNull) this.repair(repairs.converted(rawText(raw), null));
    return null;
  }

  #list(shape: ListShape, raw: Raw): Json {
    const itemShape = (index: number): Shape => shape.prefix?.[index] ?? shape.item;
    if (Array.isArray(raw))
      return raw.map((item, index) => this.#child(itemShape(index), item, index));
    const wrapped = wrappedIn(raw);
    const holdsList =
      wrapped && [wrapped.inner, wrappedIn(wrapped.inner)?.inner].some(Array.isArray);
    if (holdsList && !isKnownKey(shape.item, wrapped.key)) return this.#unwrap(shape, wrapped);
    if (raw === this.#lone || !couldBeLoneItem(raw)) return this.find(mismatch(shape, raw));
    const outer = this.#lone;
    this.#lone = raw;
    const item = this.apart(() => this.#child(itemShape(0), raw, 0));
    this.#lone = outer;
    // The model wrote no list, so a complaint about its first item would mislead it.
    if (item.findings.length > 0) return this.find(mismatch(shape, raw), item.findings[0]?.missing);
    this.repair(repairs.LONE_ITEM);
    return [this.adopt(item)];
  }

  #keyed(shape: ObjectShape | Extract<Shape, { kind: "map" }>, raw: Raw): Json {
    if (Array.isArray(raw) && raw.length === 1) return this.#onlyItem(shape, raw);
    if (!isRawObject(raw)) return this.find(mismatch(shape, raw));
    const takesAnyKey = shape.kind === "map" || shape.rest;
    const echoed =
      takesAnyKey && !this.#options.isFormless ? Object.keys(raw).find(isEchoedKey) : undefined;
    if (echoed !== undefined) return this.at(echoed, () => this.find(ECHOED));
    const read = (): Json =>
      shape.kind === "map" ? this.#map(shape.value, raw) : this.#object(shape, raw);
    const wrapped = wrappedIn(raw);
    if (!wrapped) return read();
    // A wrapper's own key may happen to be a field's name, as `name` is in a tool call.
    const direct = this.apart(read);
    if (isSound(direct) || !this.#mayWrap(shape, raw, wrapped)) return this.adopt(direct);
    const inside = this.apart(() => this.#unwrap(shape, wrapped));
    const isSure =
      shape.kind === "object" && (knownKeyCount(shape, raw) === 0 || Object.keys(raw).length > 1);
    return this.adopt(isSure || isSound(inside) ? inside : direct);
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
      const name = nameFor(shape, raw, key);
      if (name !== undefined) this.#member(shape, name, key, raw[key] as Raw, result);
      else this.drop(key, raw, result, previous);
      previous = name ?? previous;
    }
    this.#require(shape, raw, result);
    return result;
  }

  #member(shape: ObjectShape, name: string, key: string, raw: Raw, result: JsonObject): void {
    const field = shape.fields.get(name);
    if (Object.hasOwn(result, name)) this.at(name, () => this.find(REPEATED));
    else if (name !== key) this.at(name, () => this.repair(repairs.respelt(key)));
    if (field && isAbsent(field, raw)) this.at(name, () => this.#none(raw));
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
      this.at(name, () => this.find(message, true));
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
      return this.find(`${problem} inside ${excerpt(holder)}; give them alone, unwrapped`);
    }
    const fields = [...shape.fields.keys()].join(", ");
    if (requiresSome) this.#require(shape, raw, {});
    else this.find(`${NO_FIELDS} ${fields}, but has ${excerpt(Object.keys(raw)[0])}`, true);
    return null;
  }

  #unwrap(shape: Shape, { key, inner }: Wrapped): Json {
    this.repair(repairs.unwrapped(key));
    return this.#value(shape, inner);
  }

  #onlyItem(shape: Shape, [item = null]: readonly Raw[]): Json {
    this.repair(repairs.LIST_OF_ONE);
    return this.#value(shape, item);
  }

  /** The JSON that a string holds, or else the value itself. */
  #unquoted(raw: Raw): Raw {
    const text = rawText(raw);
    const inner = text === undefined ? undefined : this.#readEmbedded(text);
    if (inner !== undefined) this.repair(repairs.JSON_IN_STRING);
    return inner ?? raw;
  }

  #child(shape: Shape, raw: Raw, key: string | number): Json {
    if (isExactly(shape, raw)) return raw as Json;
    this.steps.push(key);
    const value = this.#value(shape, raw);
    this.steps.pop();
    return value;
  }
}
