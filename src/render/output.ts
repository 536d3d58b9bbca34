// Reads the `output` slot into the instructions for the model and the contract for its reply.
import { fail } from "../core/errors.js";
import { deepFreeze } from "../core/json.js";
import { chooseFormat, FORMATS } from "../output/formats/choose.js";
import { alsoRequired, OUTPUT_CUE } from "../output/instructions/labels.js";
import type { Contract } from "../output/parse/parser.js";
import { TEXT_SHAPE } from "../output/parse/read-reply.js";
import { toJsonSchema } from "../output/schema/to-json-schema.js";
import { ensureAll, ensurePath, isPathDescribed } from "../output/shape/ensure.js";
import { readFlag, readOutput } from "../output/shape/output.js";
import { rulesIn } from "../slots/definitions/output.js";
import type { Line } from "../value/lines.js";
import { itemsOf, stringOf, type Value } from "../value/value.js";
import { type Body, bodyOfLines } from "./body.js";
import { RenderCache } from "./cache.js";
import type { Settings } from "./draft.js";
import type { OutputPlan } from "./plan.js";
import { quotableTexts } from "./quotable.js";
import type { Resolver } from "./resolver.js";

const cache = new RenderCache<OutputPlan>();

/** What the `output` slot asks for, or `undefined` if the reply is free text. */
export function outputPlan(resolver: Resolver): OutputPlan | undefined {
  const output = resolver.slot("output");
  const ensureKeys = resolver.slot("ensure_keys");
  if (!output) {
    if (!ensureKeys) return undefined;
    const problem = "ensureKeys needs an output to look for its paths in.";
    return fail("invalid-value", problem, "Call output(shape) too.", ensureKeys.origin);
  }
  const source = resolver.fillReferences(output, "output", "point");
  const keys = ensureKeys && resolver.fillReferences(ensureKeys, "ensure_keys", "leave");
  const allKeys = resolver.slot("ensure_all_keys");
  const { settings } = resolver;
  return cache.get(source, [keys, allKeys, settings], () =>
    planOutput(source, keys, allKeys, settings),
  );
}

function planOutput(
  source: Value,
  keys: Value | undefined,
  allKeys: Value | undefined,
  settings: Settings,
): OutputPlan {
  const output = readOutput(source, settings.host.compileSchema);
  const paths = itemsOf(keys).map((item) => stringOf(item) ?? "");
  // The output's own `$ensure_all_keys` wins over the slot of that name.
  const ensuresAll =
    output.ensuresAll === undefined && !allKeys?.dynamic && readFlag(allKeys, "$ensure_all_keys");
  const shape = paths.reduce(ensurePath, ensuresAll ? ensureAll(output.shape) : output.shape);
  const format = output.native
    ? "json"
    : chooseFormat(output.format ?? settings.defaultOutputFormat, shape);

  const lines: Line[] = [...FORMATS[format].describe(shape)];
  const extraPaths = paths.filter((path) => !isPathDescribed(shape, path));
  if (extraPaths.length > 0) lines.push({ text: alsoRequired(extraPaths) });
  // The reminder says that the shape's keys are the only ones, which extra paths would contradict.
  const reminder = extraPaths.length === 0 ? FORMATS[format].remind?.(shape) : undefined;
  return {
    shape,
    format,
    paths,
    instructions: bodyOfLines(lines),
    instructionsWithCue: withCue(lines),
    reminderWithCue: reminder && withCue(reminder),
    responseFormat: output.native
      ? deepFreeze({
          type: "json_schema",
          name: "output",
          schema: toJsonSchema(shape, true),
          strict: true,
        })
      : undefined,
  };
}

function withCue(lines: readonly Line[]): Body {
  return bodyOfLines([...lines, { text: "" }, { text: OUTPUT_CUE }]);
}

/** What a reply to this draft must meet. `sources` gives the texts that it may quote. */
export function contractOf(
  resolver: Resolver,
  plan = outputPlan(resolver),
  sources = (): string[] => quotableTexts(resolver),
): Contract {
  return {
    shape: plan?.shape ?? TEXT_SHAPE,
    format: plan && FORMATS[plan.format],
    paths: plan?.paths ?? [],
    rules: rulesIn(resolver.slot("validate")),
    limits: resolver.settings.limits,
    sources,
  };
}
