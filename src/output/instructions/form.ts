// Draws a shape as a form to fill in: the wanted JSON, with a placeholder where each value goes.
//
//   {
//     "city": <string>, // where the user is
//     "days": [<integer, digits only>]
//   }
//
// Models copy what they see, so all but the placeholders and comments is valid JSON.
// `lists.ts` decides which items of a list are shown.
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

const MAP_KEY = "<key>: ";
/** Stands for the keys that an object allows beside its fields. */
export const OTHER_KEYS = "<other keys, if any>: ";
const INDENT = "  ";
const OR = " or ";

const TYPE_WORDS = {
  any: "any",
  string: "string",
  integer: "integer, digits only",
  number: "number",
  boolean: "true or false",
  null: "null",
};

/** Whether words stand inside `<...>` in a form, or in a sentence. */
type WordsContext = "placeholder" | "sentence";

function describeChoices(values: readonly Scalar[], context: WordsContext): string {
  if (values.length === 1) return toJsonLiteral(values[0] ?? null);
  if (context === "sentence") return `one of ${values.map(toJsonLiteral).join(", ")}`;
  return `one of: ${values.map(choiceInPlaceholder).join(", ")}`;
}

/** A choice has quotes only where it could otherwise be misread. */
function choiceInPlaceholder(value: Scalar): string {
  const isPlainWord = typeof value === "string" && /^\p{L}[\p{L}\p{M}\p{N}_-]*$/u.test(value);
  if (isPlainWord && !["true", "false", "null", "or"].includes(value)) return value;
  return toJsonLiteral(value);
}

/** Where a value stands in the form. */
interface Position {
  /** What comes before the value on its first line, such as its indent and key. */
  readonly before: string;
  /** What comes after the value on its last line: a comma, or nothing. */
  readonly after: string;
  readonly indent: string;
  /** The comment at the end of its first line. */
  readonly remarks: string;
  readonly origin: Origin | undefined;
  /** Whether a list or map takes several lines even where one would do. */
  readonly forcesLines?: boolean;
}

const AT_MARGIN = { before: "", after: "", indent: "", remarks: "" };

/** Draws one entry of an object, list or map, once its indent and its comma are known. */
type DrawEntry = (indent: string, comma: string) => Line[];

/** Draws the parts of one root shape. */
export class Form {
  readonly #root: Shape;
  readonly #outline: ShapeOutline;
  readonly #commentMark: string;

  constructor(root: Shape, commentMark: "//" | "#") {
    this.#root = root;
    this.#outline = shapeOutline(root);
    this.#commentMark = commentMark;
  }

  withComment(text: string, remarks: string): string {
    return remarks === "" ? text : `${text} ${this.#commentMark} ${remarks}`;
  }

  /** The form of one value, following `before`, with `remarks` at the end of its first line. */
  valueLines(shape: Shape, before = "", remarks = this.#outline.remarks(shape)): Line[] {
    return this.#drawValue(shape, { ...AT_MARGIN, before, remarks, origin: shape.origin });
  }

  /** The form of one field, following a key such as `city: `. An optional scalar offers null. */
  fieldLines(field: Shape, key: string): Line[] {
    const draw = this.#fieldEntry(key, field, field.origin);
    return draw("", "");
  }

  /**
   * The form of the whole reply, without its own remarks. Even a list of strings takes several
   * lines, because small models echo a form that stands on one line.
   */
  replyLines(): Line[] {
    const root = this.#root;
    const forcesLines = ["list", "map"].includes(this.#outline.expand(root).kind);
    return this.#drawValue(root, { ...AT_MARGIN, origin: root.origin, forcesLines });
  }

  /** The form of each named type. */
  definitionLines(): Line[] {
    const root = this.#root;
    return [...this.#outline.named].flatMap(({ name, target }) => {
      const isRoot =
        target.kind === "object" && root.kind === "object" && target.fields === root.fields;
      if (isRoot) return [{ text: `<${name}> is this whole form again.` }];
      return this.valueLines(target, `<${name}> is `);
    });
  }

  /** The type in words, or `undefined` for a value with brackets of its own. */
  typeWords(declared: Shape, context: WordsContext = "placeholder"): string | undefined {
    const shape = this.#outline.expand(declared);
    switch (shape.kind) {
      case "ref":
        return shape.definition.name;
      case "enum":
        return describeChoices(shape.values, context);
      case "union":
        return this.#unionWords(shape.options, context);
      case "object":
      case "list":
      case "map":
        return undefined;
      default:
        return TYPE_WORDS[shape.kind];
    }
  }

  /** The choices of all options come first, as one set. */
  #unionWords(declared: readonly Shape[], context: WordsContext): string | undefined {
    const options = declared.map((option) => this.#outline.expand(option));
    const words = options
      .filter(({ kind }) => kind !== "enum")
      .map((option) => this.typeWords(option, context));
    if (words.includes(undefined)) return undefined;
    const choices = choicesIn(options);
    if (choices.length > 0) words.unshift(describeChoices(choices, context));
    return [...new Set(words)].join(OR);
  }

  /** The form of a value that has no fields to list. */
  #drawInline(declared: Shape, orNull = false): string {
    const shape = this.#outline.expand(declared);
    const words = this.typeWords(shape);
    if (words !== undefined) {
      if (orNull) return `<${words} or null>`;
      const isConstant = words === "null" || (shape.kind === "enum" && shape.values.length === 1);
      return isConstant ? words : `<${words}>`;
    }
    const members = shownMembers(shape).map((member) => this.#drawInline(member));
    if (shape.kind === "list") return `[${members.join(", ")}]`;
    if (shape.kind === "map") return `{${MAP_KEY}${members[0]}}`;
    return shape.kind === "union" ? members.join(OR) : "{}";
  }

