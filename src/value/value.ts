// The immutable tree that both builder calls and prompt files produce. Each node knows where it
// came from, and whether it is authored text, which has placeholders, or data, which never does.
import { type Json, type JsonObject, pathSteps, type Scalar, setOwn } from "../core/json.js";
import type { Origin } from "../core/source.js";
import type { TemplateSource } from "./markers.js";

/** Finished text. A `literal` is the author's own; `data` was put in place of a placeholder. */
export interface FixedPart {
  readonly kind: "literal" | "data";
  readonly text: string;
  readonly origin?: Origin;
}

/**
 * A `variable` is `${name}` or `$<name>`; a `reference` is `{name}`. `text` is how it was written.
 */
export interface Placeholder {
  readonly kind: "variable" | "reference";
  readonly name: string;
  readonly text: string;
  readonly origin?: Origin;
}

export type Part = FixedPart | Placeholder;

interface Node {
  /** Whether a placeholder, template or condition is somewhere inside. */
  readonly dynamic: boolean;
  readonly origin?: Origin;
  /** The text as it was written, if mappings were filled into it at load. */
  readonly unmapped?: Text;
}

/** A scalar that is never searched for placeholders. */
export interface Data extends Node {
  readonly kind: "data";
  readonly value: Scalar;
}

/** Authored text, split into literals and placeholders. */
export interface Text extends Node {
  readonly kind: "text";
  readonly parts: readonly Part[];
  /** Whether the text is one variable and nothing else. Filling it keeps the value's type. */
  readonly whole: boolean;
}

export interface List extends Node {
  readonly kind: "list";
  readonly items: readonly Value[];
}

export interface Entry {
  readonly key: Data | Text;
  readonly value: Value;
}

export interface Dict extends Node {
  readonly kind: "dict";
  readonly entries: ReadonlyMap<string, Entry>;
}

/** A template that is still to be rendered, with the mappings of the load that read it. */
export interface Template extends Node {
  readonly kind: "template";
  readonly source: TemplateSource;
  readonly mappings?: Dict;
}

/** An object from code that is held as it is, such as a function, a store or a checked message. */
export interface Held extends Node {
  readonly kind: "held";
  readonly held: unknown;
}

/** One test of a condition. Without `choices`, it asks whether the argument has a value. */
export interface ArgumentTest {
  readonly name: string;
  /** The values of which the argument must equal one. */
  readonly choices?: readonly Scalar[];
  /** The argument's value, if the mappings of a load gave it. */
  readonly mapped?: Value;
  readonly origin?: Origin;
}

/** A value that depends on the arguments. A missing branch removes the item, entry or slot. */
export interface Conditional extends Node {
  readonly kind: "conditional";
  /** All of them must pass. */
  readonly tests: readonly ArgumentTest[];
  readonly whenTrue: Value | undefined;
  readonly whenFalse: Value | undefined;
}

/** A text with conditions in it. Each piece is a text, a join, or a conditional of those. */
export interface Join extends Node {
  readonly kind: "join";
  readonly pieces: readonly Value[];
}

export type Value = Data | Text | List | Dict | Template | Held | Conditional | Join;

export const isPlaceholder = (part: Part): part is Placeholder =>
  part.kind === "variable" || part.kind === "reference";

export const data = (value: Scalar, origin?: Origin): Data => ({
  kind: "data",
  value,
  dynamic: false,
  origin,
});

export const held = (value: unknown, origin?: Origin): Held => ({
  kind: "held",
  held: value,
  dynamic: false,
  origin,
});

export function text(parts: readonly Part[], origin?: Origin, whole = false): Text {
  return { kind: "text", parts, whole, dynamic: parts.some(isPlaceholder), origin };
}

export function list(items: readonly Value[], origin?: Origin): List {
  return { kind: "list", items, dynamic: items.some((item) => item.dynamic), origin };
}

export function dict(entries: ReadonlyMap<string, Entry>, origin?: Origin): Dict {
  let dynamic = false;
  for (const { key, value } of entries.values()) dynamic ||= key.dynamic || value.dynamic;
  return { kind: "dict", entries, dynamic, origin };
}

