// Reads text from a command line or a spreadsheet's cell as the type that the prompt declares.
import { tryOrReport } from "../core/errors.js";
import type { Scalar } from "../core/json.js";
import type { Limits } from "../core/limits.js";
import { LoadLimits } from "../loader/load-limits.js";
import { parseJson } from "../loader/parse-json.js";
import {
  matchChoice,
  parseLooseBoolean,
  parseLooseNumber,
} from "../output/parse/coercion/loose-scalars.js";
import { isOfKind } from "../output/shape/mismatch.js";
import {
  allowsNull,
  alternatives,
  type DereferencedShape,
  isContainer,
  type Shape,
} from "../output/shape/shape.js";
import type { Draft } from "../render/draft.js";
import { declaredTypes } from "../slots/declared-types.js";
import { fromCode } from "../value/from-code.js";
import { data, toJson, type Value } from "../value/value.js";

export interface TextOptions {
  /** Whether numbers are written as `1,5`, as in a sheet that is saved with semicolons. */
  readonly hasDecimalComma?: boolean;
}

/** The type of the field `name`, where the shape says so. */
function memberShape(shape: Shape | undefined, name: string): Shape | undefined {
  for (const option of shape ? alternatives(shape) : []) {
    if (option.kind === "map") return option.value;
    if (option.kind === "object" && option.fields.has(name)) return option.fields.get(name);
  }
  return undefined;
}

/** The declared type at a path such as `["input"]` or `["args", "customer", "age"]`. */
export function declaredShapeAt({ layers }: Draft, path: readonly string[]): Shape | undefined {
  const { input, args } = declaredTypes(layers);
  const [part, name = "", ...steps] = path;
  if (part === "input") return path.slice(1).reduce(memberShape, input?.shape);
  return part === "args" ? steps.reduce(memberShape, args?.get(name)?.shape) : undefined;
}

/** In `1.000` and `1,000` the mark may group thousands, or start a fraction. */
const ONE_MARK = /^[-+]?[1-9]\d{0,2}[.,]\d{3}$/;

function readNumber(text: string, isWhole: boolean, options: TextOptions): number | undefined {
  const isAmbiguous = options.hasDecimalComma || (isWhole && text.includes("."));
  if (ONE_MARK.test(text) && isAmbiguous) return undefined;
  const isCommaDecimal = options.hasDecimalComma && /^[-+]?\d+,\d+$/.test(text);
  return parseLooseNumber(isCommaDecimal ? text.replace(",", ".") : text, isWhole);
}

function readScalar(
  text: string,
  shape: DereferencedShape,
  options: TextOptions,
): Scalar | undefined {
  switch (shape.kind) {
    case "integer":
    case "number":
      return readNumber(text, shape.kind === "integer", options);
    case "boolean":
      return text === "1" || text === "0" ? text === "1" : parseLooseBoolean(text);
    case "enum":
      return matchChoice(text, shape);
    default:
      return undefined;
  }
}

/** The loader's parser keeps the digits of long ids. The copy drops its line numbers. */
export function parseTypedJson(text: string, limits: Limits): Value | undefined {
  const parsed = tryOrReport(
    () => {},
    () => parseJson({ text }, new LoadLimits(limits)),
  );
  return parsed && fromCode(toJson(parsed), { name: "the text", as: "sealed", limits });
}

/**
 * The text as the type that is declared at `path`, or `undefined` if none is. Text that cannot be
 * read as that type stays text, so that the check of the types then names it.
 */
export function readAsDeclared(
  draft: Draft,
  path: readonly string[],
  text: string,
  options: TextOptions = {},
): Value | undefined {
  const shape = declaredShapeAt(draft, path);
  if (!shape) return undefined;
  const kinds = alternatives(shape);
  if (kinds.some((kind) => isOfKind(data(text), kind))) return data(text);
  const trimmed = text.trim();
  for (const kind of kinds) {
    const scalar = readScalar(trimmed, kind, options);
    if (scalar !== undefined) return data(scalar);
  }
  if (allowsNull(shape) && /^(?:null)?$/i.test(trimmed)) return data(null);
  const isJson = kinds.some(isContainer) && /^[[{]/.test(trimmed);
  return (isJson ? parseTypedJson(trimmed, draft.settings.limits) : undefined) ?? data(text);
}