  #line(text: string, { remarks, origin }: Pick<Position, "remarks" | "origin">): Line {
    return { text: this.withComment(text, remarks), origin };
  }

  #drawValue(declared: Shape, position: Position, orNull = false): Line[] {
    const { before, after, indent, origin } = position;
    const shape = this.#outline.expand(declared);
    if (this.#outline.isInline(shape) && !position.forcesLines)
      return [this.#line(before + this.#drawInline(shape, orNull) + after, position)];
    if (shape.kind === "union") return this.#drawUnion(shape.options, position);
    const [open, close] = shape.kind === "list" ? "[]" : "{}";
    const entries = this.#entries(shape, position);
    const lastIndex = entries.length - 1;
    return [
      this.#line(before + open, position),
      ...entries.flatMap((draw, index) => draw(indent + INDENT, index < lastIndex ? "," : "")),
      { text: indent + close + after, origin },
    ];
  }

  /** What stands between a value's brackets. */
  #entries(shape: Shape, { origin, forcesLines }: Position): DrawEntry[] {
    // The remarks on a value that would fit one line already cover its members.
    const areMembersCovered = forcesLines && this.#outline.isInline(shape);
    const memberEntry = (member: Shape, key = ""): DrawEntry => {
      const remarks = areMembersCovered ? "" : this.#outline.remarks(member);
      return (indent, comma) =>
        this.#drawValue(member, { before: indent + key, after: comma, indent, remarks, origin });
    };
    if (shape.kind === "list") return shownMembers(shape).map((item) => memberEntry(item));
    if (shape.kind === "map") return [memberEntry(shape.value, MAP_KEY)];
    const { fields, rest } = shape as ObjectShape;
    const entries = [...fields].map(([name, field]) =>
      this.#fieldEntry(`${toJsonLiteral(name)}: `, field, origin),
    );
    return rest ? [...entries, memberEntry(rest, OTHER_KEYS)] : entries;
  }

  /**
   * Small models do not leave keys out, so an optional field offers null, which is read as absent.
   * The form does not urge null: "write null rather than guess" lifts SmolLM2-360M's score on the
   * weather task to 51 (on 24 cases), but it then answers null for a summary too.
   */
  #fieldEntry(key: string, field: Shape, parentOrigin: Origin | undefined): DrawEntry {
    const offersNull = !field.ensure && !allowsNull(field) && this.typeWords(field) !== undefined;
    const origin = field.origin ?? parentOrigin;
    const entry =
      (shape: Shape, remarks: string, orNull: boolean): DrawEntry =>
      (indent, after) =>
        this.#drawValue(shape, { before: indent + key, after, indent, remarks, origin }, orNull);

    // In `<one of: a, b or null>` small models take null for a word and vary it, so for a choice
    // "or null" goes in the comment.
    const choices = this.#choicesBesideNull(field, offersNull);
    if (choices)
      return entry(choices, joinRemarks(["or null", this.#outline.remarks(field)]), false);
    const saysOptional = !field.ensure && !offersNull;
    return entry(field, this.#outline.remarks(field, saysOptional), offersNull);
  }

  /** For a field that is one of several choices or null, the choices alone. */
  #choicesBesideNull(field: Shape, offersNull: boolean): Shape | undefined {
    const shape = this.#outline.expand(field);
    const declared = shape.kind === "union" ? shape.options : [shape];
    const options = declared.map((option) => this.#outline.expand(option));
    const notNull = options.filter(({ kind }) => kind !== "null");
    const isChoice = choicesIn(notNull).length > 1 && notNull.every(({ kind }) => kind === "enum");
    const mayBeNull = offersNull || notNull.length < options.length;
    return isChoice && mayBeNull ? { kind: "union", options: notNull } : undefined;
  }

  /** The options of a union inside a union, each with the remarks that hold for all of them. */
  #flattenUnion(declared: Shape): Shape[] {
    const shape = this.#outline.expand(declared);
    if (shape.kind !== "union" || this.#outline.isInline(shape)) return [shape];
    const options = shape.options.flatMap((option) => this.#flattenUnion(option));
    return options.map((option) => ({ ...option, ...mergeRemarks(shape, option) }));
  }

  /** Draws `{ ... } or { ... } or null`. Each option continues the last line of the one before. */
  #drawUnion(declared: readonly Shape[], position: Position): Line[] {
    const options = declared.flatMap((option) => this.#flattenUnion(option));
    const lines: Line[] = [];
    let { before, remarks } = position;
    for (const option of options.filter((option) => !this.#outline.isInline(option))) {
      remarks = joinRemarks([remarks, this.#outline.remarks(option)]);
      const optionLines = this.#drawValue(option, { ...position, before, after: "", remarks });
      lines.push(...optionLines.slice(0, -1));
      before = `${optionLines.at(-1)?.text}${OR}`;
      remarks = "";
    }
    const inline: Shape = {
      kind: "union",
      options: options.filter((option) => this.#outline.isInline(option)),
    };
    const lastLine =
      inline.options.length === 0 ? before.slice(0, -OR.length) : before + this.#drawInline(inline);
    const last = { ...position, remarks: this.#outline.remarks(inline) };
    return [...lines, this.#line(lastLine + position.after, last)];
  }
}
