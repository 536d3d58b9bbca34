// JSON values, and the paths and excerpts by which messages name them.

/** A JSON value that is not a list or an object. */
export type Scalar = string | number | boolean | null;

/** Any value that JSON can hold. */
export type Json = Scalar | Json[] | JsonObject;

/** A JSON object. */
export type JsonObject = { [key: string]: Json };

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** Plain assignment of `__proto__` would change the prototype instead of adding a key. */
export function setOwn<T>(target: Record<string, T>, key: string, value: T): void {
  if (key !== "__proto__") target[key] = value;
  else
    Object.defineProperty(target, key, {
      value,
      enumerable: true,
      writable: true,
      configurable: true,
    });
}

export function getOwn<T>(source: Readonly<Record<string, T>>, key: string): T | undefined {
  return Object.hasOwn(source, key) ? source[key] : undefined;
}

/** Deep equality. lodash's `isEqual` would double the import time, and misreads `constructor` keys. */
export function isSameJson(a: unknown, b: unknown): boolean {
  if (a === b) return true;
  if (Array.isArray(a))
    return (
      Array.isArray(b) && a.length === b.length && a.every((item, i) => isSameJson(item, b[i]))
    );
  if (!isRecord(a) || !isRecord(b)) return false;
  const keys = Object.keys(a);
  return (
    keys.length === Object.keys(b).length &&
    keys.every((key) => Object.hasOwn(b, key) && isSameJson(a[key], b[key]))
  );
}

/** The value of valid JSON text, else `undefined`. */
export function tryParseJson(text: string): Json | undefined {
  // A failed parse is slow, so text whose first character cannot start JSON is not parsed.
  if (/^[^\s[{"\dtfn-]/.test(text)) return undefined;
  try {
    return JSON.parse(text) as Json;
  } catch {
    return undefined;
  }
}

export function deepFreeze<T>(value: T): T {
  if (typeof value === "object" && value !== null)
    for (const item of Object.values(value)) deepFreeze(item);
  return Object.freeze(value);
}

export function withoutUndefined<T extends object>(value: T): T {
  return Object.fromEntries(Object.entries(value).filter(([, item]) => item !== undefined)) as T;
}

/** Extends a path such as `items[0].name`. Keys that would read as path syntax go in brackets. */
export function childPath(parent: string, key: string | number): string {
  if (typeof key === "number") return `${parent}[${key}]`;
  if (key === "" || /[.[\]]/.test(key)) return `${parent}[${JSON.stringify(key)}]`;
  return parent === "" ? key : `${parent}.${key}`;
}

/** The steps of a path such as `items[0].name` or `items[*].id`. */
export function pathSteps(path: string): string[] {
  return path.split(/[.[\]]/).filter((step) => step !== "");
}

/** A value quoted for a message, cut to a readable length. */
export function excerpt(value: unknown): string {
  const text =
    JSON.stringify(typeof value === "string" ? value.slice(0, 81) : value) ?? String(value);
  return text.length > 80 ? `${text.slice(0, 77).replace(/[\uD800-\uDBFF]$/, "")}...` : text;
}
