// Opens a prompt with the values of the page's form.
import { fail } from "../../../core/errors.js";
import { excerpt, pathSteps } from "../../../core/json.js";
import type { RequestValues } from "../../../loader/request-values.js";
import { openPrompt } from "../../../project/open-prompt.js";
import { type Project, withValues } from "../../../project/project.js";
import { parseTypedJson, readAsDeclared } from "../../../project/typed-text.js";
import type { Draft } from "../../../render/draft.js";
import { Resolver } from "../../../render/resolver.js";
import { mergedValue } from "../../../slots/layer.js";
import { child, data, dict, lookup, type Value } from "../../../value/value.js";
import type { FormField, PromptRequest } from "../api.js";
import type { OpenedPrompt } from "./save/target.js";

export interface OpenedRequest extends OpenedPrompt {
  /** The sample's values, with those that were typed in their place. */
  readonly values: RequestValues;
}

/** The values are applied as a case's are, so the preview, the run and the saved case agree. */
export function openRequest(project: Project, request: PromptRequest): OpenedRequest {
  const { file, key } = request;
  const opened = openPrompt(project, file, { key, sample: request.sample });
  const { draft, sample, prompt } = opened;
  let { input, args } = sample ?? {};
  if (request.input !== undefined)
    input = readTyped(draft, ["input"], request.input, mergedValue(draft.layers, "input"));
  const defaults = new Resolver(draft).args;
  for (const [name, text] of Object.entries(request.args ?? {})) {
    const path = pathSteps(name);
    args = withValueAt(
      args,
      path,
      readTyped(draft, ["args", ...path], text, lookup(defaults, name)),
    );
  }
  const values = { ...sample, input, args };
  return { ...opened, key, values, draft: withValues(prompt.draft, values) };
}

/** Without a declared type, a field has the kind of its sample's value or of its default. */
export function kindOfValue(value: Value | undefined): FormField["kind"] {
  if (!value || value.dynamic) return "text";
  if (value.kind === "list" || value.kind === "dict") return "json";
  if (value.kind === "data" && typeof value.value === "number") return "number";
  return value.kind === "data" && typeof value.value === "boolean" ? "boolean" : "text";
}

function readTyped(draft: Draft, path: readonly string[], text: string, replaced?: Value): Value {
  const declared = readAsDeclared(draft, path, text);
  if (declared) return declared;
  const kind = kindOfValue(replaced);
  if (kind === "text") return data(text);
  const value = parseTypedJson(text, draft.settings.limits);
  if (value || kind !== "json") return value ?? data(text);
  return fail(
    "invalid-value",
    `${path.join(".")} is ${excerpt(text)}, which is not valid JSON.`,
    "Check its commas and brackets, and put text in double quotes.",
  );
}

function withValueAt(
  map: Value | undefined,
  [name, ...rest]: readonly string[],
  value: Value,
): Value {
  if (name === undefined) return value;
  const entries = new Map(map?.kind === "dict" ? map.entries : []);
  return dict(
    entries.set(name, { key: data(name), value: withValueAt(child(map, name), rest, value) }),
  );
}
