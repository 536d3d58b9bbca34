// Describes the form of a prompt: its input, its arguments and the fields of its output.
import { commonExpectOf } from "../../../commands/eval/cases/case.js";
import { tryOrReport } from "../../../core/errors.js";
import { displayPath } from "../../../loader/disk/read.js";
import {
  alternatives,
  choicesIn,
  dereference,
  isTextual,
  type Shape,
} from "../../../output/shape/shape.js";
import { type Argument, argumentsOf, needsInput } from "../../../project/arguments.js";
import { modelNameOf } from "../../../render/chosen-model.js";
import { contractOf } from "../../../render/output.js";
import { Resolver } from "../../../render/resolver.js";
import { declaredTypes } from "../../../slots/declared-types.js";
import { mergedValue } from "../../../slots/layer.js";
import { lookup, toJson, type Value } from "../../../value/value.js";
import type { FormField, PromptForm } from "../api.js";
import { kindOfValue } from "./open-request.js";
import { fileToSaveIn, type OpenedPrompt } from "./save/target.js";

/** The diagnostics name any mistake, and the form does without that part. */
const ignoreError = (): void => {};

/** `opened` has its sample, and nothing that was typed. */
export function formOf(opened: OpenedPrompt): PromptForm {
  const { draft, prompt } = opened;
  const { config, disk } = prompt.project;
  const resolver = new Resolver(draft);
  const input = mergedValue(draft.layers, "input");
  const output = tryOrReport(ignoreError, () => dereference(contractOf(resolver).shape));
  const outputFields = output?.kind === "object" ? [...output.fields] : [];
  const cases = tryOrReport(ignoreError, () => fileToSaveIn(opened, "cases"));
  return {
    samples: prompt.samples.map(({ name }) => name),
    input: fieldOf(
      "input",
      declaredTypes(draft.layers).input?.shape,
      needsInput(prompt.draft),
      input,
    ),
    args: argumentFields(argumentsOf(prompt), "", resolver.args),
    output: outputFields.map(([name, shape]) => fieldOf(name, shape, Boolean(shape.ensure))),
    model: tryOrReport(ignoreError, () => modelNameOf(draft))?.name ?? config?.defaultModel,
    hasCommonExpect: commonExpectOf(draft) !== undefined,
    casesFile: cases && displayPath(cases.path, disk),
  };
}

/** Without a declared type, `${customer.name}` has a field of its own, since text stays text. */
function argumentFields(
  { members }: Argument,
  prefix: string,
  values: Value | undefined,
): FormField[] {
  return [...members].flatMap(([name, member]) => {
    const path = prefix + name;
    if (!member.type && member.members.size > 0) return argumentFields(member, `${path}.`, values);
    return fieldOf(path, member.type?.shape, member.isRequired, lookup(values, path));
  });
}

function fieldOf(
  name: string,
  shape: Shape | undefined,
  isRequired: boolean,
  value?: Value,
): FormField {
  const kind = shape ? kindOf(shape) : kindOfValue(value);
  return {
    name,
    kind,
    choices: shape && kind === "choice" ? choicesIn(alternatives(shape)) : undefined,
    description: shape?.description,
    isRequired,
    value: value && !value.dynamic ? toJson(value) : undefined,
  };
}

function kindOf(shape: Shape): FormField["kind"] {
  const kinds = alternatives(shape)
    .map(({ kind }) => kind)
    .filter((kind) => kind !== "null");
  if (kinds.every((kind) => kind === "enum")) return "choice";
  if (kinds.every((kind) => kind === "boolean")) return "boolean";
  if (kinds.every((kind) => kind === "integer" || kind === "number")) return "number";
  return isTextual(shape) || kinds.includes("any") ? "text" : "json";
}
