// Finds the input that each case sends, and the cases that can be shown as examples.
import { withValues } from "../../project/project.js";
import type { Draft } from "../../render/draft.js";
import { Resolver } from "../../render/resolver.js";
import { fromCode } from "../../value/from-code.js";
import { toJson, type Value } from "../../value/value.js";
import { valueToJsonText } from "../../value/write-json.js";
import type { CheckedCase } from "../eval/cases/check.js";

/** The input of each case that has one. It is empty where inputs do not tell the cases apart. */
export type CaseInputs = ReadonlyMap<CheckedCase, Value>;

/** Inputs that differ only in letter case or spaces are the same input. */
export function inputKey(value: Value | undefined): string {
  if (!value) return "";
  const text = valueToJsonText(value).normalize().toLowerCase();
  return text.replace(/\s|\\[nrt]/g, "");
}

const countDistinct = (values: readonly (Value | undefined)[]): number =>
  new Set(values.map(inputKey)).size;

export function inputsOf(draft: Draft, cases: readonly CheckedCase[]): CaseInputs {
  const inputs = cases.map((one) => one.input ?? filledInput(draft, one));
  const haveOwn = countDistinct(cases.map(({ input }) => input)) > 1;
  // With `input: Translate it to ${language}.`, a case is about its other arguments.
  const showArguments =
    countDistinct(inputs) > Math.max(1, countDistinct(cases.map(({ args }) => args)) / 2);
  if (!haveOwn && !showArguments) return new Map();
  return new Map(cases.flatMap((one, index) => (inputs[index] ? [[one, inputs[index]]] : [])));
}

/** The prompt's own input with a case's arguments filled in, as data. */
function filledInput(draft: Draft, one: CheckedCase): Value | undefined {
  const resolver = new Resolver(withValues(draft, one));
  const input = resolver.slot("input");
  if (!input) return undefined;
  const filled = toJson(resolver.fillReferences(input, "input", "point"));
  return fromCode(filled, { name: "input", as: "sealed", limits: draft.settings.limits });
}

/** What a case adds to a run beside its input and arguments. */
export function contextOf({ info, chatHistory, attachment, toolResults }: CheckedCase): string {
  const values = [info, chatHistory, attachment, toolResults];
  if (values.every((value) => value === undefined)) return "";
  // Messages and media are held as objects, which `toJson` leaves out.
  return JSON.stringify(values, (key, value) => {
    if (key === "origin") return undefined;
    return value instanceof Map ? [...value] : value;
  });
}

/**
 * An example shows only an input and a reply. If the reply depends on more, such as a history or a
 * tool's result, the example would teach the model to make that up.
 */
export function canBeExample(one: CheckedCase): boolean {
  const expectsCalls = one.scorer.parts.some(
    (part) => part.isAboutCalls && JSON.stringify(part.value) !== '{"$calls":[]}',
  );
  return contextOf(one) === "" && !expectsCalls;
}
