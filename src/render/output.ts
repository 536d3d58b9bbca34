// What the output slot asks of a reply: the words that tell the model, and the contract that checks it.
import { fail } from "../core/errors.js";
import type { OutputFormat } from "../core/format-names.js";
import { deepFreeze } from "../core/json.js";
import { memoByIdentity } from "../core/memo.js";
import { chooseFormat, FORMATS } from "../output/formats/choose.js";
import type { Contract } from "../output/parse/parser.js";
import { TEXT_SHAPE } from "../output/parse/read-reply.js";
import { toJsonSchema } from "../output/schema/to-json-schema.js";
import { ensureAll, ensurePath, isDescribed } from "../output/shape/ensure.js";
import { readFlag, readOutput } from "../output/shape/output.js";
import { rulesIn } from "../slots/definitions/output.js";
import { itemsOf, stringOf, type Value } from "../value/value.js";
import { type Body, bodyOfLines } from "./body.js";
import type { OutputPlan } from "./plan.js";
import { quotableTexts } from "./quotable.js";
import type { Resolver } from "./resolver.js";

interface Planned {
  readonly keys: Value | undefined;
  readonly all: Value | undefined;
  readonly fallback: OutputFormat;
  readonly plan: OutputPlan;
}

/** Without it, a small model goes on with the prompt, where it should begin its answer. */
export const withCue: (instructions: Body) => Body = memoByIdentity((instructions: Body) =>
  bodyOfLines([...instructions.lines(), { text: "" }, { text: "[OUTPUT]:" }]),
);

const planned = new WeakMap<Value, Planned>();

export function outputPlan(resolver: Resolver): OutputPlan | undefined {
  const [supplied, given] = [resolver.slot("output"), resolver.slot("ensure_keys")];
  if (!supplied)
    return (
      given &&
      fail(
        "invalid-value",
        "ensureKeys needs an output to look for its paths in.",
        "Call output(shape) too.",
        given.origin,
      )
    );
  const source = resolver.finished(supplied, "output", "point");
  const keys = given && resolver.finished(given, "ensure_keys", "leave");
  const [all, fallback] = [resolver.slot("ensure_all_keys"), resolver.settings.defaultOutputFormat];
  const known = planned.get(source);
  if (known && known.keys === keys && known.all === all && known.fallback === fallback)
    return known.plan;
  const output = readOutput(source, resolver.settings.host.compileSchema);
  const paths = itemsOf(keys).map((item) => stringOf(item) ?? "");
  const ensuresAll =
    output.ensuresAll === undefined && !all?.dynamic && readFlag(all, "$ensure_all_keys");
  const shape = paths.reduce(ensurePath, ensuresAll ? ensureAll(output.shape) : output.shape);
  const format = output.native ? "json" : chooseFormat(output.format ?? fallback, shape);
  const untold = paths.filter((path) => !isDescribed(shape, path));
  const lines = [
    ...FORMATS[format].describe(shape),
    ...(untold.length > 0
      ? [{ text: `Also required: ${untold.map((path) => JSON.stringify(path)).join(", ")}` }]
      : []),
  ];
  // The reminder names the shape's keys as the only ones.
  const reminder = untold.length === 0 ? FORMATS[format].remind?.(shape) : undefined;
  const plan: OutputPlan = {
    shape,
    format,
    paths,
    instructions: bodyOfLines(lines),
    reminder: reminder && bodyOfLines(reminder),
    responseFormat: output.native
      ? deepFreeze({
          type: "json_schema",
          name: "output",
          schema: toJsonSchema(shape, true),
          strict: true,
        })
      : undefined,
  };
  planned.set(source, { keys, all, fallback, plan });
  return plan;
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
