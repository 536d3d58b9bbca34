// What every format says of a shape: which types get a name, each type in a few words, and the
// remarks beside it. A value's "remarks" are its rules and its description, on one line.
import type { Json } from "../../core/json.js";
import { memoizeByIdentity } from "../../core/memo.js";
import { mergeRemarks } from "../shape/intersect.js";
import { childShapes, type Definition, dereference, nodesOf, type Shape } from "../shape/shape.js";
import { describeConstraints } from "./constraints.js";
import { inlineListType, itemLabel, shownItems } from "./lists.js";

const LINE_BREAKS = /[\n\r\v\f\u0085\u2028\u2029]/;

const SHORT_TYPE_NAMES = {
  any: "any",
  string: "string",
  integer: "int",
  number: "number",
  boolean: "bool",
  null: "null",
};

/** A value as JSON on one line. `JSON.stringify` alone leaves three Unicode line breaks in it. */
export const toJsonLiteral = (value: Json): string =>
  JSON.stringify(value).replace(
    /[\u0085\u2028\u2029]/g,
    (mark) => `\\u${mark.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );

/** Joins remarks on one line, since a line break would let a description out of its comment. */
export function joinRemarks(remarks: readonly (string | false | undefined)[]): string {
  const lines = remarks.filter(Boolean).join("; ").split(LINE_BREAKS);
  return lines
    .map((line) => line.trim())
    .filter(Boolean)
    .join(" ");
}

/** The remarks on the root of a shape, as a sentence of their own. */
export const aboutWholeReply = (remarks: string): string => `About the whole reply: ${remarks}`;

/** The members of a list, map or union that the instructions show. */
export function shownMembers(shape: Shape): readonly Shape[] {
  if (shape.kind === "ref") return [];
  return shape.kind === "list" ? shownItems(shape) : childShapes(shape);
}

/** Describes the parts of one root shape. Get it from `shapeOutline`. */
export class ShapeOutline {
  /** The definitions that are shown once, under a name. Others are written where they are used. */
  readonly named: ReadonlySet<Definition>;

  constructor(root: Shape) {
    this.named = findNamedDefinitions(root);
  }

  /** The shape with an unnamed reference replaced by its target. */
  expand(shape: Shape): Shape {
    if (shape.kind !== "ref" || this.named.has(shape.definition)) return shape;
    const target = this.expand(shape.definition.target);
    return { ...target, ...mergeRemarks(target, shape), ensure: shape.ensure };
  }

  /** Whether the type fits on one line, because it has no fields to list at any depth. */
  isInline(shape: Shape): boolean {
    return this.inlineType(shape) !== undefined;
  }

  /** The type in a few words, such as `[int|null]`, or `undefined` if it has fields to list. */
  inlineType(declared: Shape): string | undefined {
    const shape = this.expand(declared);
    switch (shape.kind) {
      case "ref":
        return shape.definition.name;
      case "enum":
        return shape.values.map(toJsonLiteral).join("|");
      case "object":
        return shape.fields.size === 0 && !shape.rest ? "{}" : undefined;
      case "union":
        return this.#memberTypes(shape)?.join("|");
      case "map": {
        const types = this.#memberTypes(shape);
        return types && `{string: ${types[0]}}`;
      }
      case "list": {
        const types = this.#memberTypes(shape);
        return types && inlineListType(shape, types);
      }
      default:
        return SHORT_TYPE_NAMES[shape.kind];
    }
  }

  /** What there is to say beside the type. For an inline type, this covers its members too. */
  remarks(declared: Shape, isOptional = false): string {
    const shape = this.expand(declared);
    const rules = [
      isOptional ? "optional" : shape.ensure === "not_null" && "not empty",
      shape.isQuote && "copied word for word from the input or info",
      ...describeConstraints(shape.constraints),
    ];
    return joinRemarks([
      rules.filter(Boolean).join(", "),
      shape.description,
      ...(shape.conditions ?? []),
      ...(this.isInline(shape) ? this.#memberRemarks(shape) : []),
    ]);
  }

  /** The inline type of each member, or `undefined` if one of them has none. */
  #memberTypes(shape: Shape): string[] | undefined {
    const types = shownMembers(shape).map((member) => this.inlineType(member));
    return types.every((type) => type !== undefined) ? types : undefined;
  }

  #memberRemarks(shape: Shape): string[] {
    const members = shownMembers(shape);
    return members.map((member, index) => {
      const remarks = this.remarks(member);
      return remarks && this.#memberLabel(shape, members, index) + remarks;
    });
  }

  /** Says which of several members a remark is about. */
  #memberLabel(shape: Shape, members: readonly Shape[], index: number): string {
    if (shape.kind === "map") return "each value: ";
    if (shape.kind === "list") return itemLabel(shape, index);
    const isOnlyType = members.every((member, other) => other === index || member.kind === "null");
    return isOnlyType ? "" : `${this.inlineType(members[index] as Shape)}: `;
  }
}

/** A definition gets a name if it has members, and is recursive or used more than once. */
function findNamedDefinitions(root: Shape): Set<Definition> {
  const uses = new Map<Definition, number>();
  for (const node of nodesOf(root)) {
    if (node.kind === "ref") uses.set(node.definition, (uses.get(node.definition) ?? 0) + 1);
  }
  const isRecursive = ({ target }: Definition): boolean =>
    [...nodesOf(target)].some((node) => node.kind === "ref" && node.definition.target === target);
  const needsName = (definition: Definition): boolean =>
    childShapes(dereference(definition.target)).length > 0 &&
    (uses.get(definition) !== 1 || isRecursive(definition));
  return new Set([...uses.keys()].filter(needsName));
}

/** The outline of a root shape, which is computed once. */
export const shapeOutline: (root: Shape) => ShapeOutline = memoizeByIdentity(
  (root: Shape) => new ShapeOutline(root),
);
