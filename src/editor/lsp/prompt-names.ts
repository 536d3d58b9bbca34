// The names and choices that a prompt defines itself: its arguments, sections and output fields.
import { tryOrReport } from "../../core/errors.js";
import type { Scalar } from "../../core/json.js";
import { readShape } from "../../output/shape/notation.js";
import { alternatives, choicesIn, type Shape } from "../../output/shape/shape.js";
import { type Argument, argumentsOf } from "../../project/arguments.js";
import type { ProjectPrompt } from "../../project/project.js";
import { hasTitle } from "../../render/titles.js";
import { declaredTypes } from "../../slots/declared-types.js";
import { mergedValue } from "../../slots/layer.js";
import { isCustomSlot } from "../../slots/names.js";
import { ignoreError } from "./cursor.js";
import type { Step } from "./scalars.js";

/** The keys and the values that fit at one place. */
export interface Names {
  readonly keys: readonly string[];
  readonly values: readonly Scalar[];
}

const NO_NAMES: Names = { keys: [], values: [] };

function pathsOf({ members }: Argument): string[] {
  return [...members].flatMap(([name, member]) => [
    name,
    ...pathsOf(member).map((path) => `${name}.${path}`),
  ]);
}

/** Such as `customer` and `customer.name`. */
export function argumentNames(prompt: ProjectPrompt): string[] {
  const found = tryOrReport(ignoreError, () => argumentsOf(prompt));
  return found ? pathsOf(found) : [];
}

/** Such as `INFO`. The input is always there, since code gives it later. */
export function pointerNames({ draft: { layers } }: ProjectPrompt): string[] {
  const slots = new Set(["input", ...layers.agent.keys(), ...layers.execution.keys()]);
  const titled = [...slots].filter((slot) => hasTitle(slot) || isCustomSlot(slot));
  return titled.map((slot) => slot.toUpperCase());
}

function namesInShape(shape: Shape | undefined, path: readonly Step[]): Names {
  let options = shape ? alternatives(shape) : [];
  for (const step of path) {
    options = options.flatMap((option) => {
      if (option.kind === "list" && typeof step === "number") return alternatives(option.item);
      const field = option.kind === "object" ? option.fields.get(String(step)) : undefined;
      return field ? alternatives(field) : [];
    });
  }
  const booleans = options.some(({ kind }) => kind === "boolean") ? [true, false] : [];
  return {
    keys: options.flatMap((option) => (option.kind === "object" ? [...option.fields.keys()] : [])),
    values: [...choicesIn(options), ...booleans],
  };
}

function outputShape({ draft: { layers, settings } }: ProjectPrompt): Shape | undefined {
  const output = mergedValue(layers, "output");
  const { compileSchema } = settings.host;
  return output && tryOrReport(ignoreError, () => readShape(output, compileSchema, ignoreError));
}

/** What fits in the prompt's `args`, `input` or `.expect`, or in those of a sample. */
export function namesAt(prompt: ProjectPrompt, path: readonly Step[]): Names {
  if (path.at(-1) === "$if") return { keys: argumentNames(prompt), values: argumentNames(prompt) };
  if (path.includes("$if"))
    return namesAt(prompt, ["args", ...path.slice(path.indexOf("$if") + 1)]);
  const types = declaredTypes(prompt.draft.layers);
  const [key, ...rest] = path;
  switch (key) {
    case ".samples":
      return namesAt(prompt, rest.slice(1));
    case ".agent":
    case ".execution":
      return namesAt(prompt, rest);
    case ".expect":
    case "expect":
    case "reply":
      return namesInShape(outputShape(prompt), rest);
    case "input":
      return namesInShape(types.input?.shape, rest);
    case "args":
      if (rest.length > 0)
        return namesInShape(types.args?.get(String(rest[0]))?.shape, rest.slice(1));
      return { keys: argumentNames(prompt).filter((name) => !name.includes(".")), values: [] };
    default:
      return NO_NAMES;
  }
}
