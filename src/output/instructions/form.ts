// A shape as a form to fill in: the JSON that is wanted, with a placeholder where each value goes.
// Models copy what they see, so all but the placeholders and comments is valid JSON. A list shows one item:
// small models copy an ellipsis, and after two items they always give two.
import type { Scalar } from "../../core/json.js";
import type { Origin } from "../../core/source.js";
import type { Line } from "../../value/lines.js";
import { mergeRemarks } from "../shape/intersect.js";
import { allowsNull, choicesIn, type ObjectShape, type Shape } from "../shape/shape.js";
import {
  joinRemarks,
  type ShapeOutline,
  shapeOutline,
  shownMembers,
  toJsonLiteral,
} from "./outline.js";

const KEY = "<key>: ";
const INDENT = "  ";

const TYPE_WORDS = {
  any: "any",
  string: "string",
  integer: "integer, digits only",
  number: "number",
  boolean: "true or false",
  null: "null",
};

/** Quotes only where a choice could otherwise be misread. */
function choiceText(value: Scalar): string {
  const isPlainWord = typeof value === "string" && /^\p{L}[\p{L}\p{M}\p{N}_-]*$/u.test(value);
  return isPlainWord && !["true", "false", "null", "or"].includes(value)
    ? value
    : toJsonLiteral(value);
}

const CHOICES_IN = {
  placeholder: (values: readonly Scalar[]): string =>
    `one of: ${values.map(choiceText).join(", ")}`,
  sentence: (values: readonly Scalar[]): string => `one of ${values.map(toJsonLiteral).join(", ")}`,
};
type Setting = keyof typeof CHOICES_IN;

const choices = (values: readonly Scalar[], setting: Setting): string =>
  values.length === 1 ? toJsonLiteral(values[0] ?? null) : CHOICES_IN[setting](values);

/** Where a value stands in the form. */
interface Place {
  /** What comes before it on its first line, and after it on its last. */
  readonly lead: string;
  readonly tail: string;
  readonly indent: string;
  readonly remarks: string;
  readonly origin: Origin | undefined;
  /** Whether a list or map takes several lines even where one would do. */
  readonly isSpread?: boolean;
}

type Entry = (indent: string, tail: string) => Line[];

export class Form {
  readonly #root: Shape;
  readonly #outline: ShapeOutline;
  readonly #commentMark: string;

  constructor(root: Shape, commentMark: "//" | "#") {
    this.#root = root;
    this.#outline = shapeOutline(root);
    this.#commentMark = commentMark;
  }

  commented(text: string, remarks: string): string {
    return remarks === "" ? text : `${text} ${this.#commentMark} ${remarks}`;
  }

  /** The form of one value, after `lead`, with `remarks` at the end of its first line. */
  lines(shape: Shape, lead = "", remarks = this.#outline.remarks(shape)): Line[] {
    return this.#value(shape, { lead, tail: "", indent: "", remarks, origin: shape.origin });
  }

  /** The form of one field after `lead`, such as `city: `. An optional scalar offers null. */
  fieldLines(field: Shape, lead: string): Line[] {
    return this.#field(lead, field, field.origin)("", "");
  }

