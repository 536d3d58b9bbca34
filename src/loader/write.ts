// The reverse of `Author`: a value as the plain data that loads back to it.
import { compileText } from "../value/compile.js";
import {
  data,
  dictOf,
  isPlaceholder,
  list,
  type Part,
  type Template,
  type Text,
  type Value,
  written,
} from "../value/value.js";
import { nearestDirective } from "./directives.js";

const directive = (name: string, value: Value): Value => dictOf([[name, value]]);

/** Whether data would be read differently as authored text: as a placeholder, or as a title that needs no fence. */
const couldMislead = (text: string): boolean =>
  compileText(text).dynamic || /\]\s*[:：]/.test(text);

const isSpecialKey = (name: string): boolean =>
  nearestDirective(name) !== undefined ||
  /^(?:[$.](?:type|desc)|\$(?:turns|quote)|\.(?:agent|execution|request|turn))$/.test(name);

/** Whether a tree renders the same as data, so that one `$verbatim` can cover it. */
function isAllData(value: Value): boolean {
  if (value.kind === "list") return value.items.every(isAllData);
  return value.kind === "dict"
    ? !value.dynamic && [...value.entries.values()].every((entry) => isAllData(entry.value))
    : value.kind === "data";
}

/** In a shape, keys such as `$type` are meant. Elsewhere they can only have come from data. */
export function toFileValue(value: Value, isShape = false): Value {
  switch (value.kind) {
    case "data":
      return typeof value.value === "string" && couldMislead(value.value)
        ? directive("$verbatim", value)
        : value;
    case "text":
      return textValue(value);
    case "template":
      return templateValue(value);
    case "list":
      return list(value.items.map((item) => toFileValue(item, isShape)));
    case "dict": {
      const entries = [...value.entries].filter(([, entry]) => entry.value.kind !== "held");
      const keys = entries.map(([name, { key }]) =>
        key.dynamic ? textValue(key as Text) : data(name),
      );
      const isUnsafe = ([name, { key }]: (typeof entries)[number], index: number): boolean =>
        key.dynamic
          ? keys[index]?.kind !== "data"
          : compileText(name).dynamic ||
            (isShape ? nearestDirective(name) !== undefined : isSpecialKey(name));
      if (!entries.some(isUnsafe))
        return dictOf(entries.map(([name, entry]) => [name, toFileValue(entry.value, isShape)]));
      if (isAllData(value)) return directive("$verbatim", value);
      return directive(
        "$entries",
        list(
          entries.map(([name, entry], index) =>
            list([
              entry.key.dynamic ? (keys[index] as Value) : toFileValue(data(name)),
              toFileValue(entry.value, isShape),
            ]),
          ),
        ),
      );
    }
    default:
      return data(null);
  }
}

function textValue(value: Text): Value {
  const flat = written(value);
  const reread = compileText(flat);
  const placeholders = (parts: readonly Part[]): string =>
    JSON.stringify(parts.filter(isPlaceholder).map(({ text }) => text));
  const hasData = value.parts.some(({ kind }) => kind === "data");
  const isSafe = hasData
    ? !value.dynamic && !couldMislead(flat)
    : reread.whole === value.whole && placeholders(reread.parts) === placeholders(value.parts);
  if (isSafe) return data(flat);
  return directive(
    "$join",
    list(
      value.parts.map(({ kind, text }) =>
        kind === "data" ? directive("$verbatim", data(text)) : data(text),
      ),
    ),
  );
}

function templateValue({ source: { location } }: Template): Value {
  return directive(
    "$template",
    "text" in location ? data(location.text) : dictOf([["path", data(String(location.path))]]),
  );
}
