// What every format says of a shape: which types get a name, and each value's rules and description.
import type { Json } from "../../core/json.js";
import { memoByIdentity } from "../../core/memo.js";
import { mergeRemarks } from "../shape/intersect.js";
import {
  childShapes,
  type Definition,
  type ListShape,
  nodesOf,
  resolved,
  type Shape,
} from "../shape/shape.js";
import { describeConstraints } from "./constraints.js";

const LINE_BREAKS = /[\n\r\v\f\u0085\u2028\u2029]/;

/** A line break would let a description out of its comment. */
const onOneLine = (text: string): string =>
  text
    .split(LINE_BREAKS)
    .map((line) => line.trim())
    .filter(Boolean)
    .join(" ");

export const toJsonLiteral = (value: Json): string =>
  JSON.stringify(value).replace(
    /[\u0085\u2028\u2029]/g,
    (mark) => `\\u${mark.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );

export const joinRemarks = (remarks: readonly (string | false | undefined)[]): string =>
  onOneLine(remarks.filter(Boolean).join("; "));

const TYPE_WORDS = {
  any: "any",
  string: "string",
  integer: "int",
  number: "number",
  boolean: "bool",
  null: "null",
};

/** Whether a list has items beyond the positions that it lists. */
function hasFurtherItems({ prefix = [], constraints }: ListShape): boolean {
  return Number(constraints?.maxItems ?? Infinity) > prefix.length;
}

/** The members of a list, map or union that the instructions show. */
export function shownMembers(shape: Shape): readonly Shape[] {
  if (shape.kind !== "list" || !shape.prefix) return shape.kind === "ref" ? [] : childShapes(shape);
  const { item } = shape;
  const saysSomething =
    item.kind !== "any" || item.constraints || item.conditions || item.description;
  return hasFurtherItems(shape) && saysSomething ? [...shape.prefix, item] : shape.prefix;
}

export class ShapeOutline {
  /** Definitions that are used more than once get a name; the others are written where they are used. */
  readonly named: ReadonlySet<Definition>;

  constructor(root: Shape) {
    const uses = new Map<Definition, number>();
    for (const node of nodesOf(root)) {
      if (node.kind === "ref") uses.set(node.definition, (uses.get(node.definition) ?? 0) + 1);
    }
    const isRecursive = ({ target }: Definition): boolean =>
      [...nodesOf(target)].some((node) => node.kind === "ref" && node.definition.target === target);
    const needsName = (definition: Definition): boolean =>
      childShapes(resolved(definition.target)).length > 0 &&
      (uses.get(definition) !== 1 || isRecursive(definition));
    this.named = new Set([...uses.keys()].filter(needsName));
  }

  /** The shape with an unnamed reference replaced by its target. */
  expand(shape: Shape): Shape {
    if (shape.kind !== "ref" || this.named.has(shape.definition)) return shape;
    const target = this.expand(shape.definition.target);
    return { ...target, ...mergeRemarks(target, shape), ensure: shape.ensure };
  }

  /** The type in few words, or `undefined` where it has fields to list. */
  inline(declared: Shape): string | undefined {
    const shape = this.expand(declared);
    if (shape.kind === "ref") return shape.definition.name;
    if (shape.kind === "enum") return shape.values.map(toJsonLiteral).join("|");
    if (shape.kind === "object") return shape.fields.size === 0 && !shape.rest ? "{}" : undefined;
    if (shape.kind !== "list" && shape.kind !== "map" && shape.kind !== "union")
      return TYPE_WORDS[shape.kind];
    const members = shownMembers(shape).map((member) => this.inline(member));
    if (members.includes(undefined)) return undefined;
    if (shape.kind === "union") return members.join("|");
    if (shape.kind === "map") return `{string: ${members[0]}}`;
    return `[${members.join(", ")}${shape.prefix && members.length > shape.prefix.length ? ", ..." : ""}]`;
  }

  /** What there is to say beside the type. Where that is on one line, this covers its members too. */
  remarks(declared: Shape, isOptional = false): string {
    const shape = this.expand(declared);
    const rules = [
      isOptional ? "optional" : shape.ensure === "not_null" && "not empty",
      shape.isQuote && "copied word for word from the input or info",
      ...describeConstraints(shape.constraints),
    ];
    const inner = this.inline(shape) === undefined ? [] : this.#memberRemarks(shape);
    return joinRemarks([
      rules.filter(Boolean).join(", "),
      shape.description,
      ...(shape.conditions ?? []),
      ...inner,
    ]);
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
    if (shape.kind === "list" && !shape.prefix) return "each: ";
    if (shape.kind === "list")
      return index < (shape.prefix?.length ?? 0) ? `item ${index + 1}: ` : "further items: ";
    const isOnlyType = members.every((member, other) => other === index || member.kind === "null");
    return isOnlyType ? "" : `${this.inline(members[index] as Shape)}: `;
  }
}

export const shapeOutline: (root: Shape) => ShapeOutline = memoByIdentity(
  (root: Shape) => new ShapeOutline(root),
);
