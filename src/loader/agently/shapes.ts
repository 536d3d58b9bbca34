// Turns the Python types and tuples of Agently's exports into the shape notation.
import { type Json, tryParseJson } from "../../core/json.js";
import { DEFAULT_LIMITS } from "../../core/limits.js";
import { parseToken } from "../../output/shape/type-tokens.js";
import { fromCode } from "../../value/from-code.js";
import {
  type Dict,
  data,
  dict,
  dictOf,
  type List,
  list,
  stringOf,
  type Value,
} from "../../value/value.js";
import { expectedUnder } from "../expected-content.js";

const PYTHON_NAMES = new Map([
  ["NoneType", "None"],
  ["Any", "any"],
  ["Ellipsis", "any"],
  ["long_content", "str"],
  ["Sequence", "list"],
  ["set", "list"],
  ["frozenset", "list"],
  ["Mapping", "dict"],
]);

/** Python's classes that JSON holds as a string, with JSON Schema's format for each. */
const STRING_FORMATS = new Map([
  ["date", "date"],
  ["datetime", "date-time"],
  ["UUID", "uuid"],
]);

/** A `Literal[…]` is matched whole, so that its values stay as they are. */
const TYPE_WORD = /Literal\[[^\]]{0,1000}\]|(?:typing\.)?(\w+)/g;

/**
 * `isExport` says that the file is laid out as Agently's exports are. Only then is a tuple such as
 * `[int, the age]` read as a field.
 */
export function fromAgentlyShape(node: Value, isExport: boolean): Value {
  return new ShapeConverter(isExport).shape(node, false);
}

/** A Python type in slotwise's notation, or `undefined` where the text is not a type. */
function convertTypeName(python: string): string | undefined {
  const converted = python
    .replace(/\btuple\[([^[\],]{1,100}), Ellipsis\]/g, "list[$1]")
    .replace(TYPE_WORD, (match, word?: string) =>
      word ? (PYTHON_NAMES.get(word) ?? word) : match,
    );
  return parseToken(converted) ? converted : undefined;
}

/** A list of a Pydantic model is exported as Python source: `list[{'id': ('int', 'the id')}]`. */
function modelInList(python: string): Json | undefined {
  const source = /^list\[(\{.*\})\]$/s.exec(python)?.[1];
  const json = source?.replace(
    /'((?:[^'\\]|\\.)*)'|"(?:[^"\\]|\\.)*"|,?\)|\(/g,
    (match, quoted?: string) => {
      if (quoted !== undefined) return `"${quoted.replaceAll('"', '\\"').replaceAll("\\'", "'")}"`;
      if (match.startsWith('"')) return match;
      return match === "(" ? "[" : "]";
    },
  );
  return json === undefined ? undefined : tryParseJson(json);
}

/** `[int, the age]` or `[int, the age, true]`. No list in a shape has a second item. */
function isDescribedTuple(node: Value): boolean {
  if (node.kind !== "list" || node.items.length > 3) return false;
  const second = stringOf(node.items[1]);
  return second !== undefined && convertTypeName(second) === undefined;
}

/** Every field of a Pydantic model is a tuple, so among them `[str]` is a string and not a list. */
function isModel({ entries }: Dict): boolean {
  const fields = [...entries.values()].map(({ value }) => value);
  const isOptional = (field: Value): boolean =>
    field.kind === "list" && stringOf(field.items[0])?.endsWith("| NoneType") === true;
  return (
    fields.every(({ kind }) => kind === "list") &&
    fields.some((field) => isDescribedTuple(field) || isOptional(field))
  );
}

/** In its methods, `isInModel` says that the node is part of an exported Pydantic model. */
class ShapeConverter {
  readonly #isExport: boolean;

  constructor(isExport: boolean) {
    this.#isExport = isExport;
  }

  shape(node: Value, isInModel: boolean): Value {
    if (node.kind === "dict") return this.#map(node, isInModel);
    if (node.kind === "list") return this.#list(node, isInModel);
    // Outside $type, a word such as "set" is a description.
    return /[[|]/.test(stringOf(node) ?? "") ? this.#type(node, isInModel) : node;
  }

  #type(node: Value, isInModel: boolean): Value {
    const python = stringOf(node);
    if (python === undefined) return this.shape(node, isInModel);
    const converted = convertTypeName(python);
    if (converted !== undefined) return converted === python ? node : data(converted, node.origin);
    if (!this.#isExport) return node;
    const asValue = (json: Json): Value =>
      fromCode(json, { name: "output", as: "sealed", limits: DEFAULT_LIMITS, origin: node.origin });
    const format = STRING_FORMATS.get(python);
    if (format) return asValue({ $json_schema: { type: "string", format } });
    const model = modelInList(python);
    return model ? list([this.shape(asValue(model), true)], node.origin) : node;
  }

  #list(node: List, isInModel: boolean): Value {
    if (this.#isExport && isDescribedTuple(node)) return this.#tuple(node, isInModel);
    const isOpenEnded = node.items.length === 2 && stringOf(node.items[1]) === "Ellipsis";
    const items = isOpenEnded ? node.items.slice(0, 1) : node.items;
    return list(
      items.map((item) => this.shape(item, isInModel)),
      node.origin,
    );
  }

  #tuple({ items: [type, description, ensure], origin }: List, isInModel: boolean): Value {
    const field = [
      ["$type", type && this.#type(type, isInModel)],
      ["$desc", description],
      ["$ensure", ensure],
    ] as const;
    return dictOf(field, origin);
  }

  #map(node: Dict, isInModel: boolean): Value {
    const holdsTuples = isInModel || (this.#isExport && isModel(node));
    const read = (name: string, value: Value): Value => {
      if (/^[$.]type$/.test(name)) return this.#type(value, false);
      if (this.#isExport && name === "$desc" && stringOf(value) === "Ellipsis")
        return data(null, value.origin);
      if (expectedUnder("shape", name) !== "shape") return value;
      const isTuple = holdsTuples && value.kind === "list" && value.items.length <= 3;
      return isTuple ? this.#tuple(value, true) : this.shape(value, false);
    };
    const entries = [...node.entries].map(
      ([name, { key, value }]) => [name, { key, value: read(name, value) }] as const,
    );
    return dict(new Map(entries), node.origin);
  }
}
