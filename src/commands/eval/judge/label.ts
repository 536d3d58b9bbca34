// One label: a person's decision on whether a value meets a criterion. It is read as a case of the
// judge's prompt, whose input is the question and which expects that decision.
import { fail } from "../../../core/errors.js";
import { excerpt } from "../../../core/json.js";
import type { Limits } from "../../../core/limits.js";
import { REQUEST_KEYS, type RequestValues } from "../../../loader/request-values.js";
import { child, isNull, stringOf, toJson, type Value } from "../../../value/value.js";
import { questionFor } from "./question.js";

const FORMAT_VERSION = 1;
const OWN_KEYS = ["v", "criterion", "value", "pass"];
const FORM = '{"v": 1, "criterion": "It is polite.", "input": ..., "value": ..., "pass": true}';

/** A label may be a copy of a case, so it may also have an `expect`, which is not used. */
export const LABEL_KEYS: readonly string[] = [...OWN_KEYS, "id", ...REQUEST_KEYS, "expect"];

/** Whether a row in a file of cases is a label. One missing key is a mistake in a label. */
export function isLabel(row: Value): boolean {
  const has = (key: string): boolean => child(row, key) !== undefined;
  return has("v") && has("criterion") && (has("value") || has("pass"));
}

export interface LabelCase {
  readonly input: Value;
  readonly expect: { readonly pass: boolean };
}

/** `readValues` reads the keys that a label shares with a case. */
export function readLabel(row: Value, readValues: () => RequestValues, limits: Limits): LabelCase {
  const required = (key: string): Value => {
    const found = child(row, key);
    if (found && !isNull(found)) return found;
    return fail("invalid-case", `This label has no "${key}".`, `Write each label as ${FORM}.`);
  };
  const refuse = (key: string, fix: string): never =>
    fail("invalid-case", `The "${key}" of this label is ${excerpt(toJson(required(key)))}.`, fix);

  if (toJson(required("v")) !== FORMAT_VERSION)
    refuse("v", 'This release reads only "v": 1. For a later version, upgrade slotwise.');
  const criterion = stringOf(required("criterion"))?.trim();
  if (!criterion) return refuse("criterion", "Give the sentence of a $judge.");
  const pass = toJson(required("pass"));
  if (typeof pass !== "boolean") return refuse("pass", "Write true or false, without quotes.");
  return {
    input: questionFor(criterion, required("value"), readValues(), limits),
    expect: { pass },
  };
}
