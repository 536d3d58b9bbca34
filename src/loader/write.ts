// The reverse of `DirectiveExpander`: writes a value as the file data that loads back to it.

import { testsAsData } from "../value/conditions.js";
import { compileText } from "../value/parse-placeholders.js";
import {
  type Conditional,
  type Dict,
  data,
  dictOf,
  isNull,
  isPlaceholder,
  list,
  type Part,
  scalarText,
  type Template,
  type Text,
  type Value,
} from "../value/value.js";
import { nearestDirective } from "./directives.js";
import { isReservedKey } from "./misplaced-keys.js";

const directive = (name: string, value: Value): Value => dictOf([[name, value]]);

/**
 * Whether data would change its meaning if it were read as authored text: `${name}` would be a
 * placeholder, and `[INPUT]:` would no longer be fenced.
 */
const needsVerbatim = (text: string): boolean =>
  compileText(text).dynamic || /\]\s*[:：]/.test(text);

/** Whether the loader would take a key for more than data. In a shape, `$type` is meant so. */
function isSpecialKey(name: string, isShape: boolean): boolean {
  if (compileText(name).dynamic || nearestDirective(name) !== undefined) return true;
  return !isShape && (isReservedKey(name) || name === "$turns" || name === "$quote");
}

/** Whether a tree renders the same as data, so that one `$verbatim` can cover it. */
function isAllData(value: Value): boolean {
  if (value.kind === "list") return value.items.every(isAllData);
  if (value.kind !== "dict") return value.kind === "data";
  return !value.dynamic && [...value.entries.values()].every((entry) => isAllData(entry.value));
}

/** The value as a file holds it. `isShape` leaves keys such as `$type` unescaped. */
export function toFileValue(value: Value, isShape = false): Value {
  switch (value.kind) {
    case "data":
      return typeof value.value === "string" && needsVerbatim(value.value)
        ? directive("$verbatim", value)
        : value;
    case "text":
      return textValue(value);
    case "template":
      return templateValue(value);
    case "list":
      return list(value.items.map((item) => toFileValue(item, isShape)));
    case "dict":
      return mapValue(value, isShape);
    case "conditional":
      return conditionalValue(value, (branch) => toFileValue(branch, isShape));
    case "join":
      return directive("$join", list(value.pieces.flatMap(joinedValues)));
    default:
      return data(null);
  }
}

/** A map as it is or, if a key cannot be written plainly, inside `$verbatim` or as `$entries`. */
function mapValue(map: Dict, isShape: boolean): Value {
  const entries = [...map.entries].filter(([, { value }]) => value.kind !== "held");
  const hasPlainKeys = entries.every(([name, { key }]) =>
    key.dynamic ? textValue(key as Text).kind === "data" : !isSpecialKey(name, isShape),
  );
  if (hasPlainKeys)
    return dictOf(entries.map(([name, { value }]) => [name, toFileValue(value, isShape)]));
  if (isAllData(map)) return directive("$verbatim", map);
  const pairs = entries.map(([name, { key, value }]) =>
    list([toFileValue(key.dynamic ? key : data(name)), toFileValue(value, isShape)]),
  );
  return directive("$entries", list(pairs));
}

/** Text as one string where that loads back the same, and else as a `$join` of its parts. */
function textValue(value: Text): Value {
  const flat = scalarText(value);
  if (loadsBackFrom(flat, value)) return data(flat);
  return directive("$join", list(value.parts.map(partValue)));
}

const partValue = ({ kind, text }: Part): Value =>
  kind === "data" ? directive("$verbatim", data(text)) : data(text);

/** A piece of a join. Its data stays marked, since it could form a title with its neighbours. */
function joinedValues(piece: Value): Value[] {
  if (piece.kind === "conditional") return [conditionalValue(piece, joinedBranch)];
  if (piece.kind !== "text") return [toFileValue(piece)];
  const flat = scalarText(piece);
  const isPlain =
    piece.parts.every(({ kind }) => kind !== "data") &&
    loadsBackFrom(flat, { ...piece, whole: compileText(flat).whole });
  return isPlain ? [data(flat)] : piece.parts.map(partValue);
}

function joinedBranch(branch: Value): Value {
  const values = joinedValues(branch);
  return values.length === 1 ? (values[0] as Value) : directive("$join", list(values));
}

function conditionalValue(node: Conditional, write: (branch: Value) => Value): Value {
  // A plain null would load as a missing branch.
  const branchValue = (branch: Value): Value =>
    isNull(branch) ? directive("$verbatim", branch) : write(branch);
  return dictOf([
    ["$if", testsAsData(node.tests)],
    ["$then", node.whenTrue && branchValue(node.whenTrue)],
    ["$else", node.whenFalse && branchValue(node.whenFalse)],
  ]);
}

function loadsBackFrom(flat: string, value: Text): boolean {
  const hasData = value.parts.some(({ kind }) => kind === "data");
  if (hasData) return !value.dynamic && !needsVerbatim(flat);
  const placeholders = (parts: readonly Part[]): string =>
    JSON.stringify(parts.filter(isPlaceholder).map(({ text }) => text));
  const reread = compileText(flat);
  return reread.whole === value.whole && placeholders(reread.parts) === placeholders(value.parts);
}

function templateValue({ source: { location } }: Template): Value {
  return directive(
    "$template",
    "text" in location ? data(location.text) : dictOf([["path", data(String(location.path))]]),
  );
}
