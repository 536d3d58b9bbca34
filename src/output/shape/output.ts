// Compiles the `output` slot: its shape, and the options such as `$format` at the shape's root.
import { type ErrorHandler, fail, throwError, tryOrReport } from "../../core/errors.js";
import { type OutputFormat, parseFormatName } from "../../core/format-names.js";
import { excerpt, type Scalar } from "../../core/json.js";
import { mapBranches } from "../../value/conditions.js";
import { type Dict, data, dict, dictOf, stringOf, toJson, type Value } from "../../value/value.js";
import { toJsonSchema } from "../schema/to-json-schema.js";
import { ensureAll } from "./ensure.js";
import { directiveOf, readShape } from "./notation.js";
import type { SchemaCompiler, Shape } from "./shape.js";
import { parseToken } from "./type-tokens.js";

/** The `output` slot, compiled. */
export interface Output {
  readonly shape: Shape;
  readonly format?: OutputFormat;
  readonly native: boolean;
  /** `undefined` where the output itself does not say. */
  readonly ensuresAll?: boolean;
}

/** An output with a mistake is not cached, so that each reading reports the mistake. */
const cache = new WeakMap<Value, Output>();

/** The last value given under any of these names, unless it still holds a placeholder. */
function rootOption(source: Value, ...names: string[]): Value | undefined {
  const entries = source.kind === "dict" ? [...source.entries.values()] : [];
  const value = entries.findLast((entry) => names.includes(directiveOf(entry) ?? ""))?.value;
  return value?.dynamic ? undefined : value;
}

/** A value that must be `true` or `false`, if it is given. `name` is for the error. */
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

/** Compiles an output. Each mistake goes to `report`, which throws by default. */
export function readOutput(
  source: Value,
  compileSchema: SchemaCompiler,
  report: ErrorHandler = throwError,
): Output {
  const cached = cache.get(source);
  if (cached) return cached;
  let isValid = true;
  const onError: ErrorHandler = (error) => {
    isValid = false;
    report(error);
  };
  const flag = (name: string): boolean | undefined =>
    tryOrReport(onError, () => readFlag(rootOption(source, name), name));
  const formatValue = rootOption(source, "$format", "$output_format");
  const format =
    formatValue &&
    tryOrReport(onError, () => parseFormatName(toJson(formatValue), formatValue.origin));
  const native = flag("$native") ?? false;
  const ensuresAll = flag("$ensure_all_keys");
  const declared = readShape(source, compileSchema, onError);
  const shape = ensuresAll ? ensureAll(declared) : declared;
  if (native && isValid) {
    tryOrReport(onError, () => {
      checkNativeFormat(format, formatValue);
      // This throws for a shape that a native schema cannot express.
      if (!source.dynamic) toJsonSchema(shape, true);
    });
  }
  const output = { shape, format, native, ensuresAll };
  if (isValid) cache.set(source, output);
  return output;
}

function checkNativeFormat(format: OutputFormat | undefined, source: Value | undefined): void {
  if (!format || format === "json" || format === "auto") return;
  fail(
    "native-unsupported",
    `A native schema makes the model write JSON, not ${format}.`,
    'Use the "json" format, or turn native off.',
    source?.origin,
  );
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
  if (source.kind === "conditional")
    return mapBranches(source, (branch) => withRootKeys(branch, keys));
  const replaced = [...added.entries.keys()].flatMap((name) =>
    name === "$format" ? [name, "$output_format"] : [name],
  );
  const kept = [...asFieldMap(source).entries].filter(
    ([, entry]) => !replaced.includes(directiveOf(entry) ?? ""),
  );
  return dict(new Map([...added.entries, ...kept]), source.origin);
}

/** The shape as a map that can take more keys: `"int"` becomes `{ $type: "int" }`. */
function asFieldMap(source: Value): Dict {
  if (source.kind === "dict" && source.entries.size > 0) return source;
  const text = stringOf(source);
  const isWholePlaceholder = source.kind === "text" && source.whole;
  const isDescription =
    source.kind === "join" || (text !== undefined && !isWholePlaceholder && !parseToken(text));
  return dictOf([[isDescription ? "$desc" : "$type", source]]);
}
