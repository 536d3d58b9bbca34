import { attempt, fail, type Report, raise } from "../../core/errors.js";
import { formatNamed, type OutputFormat } from "../../core/format-names.js";
import { excerpt, type Scalar } from "../../core/json.js";
import { data, dict, dictOf, stringOf, toJson, type Value } from "../../value/value.js";
import { toJsonSchema } from "../schema/to-json-schema.js";
import { ensureAll } from "./ensure.js";
import { directiveOf, readShape } from "./notation.js";
import type { SchemaCompiler, Shape } from "./shape.js";
import { parseToken } from "./tokens.js";

/** The `output` slot, compiled. */
export interface Output {
  readonly shape: Shape;
  readonly format?: OutputFormat;
  readonly native: boolean;
  /** `undefined` where the output itself does not say. */
  readonly ensuresAll?: boolean;
}

const compiled = new WeakMap<Value, Output>();

function rootValue(source: Value, ...names: string[]): Value | undefined {
  const entries = source.kind === "dict" ? [...source.entries.values()] : [];
  const value = entries.findLast((entry) => names.includes(directiveOf(entry) ?? ""))?.value;
  return value?.dynamic ? undefined : value;
}

export function readFlag(value: Value | undefined, name: string): boolean | undefined {
  const flag = value && toJson(value);
  if (flag === undefined || typeof flag === "boolean") return flag;
  return fail(
    "invalid-value",
    `${name} is ${excerpt(flag)}.`,
    "Write true or false.",
    value?.origin,
  );
}

export function readOutput(
  source: Value,
  compileSchema: SchemaCompiler,
  report: Report = raise,
): Output {
  const known = compiled.get(source);
  if (known) return known;
  let isSound = true;
  const note: Report = (error) => {
    isSound = false;
    report(error);
  };
  const flag = (name: string): boolean | undefined =>
    attempt(note, () => readFlag(rootValue(source, name), name));
  const formatValue = rootValue(source, "$format", "$output_format");
  const format =
    formatValue && attempt(note, () => formatNamed(toJson(formatValue), formatValue.origin));
  const [native = false, ensuresAll] = [flag("$native"), flag("$ensure_all_keys")];
  const declared = readShape(source, compileSchema, note);
  const shape = ensuresAll ? ensureAll(declared) : declared;
  if (native && isSound) {
    attempt(note, () => {
      if (format && format !== "json" && format !== "auto") {
        fail(
          "native-unsupported",
          `A native schema makes the model write JSON, not ${format}.`,
          'Use the "json" format, or turn native off.',
          formatValue?.origin,
        );
      }
      if (!source.dynamic) toJsonSchema(shape, true);
    });
  }
  const output = { shape, format, native, ensuresAll };
  if (isSound) compiled.set(source, output);
  return output;
}

/** Writes options such as `$format` into a shape's root, where a prompt file has them. */
export function withRootKeys(
  source: Value,
  keys: Readonly<Record<string, Scalar | undefined>>,
): Value {
  const added = dictOf(
    Object.entries(keys).map(([name, value]) => [
      name,
      value === undefined ? undefined : data(value),
    ]),
  );
  if (added.entries.size === 0) return source;
  const text = stringOf(source);
  const isDescription =
    text !== undefined && !(source.kind === "text" && source.whole) && !parseToken(text);
  const root =
    source.kind === "dict" && source.entries.size > 0
      ? source
      : dictOf([[isDescription ? "$desc" : "$type", source]]);
  const replaced = [...added.entries.keys()].flatMap((name) =>
    name === "$format" ? [name, "$output_format"] : [name],
  );
  const kept = [...root.entries].filter(
    ([, entry]) => !replaced.includes(directiveOf(entry) ?? ""),
  );
  return dict(new Map([...added.entries, ...kept]), source.origin);
}
