// A shape as the model reads it: each name, type, description and optional mark once.
import type { Json } from "../core/json.js";
import type { Line } from "../value/lines.js";
import { childrenOf, type Definition, nodesOf, resolved, type Shape } from "./shape.js";

const LINE_BREAKS = /[\n\r\v\f\u0085\u2028\u2029]/;

/** A line break would let a description out of its comment. */
const onOneLine = (text: string): string =>
  text
    .split(LINE_BREAKS)
    .map((line) => line.trim())
    .filter(Boolean)
    .join(" ");

const quoted = (value: Json): string => onOneLine(JSON.stringify(value));

export const keyText = (name: string): string => (/^[\p{L}_][\p{L}\p{N}\p{M}_]*$/u.test(name) ? name : quoted(name));

const CONSTRAINT_WORDS: Readonly<Record<string, (value: Json) => string>> = {
  // Zod gives every integer the bounds of a safe integer, which say nothing.
  minimum: (value) => (value === Number.MIN_SAFE_INTEGER ? "" : `at least ${value}`),
  maximum: (value) => (value === Number.MAX_SAFE_INTEGER ? "" : `at most ${value}`),
  exclusiveMinimum: (value) => `above ${value}`,
  exclusiveMaximum: (value) => `below ${value}`,
  multipleOf: (value) => `a multiple of ${value}`,
  minLength: (value) => `length at least ${value}`,
  maxLength: (value) => `length at most ${value}`,
  pattern: (value) => `matching ${value}`,
  format: (value) => `${value} format`,
  minItems: (value) => `${value} or more items`,
  maxItems: (value) => `${value} or fewer items`,
  uniqueItems: (value) => (value ? "no repeats" : ""),
};

const TYPE_WORDS = { any: "any", string: "string", integer: "int", number: "number", boolean: "bool", null: "null" };

export class Outline {
  readonly #comment: string;
  /** Definitions that are used more than once get a name; the others are written where they are used. */
  readonly #named: Definition[];

  constructor(root: Shape, comment: "//" | "#") {
    this.#comment = comment;
    const uses = new Map<Definition, number>();
    for (const node of nodesOf(root)) {
      if (node.kind === "ref") uses.set(node.definition, (uses.get(node.definition) ?? 0) + 1);
    }
    const isRecursive = ({ target }: Definition): boolean =>
      [...nodesOf(target)].some((node) => node.kind === "ref" && node.definition.target === target);
    this.#named = [...uses]
      .filter(
        ([definition, count]) =>
          childrenOf(resolved(definition.target)).length > 0 && (count > 1 || isRecursive(definition)),
      )
      .map(([definition]) => definition);
  }

  /** The shape with an unnamed reference replaced by its target. */
  expand(shape: Shape): Shape {
    if (shape.kind !== "ref" || this.#named.includes(shape.definition)) return shape;
    const target = this.expand(shape.definition.target);
    return {
      ...target,
      ensure: shape.ensure,
      description: shape.description ?? target.description,
      constraints: { ...target.constraints, ...shape.constraints },
    };
  }

  /** What there is to say beside the type. */
  remarks(declared: Shape, isField: boolean): string {
    const shape = this.expand(declared);
    const { pattern, ...others } = shape.constraints ?? {};
    const constraints = Object.entries(pattern === undefined || others.format ? others : { ...others, pattern });
    const marks = [
      isField && !shape.ensure ? "optional" : shape.ensure === "not_null" ? "not empty" : "",
      ...constraints.map(([key, value]) => CONSTRAINT_WORDS[key]?.(value) ?? ""),
    ];
    const inner =
      this.inline(shape) === undefined
        ? []
        : childrenOf(shape.kind === "ref" ? { kind: "any" } : shape).map((item) => this.remarks(item, false));
    const lead = shape.kind === "union" ? "" : "each: ";
    return onOneLine(
      [marks.filter(Boolean).join(", "), shape.description, ...inner.map((text) => text && lead + text)]
        .filter(Boolean)
        .join("; "),
    );
  }

  /** The type on one line, or `undefined` where it has fields to list. */
  inline(declared: Shape): string | undefined {
    const shape = this.expand(declared);
    if (shape.kind === "ref") return shape.definition.name;
    if (shape.kind === "enum") return shape.values.map(quoted).join("|");
    if (shape.kind === "object") return shape.fields.size === 0 && !shape.rest ? "{}" : undefined;
    if (shape.kind !== "list" && shape.kind !== "map" && shape.kind !== "union") return TYPE_WORDS[shape.kind];
    const members = (shape.kind === "list" && shape.prefix ? shape.prefix : childrenOf(shape)).map((item) =>
      this.inline(item),
    );
    if (members.includes(undefined)) return undefined;
    return shape.kind === "list"
      ? `[${members.join(", ")}]`
      : shape.kind === "map"
        ? `{string: ${members[0]}}`
        : members.join("|");
  }

  commented(text: string, remarks: string): string {
    return remarks === "" ? text : `${text} ${this.#comment} ${remarks}`;
  }

  /** The type in JSON's brackets, after `lead`, with `remarks` at the end of its first line. */
  lines(declared: Shape, lead = "", remarks = this.remarks(declared, false)): Line[] {
    const lines: Line[] = [];
    const enter = (item: Shape, start: string, notes: string[], origin = item.origin ?? declared.origin): string => {
      const shape = this.expand(item);
      const inline = this.inline(shape);
      const addLine = (text: string, said: string[]): void =>
        void lines.push({ text: this.commented(text, said.filter(Boolean).join("; ")), origin });
      const below = (member: Shape, before: string, said: string[]): string =>
        enter(member, before, [...said, this.remarks(member, false)], origin);
      if (inline !== undefined) {
        addLine(start + inline, notes);
        return "";
      }
      if (shape.kind === "object") {
        addLine(`${start}{`, notes);
        for (const [name, field] of shape.fields)
          addEnd(enter(field, `${quoted(name)}: `, [this.remarks(field, true)], field.origin ?? origin));
        if (shape.rest) addEnd(below(shape.rest, "string: ", ["any other keys"]));
        return "}";
      }
      const members = shape.kind === "list" && shape.prefix ? shape.prefix : childrenOf(shape);
      const [open, between, close] =
        shape.kind === "list" ? ["[", ", ", "]"] : shape.kind === "map" ? ["{string: ", "", "}"] : ["", " | ", ""];
      let rest = start + open;
      let pending = notes;
      for (const [index, member] of members.entries()) {
        const text = this.remarks(member, false) === "" ? this.inline(member) : undefined;
        const before = index === 0 ? rest : rest + between;
        rest = text === undefined ? below(member, before, pending) : before + text;
        if (text === undefined) pending = [];
      }
      return rest + close;
    };
    const addEnd = (text: string): void => void (text !== "" && lines.push({ text, origin: lines.at(-1)?.origin }));
    addEnd(enter(declared, lead, [remarks]));
    return lines;
  }

  /** The named types, each said once. */
  definitions(root: Shape): Line[] {
    return this.#named.flatMap(({ name, target }) => {
      const isRoot = target.kind === "object" && root.kind === "object" && target.fields === root.fields;
      return isRoot ? [{ text: `${name} is this whole form again.` }] : this.lines(target, `${name} is `);
    });
  }
}
