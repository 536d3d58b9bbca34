import { childPath, excerpt, type Json, type JsonObject, sameJson, setOwn } from "../core/json.js";
import type { Repair } from "../core/model.js";
import {
  allowsNull,
  alternatives,
  type Finding,
  fieldFor,
  isContainer,
  type ListShape,
  type ObjectShape,
  type Resolved,
  resolved,
  type Shape,
} from "../shape/shape.js";
import { coerceScalar, expectation, isBlank, isExactly, isNullFor } from "./coerce-scalar.js";
import { Bare, isRawObject, plain, type Raw, type RawObject, Repeated, rawText } from "./raw.js";
import { isWrapperKey, knownKeyCount, objectsOf, type ReadEmbedded } from "./recognize.js";

export interface Coerced {
  readonly value: Json;
  readonly repairs: Repair[];
  readonly findings: Finding[];
}

interface Trial extends Coerced {
  /** How many keys were dropped. */
  readonly losses: number;
}

export const DROPPED_KEY = "dropped an unknown key";

/** Keys under which a tool call or an echoed schema holds the real object. */
const ENVELOPE_KEYS = ["arguments", "parameters", "args", "input", "properties"];
/** Text without quotes that is marked up, or is a sentence, and so may be a remark in place of the items. */
const NOT_AN_ITEM = /^[-*•#(<"'`]\D|^no\b|[.!。]$/i;
const NOT_ONE_ITEM = /[,;，、；\n]|^\s*(?:[[{]|(?:none|n\/?a|null|nil|-)?\s*$)/i;

/** Gives a reply's value the shape's types, wherever there is one reading and nothing is lost. */
export function coerce(shape: Shape, raw: Raw, readEmbedded: ReadEmbedded): Coerced {
  return new Coercion(readEmbedded).root(shape, raw);
}

class Coercion {
  readonly #readEmbedded: ReadEmbedded;
  readonly #path: (string | number)[] = [];
  /** Without this, a recursive union would be tried an exponential number of times. */
  readonly #trials = new Map<Shape, Map<object, Trial>>();
  #repairs: Repair[] = [];
  #findings: Finding[] = [];
  #losses = 0;
  /** The value that is being tried as a list's only item, and must not be wrapped again. */
  #lone: Raw | undefined;

  constructor(readEmbedded: ReadEmbedded) {
    this.#readEmbedded = readEmbedded;
  }

  root(shape: Shape, raw: Raw): Coerced {
    const direct = this.#trial(shape, raw);
    if (!isRawObject(raw) || (direct.findings.length === 0 && direct.losses === 0)) return direct;
    // A wrapper's own key may happen to be a field's name, as `name` is in a tool call.
    const keys = Object.keys(raw);
    const target = resolved(shape);
    const ownCount = knownKeyCount(shape, raw);
    for (const key of ownCount > 0 || keys.length === 1 ? keys : []) {
      const inner = this.#unquoted(raw[key] as Raw);
      const isUnknown = target.kind === "object" && fieldFor(target, key) === undefined;
      if (!isRawObject(inner) || !(keys.length === 1 || isUnknown) || !isWrapperKey(key)) continue;
      const innerCount = knownKeyCount(shape, inner);
      const wrapped =
        innerCount >= ownCount && (innerCount > 0 || target.kind === "map") ? this.#trial(shape, inner) : undefined;
      if (!wrapped || wrapped.findings.length > 0 || (direct.findings.length === 0 && ownCount === 0)) continue;
      if (
        keys.length === 1 ||
        (ENVELOPE_KEYS.includes(key) &&
          keys.every((other) => other === key || /^(?:name|type|id|required|title)$/.test(other)))
      ) {
        return {
          ...wrapped,
          repairs: [{ path: "", message: `took the value inside ${excerpt(key)}` }, ...wrapped.repairs],
        };
      }
      if (innerCount > ownCount && direct.findings.length === 0) {
        return {
          ...direct,
          findings: [
            {
              path: "",
              message: `has the fields both at the top and inside ${excerpt(key)}; give them once, at the top`,
            },
          ],
        };
      }
    }
    return direct;
  }

  #value(declared: Shape, raw: Raw): Json {
    const shape = resolved(declared);
    if (shape.kind !== "any" && raw instanceof Repeated)
      return this.#agreed(
        raw.values.map((value) => this.#trial(declared, value)),
        "is given more than once, with different values",
      );
    if (declared.ensure === "not_null" && isBlank(declared, raw))
      return this.#find("is empty, and needs a value", true);
    switch (shape.kind) {
      case "any":
        return plain(raw);
      case "union":
        return this.#union(shape, raw);
      case "list": {
        const items = this.#list(shape, this.#unquoted(raw, true));
        return declared.ensure === "not_null" && Array.isArray(items) && items.length === 0
          ? this.#find("is empty, and needs a value", true)
          : items;
      }
      case "object":
      case "map":
        return this.#record(shape, this.#unquoted(raw, true));
      default:
        return this.#scalar(shape, raw);
    }
  }

  #scalar(shape: Resolved, raw: Raw): Json {
    const members = Array.isArray(raw) ? raw : isRawObject(raw) ? Object.values(raw) : undefined;
    if (members) {
      const isWrapper =
        members.length === 1 &&
        (Array.isArray(raw) || ["value", this.#path.at(-1)].includes(Object.keys(raw as RawObject)[0]));
      return isWrapper ? this.#unwrap(shape, members[0] as Raw) : this.#mismatch(shape, raw);
    }
    const read = coerceScalar(shape, raw);
    if (!read) return this.#mismatch(shape, raw);
    if (read.isChanged) this.#repair(`read ${excerpt(plain(raw))} as ${excerpt(read.value)}`);
    return read.value;
  }

  #union(shape: Resolved, raw: Raw): Json {
    const options = alternatives(shape);
    if (allowsNull(shape) && isNullFor(shape, raw, true)) return null;
    const others = options.filter((option) => option.kind !== "null");
    if (others.length === 1 && others[0]) return this.#value(others[0], raw);
    const trials = others.map((option) => this.#trial(option, raw));
    const fitting = trials.filter((trial) => trial.findings.length === 0);
    if (fitting.length === 0) {
      const near = trials.filter(
        (trial, index) => isContainer(others[index] as Resolved) && trial.findings[0]?.path !== this.#where(),
      );
      // A wrong value, such as another variant's tag, says more against an option than an absent one.
      const distance = ({ findings, losses }: Trial): number =>
        findings.reduce((sum, { missing }) => sum + (missing ? 1 : 100), losses);
      const [closest] = near.sort((a, b) => distance(a) - distance(b));
      return closest ? this.#adopt(closest) : this.#mismatch(shape, raw);
    }
    const natural =
      typeof raw === "object" && rawText(raw) === undefined
        ? undefined
        : fitting.find((trial) => trial.value === plain(raw));
    const cost = (trial: Trial): number => trial.losses * 2 ** 20 + trial.repairs.length;
    const least = Math.min(...fitting.map(cost));
    return natural
      ? this.#adopt(natural)
      : this.#agreed(
          fitting.filter((trial) => cost(trial) === least),
          "fits more than one of its types",
        );
  }

  #list(shape: ListShape, raw: Raw): Json {
    if (Array.isArray(raw))
      return raw.map((item, index) => this.#child(shape.prefix?.[index] ?? shape.item, item, index));
    if (isRawObject(raw) && knownKeyCount(shape.item, raw) === 0) {
      const members = Object.values(raw);
      const lists = members.filter(
        (member) =>
          Array.isArray(member) ||
          (members.length === 1 && isRawObject(member) && Object.values(member).some(Array.isArray)),
      );
      const holdsMaps = alternatives(shape.item).some(({ kind }) => kind === "map" || kind === "any");
      if (lists.length === 1 && (members.length === 1 || !holdsMaps))
        return this.#unwrap(shape, lists[0] as Raw, members.length - 1);
      if (members.length === 0) return this.#mismatch(shape, raw);
    }
    const text = rawText(raw);
    const isNoItem = text !== undefined && (NOT_ONE_ITEM.test(text) || (raw instanceof Bare && NOT_AN_ITEM.test(text)));
    if (raw === this.#lone || plain(raw) === null || isNoItem) return this.#mismatch(shape, raw);
    this.#repair("made a list of one from a lone item");
    const outer = this.#lone;
    this.#lone = raw;
    const item = this.#child(shape.prefix?.[0] ?? shape.item, raw, 0);
    this.#lone = outer;
    return [item];
  }

  #record(shape: ObjectShape | Extract<Shape, { kind: "map" }>, raw: Raw): Json {
    if (Array.isArray(raw) && raw.length === 1) return this.#unwrap(shape, raw[0] as Raw);
    if (!isRawObject(raw)) return this.#mismatch(shape, raw);
    const keys = Object.keys(raw);
    const result: JsonObject = {};
    if (shape.kind === "map") {
      for (const key of keys) setOwn(result, key, this.#child(shape.value, raw[key] as Raw, key));
      return result;
    }
    const isForeign =
      keys.length > 0 && shape.fields.size > 0 && keys.every((key) => fieldFor(shape, key) === undefined);
    if (isForeign && !shape.rest) return this.#wrapped(shape, raw);
    for (const key of keys) this.#member(shape, raw, key, result);
    for (const [name, item] of shape.fields) {
      if (item.ensure && !Object.hasOwn(result, name)) this.#at(name, () => this.#find("is missing", true));
    }
    return result;
  }

  #member(shape: ObjectShape, raw: RawObject, key: string, result: JsonObject): void {
    const value = raw[key] as Raw;
    const near = shape.rest && !shape.fields.has(key) ? undefined : fieldFor(shape, key);
    const name = near !== undefined && (near === key || !Object.hasOwn(raw, near)) ? near : undefined;
    const item = name === undefined ? shape.rest : shape.fields.get(name);
    if (!item) {
      this.#losses++;
      this.#at(key, () => this.#repair(DROPPED_KEY));
      return;
    }
    if (name !== undefined && name !== key) {
      this.#at(name, () =>
        Object.hasOwn(result, name)
          ? this.#find("is given more than once")
          : this.#repair(`read the key ${excerpt(key)} as this field`),
      );
    }
    const isAbsent = name !== undefined && !item.ensure && isNullFor(item, value, true) && !allowsNull(item);
    if (!isAbsent) setOwn(result, name ?? key, this.#child(item, value, name ?? key));
  }

  #wrapped(shape: ObjectShape, raw: RawObject): Json {
    const trials = objectsOf(shape, raw, this.#readEmbedded).map((inner) => this.#trial(shape, inner));
    if (trials.some((trial) => trial.findings.length === 0)) {
      this.#losses += Object.keys(raw).length;
      this.#repair(`took the object inside ${excerpt(Object.keys(raw).join(", "))}`);
      return this.#agreed(trials, "holds more than one object with these fields");
    }
    const absent = [...shape.fields].filter(([, item]) => item.ensure).map(([name]) => name);
    if (trials[0])
      this.#findings.push(...trials[0].findings.slice(0, 1000).map((finding) => ({ ...finding, missing: true })));
    else if (absent.length === 0) this.#find(`has none of the fields ${[...shape.fields.keys()].join(", ")}`, true);
    else for (const name of absent) this.#at(name, () => this.#find("is missing", true));
    return null;
  }

  #unwrap(shape: Shape, inner: Raw, dropped = 0): Json {
    this.#losses += dropped;
    this.#repair(
      dropped > 0
        ? "took the value out of its wrapper, and dropped the wrapper's other keys"
        : "took the value out of its wrapper",
    );
    return this.#value(shape, inner);
  }

  /** The JSON that a string holds, or else the value itself. */
  #unquoted(raw: Raw, isNoted = false): Raw {
    const text = rawText(raw);
    const inner = text === undefined ? undefined : this.#readEmbedded(text);
    if (inner !== undefined && isNoted) this.#repair("read the JSON inside a string");
    return inner ?? raw;
  }

  #agreed(trials: readonly Trial[], disagreement: string): Json {
    const [first] = trials;
    const agree =
      first &&
      trials.every((trial) => trial.findings.length === first.findings.length && sameJson(trial.value, first.value));
    return agree ? this.#adopt(first) : this.#find(disagreement);
  }

  #trial(shape: Shape, raw: Raw): Trial {
    const isNode = typeof raw === "object" && raw !== null && raw !== this.#lone;
    const known = isNode ? this.#trials.get(shape)?.get(raw) : undefined;
    if (known) return known;
    const outer = [this.#repairs, this.#findings, this.#losses] as const;
    [this.#repairs, this.#findings, this.#losses] = [[], [], 0];
    const value = this.#value(shape, raw);
    const trial = { value, repairs: this.#repairs, findings: this.#findings, losses: this.#losses };
    [this.#repairs, this.#findings, this.#losses] = outer;
    if (isNode) this.#trials.set(shape, (this.#trials.get(shape) ?? new Map<object, Trial>()).set(raw, trial));
    return trial;
  }

  #adopt(trial: Trial): Json {
    for (const repair of trial.repairs) this.#repairs.push(repair);
    for (const finding of trial.findings) this.#findings.push(finding);
    this.#losses += trial.losses;
    return trial.value;
  }

  #child(shape: Shape, raw: Raw, key: string | number): Json {
    if (shape.ensure !== "not_null" && isExactly(shape, raw)) return raw as Json;
    this.#path.push(key);
    const value = this.#value(shape, raw);
    this.#path.pop();
    return value;
  }

  #at(key: string, note: () => unknown): void {
    this.#path.push(key);
    note();
    this.#path.pop();
  }

  #where(): string {
    return this.#path.reduce<string>(childPath, "");
  }

  #repair(message: string): void {
    this.#repairs.push({ path: this.#where(), message });
  }

  #find(message: string, missing = false): null {
    this.#findings.push({ path: this.#where(), message, missing });
    return null;
  }

  #mismatch(shape: Shape, raw: Raw): null {
    const found = Array.isArray(raw) ? "a list" : isRawObject(raw) ? "an object" : excerpt(rawText(raw) ?? raw);
    return this.#find(`must be ${expectation(shape)}, not ${found}`);
  }
}