/** A map of the given values; those that are `undefined` are left out. */
export function dictOf(
  pairs: Iterable<readonly [string, Value | undefined]>,
  origin?: Origin,
): Dict {
  const entries = new Map<string, Entry>();
  for (const [name, value] of pairs)
    if (value) entries.set(name, { key: data(name, value.origin), value });
  return dict(entries, origin);
}

export const EMPTY_DICT: Dict = dictOf([]);

/** A map's entry by key, or a list's item by index. */
export function child(value: Value | undefined, key: string): Value | undefined {
  if (value?.kind === "list") return /^\d+$/.test(key) ? value.items[Number(key)] : undefined;
  return value?.kind === "dict" ? value.entries.get(key)?.value : undefined;
}

/** The value at a path such as `a.b[0]`. A key with exactly that spelling wins over the path. */
export function lookup(value: Value | undefined, path: string): Value | undefined {
  const isPath = /[.[]/.test(path);
  return child(value, path) ?? (isPath ? pathSteps(path).reduce(child, value) : undefined);
}

/** A value as a list: a list's items, none for null, and otherwise the value alone. */
export function itemsOf(value: Value | undefined): readonly Value[] {
  if (value === undefined || isNull(value)) return [];
  return value.kind === "list" ? value.items : [value];
}

export function childCount(value: List | Dict): number {
  return value.kind === "list" ? value.items.length : value.entries.size;
}

/** A list's items, a map's values, a condition's branches or a join's pieces. */
export function childValues(value: Value): readonly Value[] {
  if (value.kind === "list") return value.items;
  if (value.kind === "join") return value.pieces;
  if (value.kind === "conditional")
    return [value.whenTrue, value.whenFalse].filter((branch) => branch !== undefined);
  return value.kind === "dict" ? Array.from(value.entries.values(), (entry) => entry.value) : [];
}

/** The held objects of one type in a value, which may be a single item or a list. */
export function heldItems<T>(
  value: Value | undefined,
  isWanted: (thing: unknown) => thing is T,
): T[] {
  const things: T[] = [];
  for (const item of itemsOf(value))
    if (item.kind === "held" && isWanted(item.held)) things.push(item.held);
  return things;
}

/** The instance of a class that a value holds. */
export function heldInstance<T>(
  value: Value | undefined,
  type: new (...parameters: never[]) => T,
): T | undefined {
  return value?.kind === "held" && value.held instanceof type ? value.held : undefined;
}

export const isNull = (value: Value): boolean => value.kind === "data" && value.value === null;

export const isScalar = (value: Value): value is Data | Text =>
  value.kind === "data" || value.kind === "text";

/** The string that a value holds, with any placeholders as written. */
export function stringOf(value: Value | undefined): string | undefined {
  if (value?.kind === "text") return scalarText(value);
  return value?.kind === "data" && typeof value.value === "string" ? value.value : undefined;
}

/** A scalar as text, with any placeholders as they were written. */
export function scalarText(value: Data | Text): string {
  if (value.kind === "data") return String(value.value);
  let result = "";
  for (const part of value.parts) result += part.text;
  return result;
}

/** A value as JSON. Templates, conditions and held objects become null. */
export function toJson(value: Value): Json {
  switch (value.kind) {
    case "data":
      return value.value;
    case "text":
      return scalarText(value);
    case "list":
      return value.items.map(toJson);
    case "dict": {
      const object: JsonObject = {};
      for (const [name, entry] of value.entries) setOwn(object, name, toJson(entry.value));
      return object;
    }
    default:
      return null;
  }
}

/** Calls `visit` for each unfilled text, template and condition, in keys and all branches too. */
export function eachDynamic(
  value: Value,
  visit: (node: Text | Template | Conditional) => void,
): void {
  if (!value.dynamic) return;
  if (value.kind === "text" || value.kind === "template") {
    visit(value);
  } else if (value.kind === "dict") {
    for (const entry of value.entries.values()) {
      eachDynamic(entry.key, visit);
      eachDynamic(entry.value, visit);
    }
  } else {
    if (value.kind === "conditional") visit(value);
    for (const member of childValues(value)) eachDynamic(member, visit);
  }
}
