// The shape: the type of a wanted value, and small queries on it. Every notation compiles to a
// shape, and instructions, coercion and schemas are made from one.
import type { Issue } from "../../core/errors.js";
import type { Json, JsonObject, Scalar } from "../../core/json.js";
import { memoizeByIdentity } from "../../core/memo.js";
import type { Origin } from "../../core/source.js";

/** `true` requires the key, and `"not_null"` also a value that is not null or blank. */
export type Ensure = boolean | "not_null";

/** A problem in a value. `missing` decides the error's code. */
export interface ValidationIssue extends Issue {
  readonly missing?: boolean;
}

/** The accepted value, which a schema may have transformed, or the problems in it. */
export type ValidationResult =
  | { readonly value: unknown; readonly issues?: undefined }
  | { readonly issues: readonly ValidationIssue[] };

/** A user's own schema, run on the value at `path` once it has the right types. */
export type Check = (value: Json, path: string) => ValidationResult | Promise<ValidationResult>;

/** Compiles a JSON Schema. It is passed in, so that `slotwise/runtime` can leave ajv out. */
export type SchemaCompiler = (schema: JsonObject) => Check;

/** What a shape of any kind may have. */
interface Annotations {
  readonly description?: string;
  readonly ensure?: Ensure;
  /** JSON Schema keywords such as `minimum`, which a `check` above enforces. */
  readonly constraints?: JsonObject;
  /** The other rules that a `check` above enforces, in words. */
  readonly conditions?: readonly string[];
  /** The text must occur in the request's input or info. */
  readonly isQuote?: boolean;
  /** A condition that is not decided yet may remove this field. */
  readonly mayBeRemoved?: boolean;
  readonly check?: Check;
  readonly origin?: Origin;
}

export interface ObjectShape extends Annotations {
  readonly kind: "object";
  readonly fields: ReadonlyMap<string, Shape>;
  /** The type of other keys, where they are kept. */
  readonly rest?: Shape;
}

export interface ListShape extends Annotations {
  readonly kind: "list";
  readonly item: Shape;
  /** The first items of a tuple. */
  readonly prefix?: readonly Shape[];
}

export interface UnionShape extends Annotations {
  readonly kind: "union";
  readonly options: readonly Shape[];
  /** A value may have the fields of several options at once, as `anyOf` allows. */
  readonly mayOverlap?: boolean;
}

export interface EnumShape extends Annotations {
  readonly kind: "enum";
  readonly values: readonly Scalar[];
}

/** A named type of a JSON Schema. `target` is set later, since it may refer to the definition. */
export interface Definition {
  readonly name: string;
  target: Shape;
}

export type Shape =
  | (Annotations & { readonly kind: "any" | "string" | "integer" | "number" | "boolean" | "null" })
  | (Annotations & { readonly kind: "map"; readonly value: Shape })
  | (Annotations & { readonly kind: "ref"; readonly definition: Definition })
  | EnumShape
  | ListShape
  | ObjectShape
  | UnionShape;

/** A shape that is not a reference. */
export type DereferencedShape = Exclude<Shape, { kind: "ref" }>;

export const ANY: Shape = { kind: "any" };

/** Follows references to the shape that they stand for. */
export function dereference(shape: Shape): DereferencedShape {
  return shape.kind === "ref" ? dereference(shape.definition.target) : shape;
}

/** The types that a value may have: the options of a union, or else the shape itself. */
export const alternatives: (shape: Shape) => readonly DereferencedShape[] = memoizeByIdentity(
  (shape: Shape) => {
    const target = dereference(shape);
    return target.kind === "union" ? [...new Set(target.options.flatMap(alternatives))] : [target];
  },
);

/** The values of those shapes that are choices, in order. */
export const choicesIn = (shapes: readonly Shape[]): Scalar[] =>
  shapes.flatMap((shape) => (shape.kind === "enum" ? shape.values : []));

export function allowsNull(shape: Shape): boolean {
  return alternatives(shape).some(
    (option) =>
      option.kind === "any" ||
      option.kind === "null" ||
      (option.kind === "enum" && option.values.includes(null)),
  );
}

/** Whether every value but null is a string. */
export function isTextual(shape: Shape): boolean {
  const options = alternatives(shape).filter((option) => option.kind !== "null");
  const holdsText = (option: DereferencedShape): boolean =>
    option.kind === "string" ||
    (option.kind === "enum" &&
      option.values.every((value) => value === null || typeof value === "string"));
  return options.length > 0 && options.every(holdsText);
}

export const isContainer = ({ kind }: DereferencedShape): boolean =>
  kind === "object" || kind === "list" || kind === "map";

/** What a shape refers to, unless that is a union, a list, an object or a map. */
export function findScalarTarget(shape: Shape): DereferencedShape | undefined {
  const target = dereference(shape);
  return target.kind === "union" || isContainer(target) ? undefined : target;
}

/** The shapes directly inside a shape. A reference's only child is its target. */
export function childShapes(shape: Shape): readonly Shape[] {
  switch (shape.kind) {
    case "object":
      return shape.rest ? [...shape.fields.values(), shape.rest] : [...shape.fields.values()];
    case "list":
      return [...(shape.prefix ?? []), shape.item];
    case "map":
      return [shape.value];
    case "union":
      return shape.options;
    case "ref":
      return [shape.definition.target];
    default:
      return [];
  }
}

/** Every node of a shape, once each, recursive ones included. */
export function nodesOf(root: Shape): Set<Shape> {
  const nodes = new Set([root]);
  for (const node of nodes) for (const next of childShapes(node)) nodes.add(next);
  return nodes;
}

/** A name without letter case and separators, so that `First name` equals `first_name`. */
export const looseName = (name: string): string => name.toLowerCase().replace(/[\s_\\-]/g, "");

/** A loose name that two fields share maps to `undefined`. */
const fieldsByLooseName = memoizeByIdentity((fields: ObjectShape["fields"]) => {
  const names = new Map<string, string | undefined>();
  for (const name of fields.keys())
    names.set(looseName(name), names.has(looseName(name)) ? undefined : name);
  return names;
});

/**
 * The field that a reply's key stands for: the one of that name, or else the only one that differs
 * from it in letter case or separators.
 */
export function findFieldName(shape: ObjectShape, key: string): string | undefined {
  return shape.fields.has(key) ? key : fieldsByLooseName(shape.fields).get(looseName(key));
}