  /** The form of a whole reply, without its own remarks. Small models echo a form that stands on one line. */
  spread(shape: Shape): Line[] {
    const isSpread = ["list", "map"].includes(this.#outline.expand(shape).kind);
    return this.#value(shape, {
      lead: "",
      tail: "",
      indent: "",
      remarks: "",
      origin: shape.origin,
      isSpread,
    });
  }

  /** The named types, each said once. */
  definitions(): Line[] {
    const root = this.#root;
    return [...this.#outline.named].flatMap(({ name, target }) => {
      const isRoot =
        target.kind === "object" && root.kind === "object" && target.fields === root.fields;
      return isRoot
        ? [{ text: `<${name}> is this whole form again.` }]
        : this.lines(target, `<${name}> is `);
    });
  }

  /** The type in words, or `undefined` for a value with brackets of its own. */
  words(declared: Shape, setting: Setting = "placeholder"): string | undefined {
    const shape = this.#outline.expand(declared);
    if (shape.kind === "ref") return shape.definition.name;
    if (shape.kind === "enum") return choices(shape.values, setting);
    if (shape.kind === "object" || shape.kind === "list" || shape.kind === "map") return undefined;
    if (shape.kind !== "union") return TYPE_WORDS[shape.kind];
    const options = shape.options.map((option) => this.#outline.expand(option));
    const values = choicesIn(options);
    const others = options
      .filter(({ kind }) => kind !== "enum")
      .map((option) => this.words(option, setting));
    if (others.includes(undefined)) return undefined;
    return [...new Set(values.length > 0 ? [choices(values, setting), ...others] : others)].join(
      " or ",
    );
  }

  /** The form of a value that has no fields to list. */
  #oneLine(declared: Shape, orNull = false): string {
    const shape = this.#outline.expand(declared);
    const words = this.words(shape);
    const isConstant = words === "null" || (shape.kind === "enum" && shape.values.length === 1);
    if (words !== undefined)
      return orNull ? `<${words} or null>` : isConstant ? words : `<${words}>`;
    const members = shownMembers(shape).map((member) => this.#oneLine(member));
    if (shape.kind === "list") return `[${members.join(", ")}]`;
    if (shape.kind === "map") return `{${KEY}${members[0]}}`;
    return shape.kind === "union" ? members.join(" or ") : "{}";
  }

  #line(text: string, { remarks, origin }: Pick<Place, "remarks" | "origin">): Line {
    return { text: this.commented(text, remarks), origin };
  }

  #value(declared: Shape, place: Place, orNull = false): Line[] {
    const shape = this.#outline.expand(declared);
    if (this.#outline.inline(shape) !== undefined && !place.isSpread)
      return [this.#line(place.lead + this.#oneLine(shape, orNull) + place.tail, place)];
    if (shape.kind === "union") return this.#union(shape.options, place);
    const [open, close] = shape.kind === "list" ? "[]" : "{}";
    const entries = this.#entries(shape, place);
    const indent = place.indent + INDENT;
    return [
      this.#line(place.lead + open, place),
      ...entries.flatMap((write, index) => write(indent, index < entries.length - 1 ? "," : "")),
      { text: place.indent + close + place.tail, origin: place.origin },
    ];
  }

  /** What stands between a value's brackets. Each entry is written once its indent and its comma are known. */
  #entries(shape: Shape, { origin, isSpread }: Place): Entry[] {
    const member = (item: Shape, key = ""): Entry => {
      // The remarks on a value that would fit one line already cover its members.
      const remarks =
        isSpread && this.#outline.inline(shape) !== undefined ? "" : this.#outline.remarks(item);
      return (indent, tail) =>
        this.#value(item, { lead: indent + key, tail, indent, remarks, origin });
    };
    if (shape.kind === "list") return shownMembers(shape).map((item) => member(item));
    if (shape.kind === "map") return [member(shape.value, KEY)];
    const { fields, rest } = shape as ObjectShape;
    const listed = [...fields].map(([name, field]) =>
      this.#field(`${toJsonLiteral(name)}: `, field, origin),
    );
    return rest ? [...listed, member(rest, "<other keys, if any>: ")] : listed;
  }

  /** Null stands for an absent value, so a placeholder offers that. Small models do not leave keys out. */
  #field(key: string, field: Shape, origin: Origin | undefined): Entry {
    const offersNull = !field.ensure && !allowsNull(field) && this.words(field) !== undefined;
    const choice = this.#choiceBesideNull(field, offersNull);
    const own = this.#outline.remarks(field, !field.ensure && !offersNull && !choice);
    const place = {
      remarks: joinRemarks([choice && "or null", own]),
      origin: field.origin ?? origin,
    };
    return (indent, tail) =>
      this.#value(
        choice ?? field,
        { ...place, lead: indent + key, tail, indent },
        offersNull && !choice,
      );
  }

  /** The choices of a field that may be null. In `<one of: a, b or null>` small models take null for a word, and vary it. */
  #choiceBesideNull(field: Shape, offersNull: boolean): Shape | undefined {
    const shape = this.#outline.expand(field);
    const options =
      shape.kind === "union"
        ? shape.options.map((option) => this.#outline.expand(option))
        : [shape];
    const others = options.filter(({ kind }) => kind !== "null");
    const values = choicesIn(others);
    const isChoice = values.length > 1 && others.every(({ kind }) => kind === "enum");
    return isChoice && (offersNull || others.length < options.length)
      ? { kind: "union", options: others }
      : undefined;
  }

  /** The options of a union inside a union, each with the remarks that hold for all of them. */
  #flattened(declared: Shape): Shape[] {
    const shape = this.#outline.expand(declared);
    if (shape.kind !== "union" || this.#outline.inline(shape) !== undefined) return [shape];
    const options = shape.options.flatMap((option) => this.#flattened(option));
    return options.map((option) => ({ ...option, ...mergeRemarks(shape, option) }));
  }

  /** `{ ... } or { ... } or null`: each option goes on from the last line of the one before. */
  #union(declared: readonly Shape[], place: Place): Line[] {
    const lines: Line[] = [];
    const options = declared.flatMap((option) => this.#flattened(option));
    let { lead, remarks } = place;
    const bracketed = (option: Shape): boolean => this.#outline.inline(option) === undefined;
    for (const option of options.filter(bracketed)) {
      remarks = joinRemarks([remarks, this.#outline.remarks(option)]);
      const own = this.#value(option, { ...place, lead, tail: "", remarks });
      lines.push(...own.slice(0, -1));
      [lead, remarks] = [`${own.at(-1)?.text} or `, ""];
    }
    const others: Shape = {
      kind: "union",
      options: options.filter((option) => !bracketed(option)),
    };
    const end =
      others.options.length === 0 ? lead.slice(0, -" or ".length) : lead + this.#oneLine(others);
    return [
      ...lines,
      this.#line(end + place.tail, { ...place, remarks: this.#outline.remarks(others) }),
    ];
  }
}
