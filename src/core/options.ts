// Checks of the options that callers pass.
import { fail } from "./errors.js";
import { excerpt, isRecord } from "./json.js";
import type { Model } from "./model.js";
import { suggestName } from "./suggest.js";

/** A misspelt option would otherwise be ignored in silence. */
export function checkOptions(options: unknown, known: readonly string[], owner: string): void {
  if (!isRecord(options)) {
    fail(
      "invalid-value",
      `The options of ${owner} are ${excerpt(options)}.`,
      `Pass an object with: ${known.join(", ")}.`,
    );
  }
  for (const key of Object.keys(options)) {
    if (!known.includes(key))
      fail("unknown-key", `"${key}" is not an option of ${owner}.`, suggestName(key, known));
  }
}

export function checkCount(value: unknown, name: string, least = 0): void {
  if (value === Infinity || (Number.isInteger(value) && (value as number) >= least)) return;
  fail(
    "invalid-value",
    `${name} is ${typeof value === "number" ? value : excerpt(value)}.`,
    `Give a whole number of at least ${least}.`,
  );
}

export const isModel = (value: unknown): value is Model =>
  typeof Object(value).stream === "function";

export function checkModel(model: unknown): asserts model is Model {
  if (isModel(model)) return;
  fail(
    "missing-model",
    `The model is ${isRecord(model) ? "an object without a stream() method" : excerpt(model)}.`,
    "Pass openaiCompatible({ baseURL, model }), or fromAiSdk(model) for an AI SDK model.",
  );
}
