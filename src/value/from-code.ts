// Copies a caller's JavaScript value into a value tree, and refuses what JSON cannot hold.
import { fail } from "../core/errors.js";
import { childPath, isRecord } from "../core/json.js";
import { type Limits, limitError } from "../core/limits.js";
import type { Origin } from "../core/source.js";
import { conditional, readTests } from "./conditions.js";
import { Marked, TemplateSource, When } from "./markers.js";
import { compileText } from "./parse-placeholders.js";
import { data, dict, type Entry, list, type Value } from "./value.js";

export interface CopyOptions {
  /** What error messages call the value, such as `info`. */
  readonly name: string;
  /**
   * Only `authored` text has placeholders. `data` may hold parts marked with `authored()`; in
   * `sealed` data such marks are ignored.
   */
  readonly as: "data" | "authored" | "sealed";
  readonly limits: Limits;
  readonly origin?: Origin;
  /** Converts objects with a meaning of their own, such as a schema in a shape. */
  readonly convert?: (value: object, key: string | number | undefined) => Value | undefined;
}

/** Copies a value from code, so that later changes to the original have no effect. */
export function fromCode(input: unknown, options: CopyOptions): Value {
  if (typeof input === "string" && options.as !== "authored") return data(input, options.origin);
  return new Copier(options).copy(input, options.as);
}

/** Reads what `when()` returned. `convert` copies one branch. */
export function conditionalFromCode(
  { condition, whenTrue, whenFalse }: When,
  { limits, origin }: Pick<CopyOptions, "limits" | "origin">,
  convert: (branch: unknown) => Value,
): Value {
  const name = "The condition of when()";
  // The copy would leave such a test out, and so widen the condition.
  if (isRecord(condition) && Object.values<unknown>(condition).includes(undefined))
    fail("invalid-value", `${name} compares with undefined.`, "Write null for no value.");
  const tests = readTests(fromCode(condition, { name, as: "sealed", limits, origin }));
  const [ifTrue, ifFalse] = [whenTrue, whenFalse].map((branch) =>
    branch === undefined || branch === null ? undefined : convert(branch),
  );
  if (!ifTrue && !ifFalse)
    fail("invalid-value", "when() has no value to choose.", "Pass one after the condition.");
  return conditional(tests, ifTrue, ifFalse, origin);
}

type Mode = CopyOptions["as"];

/** What each node counts against the `expandedBytes` limit. */
const BYTES_PER_NODE = 8;

class Copier {
  readonly #options: CopyOptions;
  readonly #ancestors: object[] = [];
  readonly #keys: (string | number)[] = [];
  /**
   * The nodes copied so far. An object is copied once for each reference to it, so a small value
   * can expand to a huge one.
   */
  #nodes = 0;

  constructor(options: CopyOptions) {
    this.#options = options;
  }

  copy(value: unknown, mode: Mode): Value {
    const { origin, limits, name } = this.#options;
    if (++this.#nodes * BYTES_PER_NODE > limits.expandedBytes)
      throw limitError("expandedBytes", limits, name);
    if (typeof value === "string")
      return mode === "authored" ? compileText(value, origin) : data(value, origin);
    if (value === null || typeof value === "boolean") return data(value, origin);
    if (typeof value === "number")
      return Number.isFinite(value) ? data(value, origin) : this.#refuse(String(value));
    if (typeof value !== "object" && typeof value !== "function") {
      return this.#refuse(value === undefined ? "undefined" : `a ${typeof value}`);
    }
    if (value instanceof Marked) return this.copy(value.value, mode === "sealed" ? mode : value.as);
    if (value instanceof TemplateSource) {
      return mode === "sealed"
        ? this.#refuse("a template")
        : { kind: "template", source: value, dynamic: true, origin };
    }
    if (value instanceof When) return this.#conditional(value, mode);
    return this.#options.convert?.(value, this.#keys.at(-1)) ?? this.#object(value, mode);
  }

  /** The branches are data or authored text, like the value that the condition stands in for. */
  #conditional(value: When, mode: Mode): Value {
    const { limits, name } = this.#options;
    if (mode === "sealed") this.#refuse("a condition");
    if (this.#ancestors.length >= limits.nesting) throw limitError("nesting", limits, name);
    this.#ancestors.push(value);
    const result = conditionalFromCode(value, this.#options, (branch) => this.copy(branch, mode));
    this.#ancestors.pop();
    return result;
  }

  #object(value: object, mode: Mode): Value {
    const { limits, name } = this.#options;
    const type = Object.prototype.toString.call(value).slice(8, -1);
    if (value instanceof Date && Number.isNaN(value.getTime())) this.#refuse("an invalid Date");
    if (this.#ancestors.includes(value)) this.#refuse("a circular reference");
    const hasToJson =
      "toJSON" in value && typeof value.toJSON === "function" && !ArrayBuffer.isView(value);
    if (!hasToJson && type !== "Object" && type !== "Array") this.#refuse(`a ${type}`);
    if (this.#ancestors.length >= limits.nesting) throw limitError("nesting", limits, name);
    this.#ancestors.push(value);
    const result = hasToJson
      ? this.copy((value as { toJSON(): unknown }).toJSON(), mode)
      : this.#collection(value, mode);
    this.#ancestors.pop();
    return result;
  }

  #collection(value: object, mode: Mode): Value {
    const { origin } = this.#options;
    if (Array.isArray(value)) {
      const items = Array.from(value, (item, index) => this.#child(item, index, mode));
      return list(items, origin);
    }
    const entries = new Map<string, Entry>();
    for (const [key, item] of Object.entries(value)) {
      if (item === undefined) continue;
      const compiled = mode === "authored" ? compileText(key, origin) : undefined;
      entries.set(key, {
        key: compiled?.dynamic ? compiled : data(key, origin),
        value: this.#child(item, key, mode),
      });
    }
    return dict(entries, origin);
  }

  #child(item: unknown, key: string | number, mode: Mode): Value {
    this.#keys.push(key);
    const result = this.copy(item, mode);
    this.#keys.pop();
    return result;
  }

  #refuse(what: string): never {
    const path = this.#keys.reduce<string>(childPath, this.#options.name);
    return fail(
      "invalid-value",
      `${path} is ${what}, which JSON cannot hold.`,
      "Use text, a finite number, a boolean, null, a list or a plain object.",
    );
  }
}
