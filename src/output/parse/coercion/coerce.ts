// Converts a reply's raw value to the shape's types, such as `"3"` to 3, wherever that is
// unambiguous and loses nothing. Everything else becomes an issue.
import { type Json, type JsonObject, setOwn } from "../../../core/json.js";
import type { Repair } from "../../../core/model.js";
import * as messages from "../../instructions/value-issues.js";
import {
  ANY,
  allowsNull,
  alternatives,
  type DereferencedShape,
  dereference,
  findFieldName,
  isTextual,
  type ListShape,
  type ObjectShape,
  type Shape,
  type ValidationIssue,
} from "../../shape/shape.js";
import { isStandardShape } from "../../shape/validate.js";
import { isLikelyEcho } from "../echo/ambiguous-value.js";
import { isEcho, isEchoedKey, mayBeEcho } from "../echo/echoed-value.js";
import { isNearName } from "../near-names.js";
import {
  Bare,
  isRawObject,
  type Raw,
  type RawObject,
  Repeated,
  rawText,
  toPlainJson,
} from "../raw.js";
import { Escaped } from "../reading/escapes.js";
import { couldBeLoneItem } from "../reading/listed-items.js";
import {
  containsFields,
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
import { CoercionLog } from "./log.js";
import { type CoercionResult, isLossless } from "./result.js";
import { chooseMember, commonResult } from "./unions.js";
import { findWrapped, type Wrapped } from "./wrappers.js";

/** Whether a repair dropped an unknown key. The repair's path is that of the key. */
export const isDroppedKey = ({ message }: Repair): boolean => message === repairs.DROPPED_KEY;

/**
 * Which values a Standard Schema sees as the model wrote them, so that `z.preprocess` can read
 * them: all values, or only those that cannot be coerced.
 */
export type KeepMode = "all" | "unreadable";

interface CoerceOptions {
  /** Set where the model was shown no form, so that no value is an echo. */
  readonly isFormless?: boolean;
  /** The request's input and info. */
  readonly sources?: () => readonly string[];
  readonly keeps?: KeepMode;
}

/** Coerces `raw` to `shape`, and lists the repairs, issues and dropped keys. It never throws. */
export function coerce(
  shape: Shape,
  raw: Raw,
  readEmbedded: ReadEmbedded,
  options: CoerceOptions = {},
): CoercionResult {
  return new Coercion(readEmbedded, options).tryCoerce(shape, raw);
}

/**
 * Whether an issue is only about types, so that a user's schema may overrule it. A schema cannot
 * detect an echo or a repeated key, and one that requires no field would accept any object as `{}`.
 */
export const isTypeIssue = ({ message }: ValidationIssue): boolean =>
  ![messages.ECHOED, messages.NEEDS_VALUE, messages.REPEATED, messages.NO_FIELDS].some((start) =>
    message.startsWith(start),
  );

/** Whether a schema gets `raw` uncoerced. `coerced` is what coercion makes of it. */
function shouldKeepAsWritten(
  shape: Shape,
  raw: Raw,
  coerced: CoercionResult,
  mode: KeepMode | undefined,
): boolean {
  if (coerced.issues.length > 0) return true;
  const isScalar = rawText(raw) !== undefined || typeof raw !== "object";
  if (mode !== "all" || !isScalar || coerced.repairs.length === 0) return false;
  // The text `4.20` would lose a digit as a number, and `z.coerce.boolean()` makes true of "false".
  return !(raw instanceof Bare && isTextual(shape)) && coerced.value !== false;
}

/** One walk over a raw value and its shape. Each `#…` method returns the coerced value. */
class Coercion extends CoercionLog {
  readonly #readEmbedded: ReadEmbedded;
  readonly #options: CoerceOptions;
  /** Results by shape and value. Without it, a recursive union would take exponential time. */
  #cache: Map<Shape, Map<object, CoercionResult>> | undefined;
  /** The value that is being tried as a list's only item, and must not be wrapped again. */
  #loneItem: Raw | undefined;
  /** Whether the value is inside a Standard Schema, and may stay as it was written. */
  #mayKeep = false;

  constructor(readEmbedded: ReadEmbedded, options: CoerceOptions) {
    super();
    this.#readEmbedded = readEmbedded;
    this.#options = options;
  }

  /** Coerces a value without committing its repairs and issues. */
  tryCoerce(shape: Shape, raw: Raw): CoercionResult {
    const isCacheable = typeof raw === "object" && raw !== null && raw !== this.#loneItem;
    if (!isCacheable) return this.attempt(() => this.#value(shape, raw));
    this.#cache ??= new Map();
    const cache = this.#cache.get(shape) ?? new Map<object, CoercionResult>();
    this.#cache.set(shape, cache);
    const result = cache.get(raw) ?? this.attempt(() => this.#value(shape, raw));
    cache.set(raw, result);
    return result;
  }

  #value(declared: Shape, written: Raw): Json {
    const raw = written instanceof Escaped ? written.text : written;
    if (raw instanceof Repeated) return this.#repeated(declared, raw);
    if (declared.ensure === "not_null" && isBlankValue(declared, raw))
      return this.addIssue(messages.NEEDS_VALUE, true);
    if (!this.#options.isFormless && this.#isEcho(declared, raw))
      return this.addIssue(messages.ECHOED);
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

  /**
   * Coerces a value inside a Standard Schema, or keeps it as written. Keys are still matched to
   * fields, since the schema would silently strip a misspelt one.
   */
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
    const shape = dereference(declared);
    switch (shape.kind) {
      case "any":
        return this.#untyped(raw);
      case "union":
        return this.#union(shape, raw);
      case "list": {
        const items = this.#list(shape, this.#parseEmbedded(raw));
        const isEmpty = Array.isArray(items) && items.length === 0;
        return isEmpty && declared.ensure === "not_null"
          ? this.addIssue(messages.NEEDS_VALUE, true)
          : items;
      }
      case "object":
      case "map":
        return this.#objectOrMap(shape, this.#parseEmbedded(raw));
      default:
        return this.#scalar(shape, raw);
    }
  }

  /** A key that is written twice is accepted only if both values are the same. */
  #repeated(shape: Shape, { values }: Repeated): Json {
    // In a list, the repeat may be a further item that lost its dash or its brace.
    if (this.steps.some((step) => typeof step === "number"))
      return this.addIssue(messages.REPEATED);
    const reading = commonResult(values.map((value) => this.tryCoerce(shape, value)));
    if (!reading) return this.addIssue(messages.REPEATED_DIFFERENTLY);
    this.addRepair(repairs.REPEATED_KEY);
    return this.commit(reading);
  }

  /** A value for a field without a type, or one that is kept as written. */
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

  #scalar(shape: DereferencedShape, raw: Raw): Json {
    if (Array.isArray(raw) && raw.length === 1) return this.#onlyItem(shape, raw);
    // Any other key may say what the value means, as in `{"not": true}`.
    const wrapped = findWrapped(raw);
    if (wrapped && ["value", this.steps.at(-1)].includes(wrapped.key))
      return this.#unwrap(shape, wrapped);
    const read = coerceScalar(shape, raw);
    if (!read) return this.addIssue(messages.wrongType(shape, raw));
    if (read.isChanged) this.addRepair(repairs.converted(toPlainJson(raw), read.value));
    return read.value;
  }

  #union(shape: DereferencedShape, raw: Raw): Json {
    if (allowsNull(shape) && isNullFor(shape, raw, true)) return this.#null(raw);
    const options = alternatives(shape).filter((option) => option.kind !== "null");
    if (options.length === 1 && options[0]) return this.#value(options[0], raw);
    const members = options.map((option) => ({ ...this.tryCoerce(option, raw), option }));
    return this.commit(chooseMember(shape, raw, members, this.path()));
  }

  /** Reading `None` or `"null"` as null is recorded as a repair. */
  #null(raw: Raw): null {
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
    if (raw === this.#loneItem || !couldBeLoneItem(raw))
      return this.addIssue(messages.wrongType(shape, raw));
    const outer = this.#loneItem;
    this.#loneItem = raw;
    const item = this.attempt(() => this.#child(itemShape(0), raw, 0));
    this.#loneItem = outer;
    // The model wrote no list, so an issue about its first item would mislead it.
    if (item.issues.length > 0)
      return this.addIssue(messages.wrongType(shape, raw), item.issues[0]?.missing);
    this.addRepair(repairs.LONE_ITEM);
    return [this.commit(item)];
  }

  #objectOrMap(shape: ObjectShape | Extract<Shape, { kind: "map" }>, raw: Raw): Json {
    if (Array.isArray(raw) && raw.length === 1) return this.#onlyItem(shape, raw);
    if (!isRawObject(raw)) return this.addIssue(messages.wrongType(shape, raw));
    const takesAnyKey = shape.kind === "map" || shape.rest;
    const mayEcho = takesAnyKey && !this.#options.isFormless;
    const echoed = mayEcho ? Object.keys(raw).find(isEchoedKey) : undefined;
    if (echoed !== undefined) return this.at(echoed, () => this.addIssue(messages.ECHOED));
    const read = (): Json =>
      shape.kind === "map" ? this.#map(shape.value, raw) : this.#object(shape, raw);
    const wrapped = findWrapped(raw);
    if (!wrapped) return read();
    // A wrapper's own key may happen to be a field's name, as `name` is in a tool call.
    const direct = this.attempt(read);
    if (isLossless(direct) || !this.#mayWrap(shape, raw, wrapped)) return this.commit(direct);
    const inside = this.attempt(() => this.#unwrap(shape, wrapped));
    const isSurelyWrapped =
      shape.kind === "object" && (knownKeyCount(shape, raw) === 0 || Object.keys(raw).length > 1);
    return this.commit(isSurelyWrapped || isLossless(inside) ? inside : direct);
  }

  /**
   * Whether an object may be a wrapper. Below the top level, a field's own name or a map's key is
   * never taken for one.
   */
  #mayWrap(shape: DereferencedShape, raw: RawObject, { inner }: Wrapped): boolean {
    const isTop = this.steps.length === 0;
    if (shape.kind === "map") return isTop && isRawObject(inner);
    return (
      (isTop || knownKeyCount(shape, raw) === 0) && containsFields(shape, inner, this.#readEmbedded)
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
    const hasOnlyUnknownKeys =
      keys.length > 0 && keys.every((key) => findFieldName(shape, key) === undefined);
    if (hasOnlyUnknownKeys && shape.fields.size > 0 && !shape.rest)
      return this.#refuseUnknownKeys(shape, raw);
    const result: JsonObject = {};
    let previous: string | undefined;
    for (const key of keys) {
      const name = resultKeyFor(shape, raw, key);
      if (name !== undefined) this.#member(shape, name, key, raw[key] as Raw, result);
      else this.dropKey(key, raw, result, previous);
      previous = name ?? previous;
    }
    this.#checkRequired(shape, raw, result);
    return result;
  }

  #member(shape: ObjectShape, name: string, key: string, raw: Raw, result: JsonObject): void {
    const field = shape.fields.get(name);
    if (Object.hasOwn(result, name)) this.at(name, () => this.addIssue(messages.REPEATED));
    else if (name !== key) this.at(name, () => this.addRepair(repairs.respelt(key)));
    if (field && isNullForOptional(field, raw)) this.at(name, () => this.#null(raw));
    else setOwn(result, name, this.#child(field ?? shape.rest ?? ANY, raw, name));
  }

  #checkRequired(shape: ObjectShape, raw: RawObject, result: JsonObject): void {
    for (const [name, field] of shape.fields) {
      if (!field.ensure || Object.hasOwn(result, name)) continue;
      const near = Object.keys(raw).find(
        (key) => findFieldName(shape, key) === undefined && isNearName(key, name),
      );
      const message =
        near === undefined ? messages.FIELD_MISSING : messages.missingBesideNearKey(near);
      this.at(name, () => this.addIssue(message, true));
    }
  }

  /** Reports an object that has keys, but none of the shape's. */
  #refuseUnknownKeys(shape: ObjectShape, raw: RawObject): null {
    const wrapperKey = Object.keys(raw).find((key) =>
      containsFields(shape, { [key]: raw[key] as Raw }, this.#readEmbedded),
    );
    const requiresSome = [...shape.fields.values()].some(({ ensure }) => ensure);
    if (wrapperKey !== undefined)
      return this.addIssue(messages.fieldsAreWrapped(wrapperKey, requiresSome));
    if (requiresSome) this.#checkRequired(shape, raw, {});
    else
      this.addIssue(messages.onlyUnknownKeys([...shape.fields.keys()], Object.keys(raw)[0]), true);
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
  #parseEmbedded(raw: Raw): Raw {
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
