// Writes each worked example in the format that the reply must have, so that a model which copies
// an example gives a reply that can be parsed.
import type { Origin } from "../core/source.js";
import { FORMATS } from "../output/formats/choose.js";
import { EXAMPLE_LABELS } from "../output/instructions/labels.js";
import { TEXT_SHAPE } from "../output/parse/read-reply.js";
import { type WrittenReply, writeReply } from "../output/parse/write-reply.js";
import { type Line, partsIn, splitIntoLines } from "../value/lines.js";
import { child, data, itemsOf, list, toJson, type Value } from "../value/value.js";
import { type Body, bodyOf, bodyOfLines } from "./body.js";
import { RenderCache } from "./cache.js";
import type { Settings } from "./draft.js";
import type { OutputPlan, PlanExample, Turn } from "./plan.js";

/** What decides how examples are written. */
export interface ExampleForm {
  readonly output: OutputPlan | undefined;
  readonly settings: Settings;
  readonly asTurns: boolean;
  /** Whether an example's turn has the input's title, because the instructions point to it. */
  readonly titlesInput: boolean;
}

const cache = new RenderCache<readonly PlanExample[] | undefined>();

/** Splits a worked example, which is a map of exactly `input` and `output`. */
export function splitExample(
  example: Value,
): { readonly input: Value; readonly output: Value } | undefined {
  const [input, output] = [child(example, "input"), child(example, "output")];
  return input && output && example.kind === "dict" && example.entries.size === 2
    ? { input, output }
    : undefined;
}

/** An example's output as a reply, or why it cannot be one. */
export function writeExampleReply(
  value: Value,
  output: OutputPlan | undefined,
  { limits }: Settings,
): WrittenReply {
  const format = output && FORMATS[output.format];
  return writeReply(toJson(value), {
    shape: output?.shape ?? TEXT_SHAPE,
    format,
    paths: output?.paths ?? [],
    limits,
  });
}

/**
 * Writes each example. Returns `undefined` if none can be written as a reply; the slot is then
 * rendered like any other data.
 */
export function workedExamples(
  value: Value,
  form: ExampleForm,
): readonly PlanExample[] | undefined {
  const { output, settings, asTurns, titlesInput } = form;
  if (!output && !asTurns) return undefined;
  return cache.get(value, [output, settings, asTurns, titlesInput], () => {
    const items = itemsOf(value);
    const worked = items.map((item) => asReply(item, form));
    if (!worked.some(Boolean)) return undefined;
    const asData = (item: Value): PlanExample => ({
      value: item,
      body: bodyOf(list([item]), settings.titles),
    });
    return items.map((item, index) => worked[index] ?? asData(item));
  });
}

function asReply(
  example: Value,
  { output, settings, asTurns, titlesInput }: ExampleForm,
): PlanExample | undefined {
  const halves = splitExample(example);
  const text = halves && writeExampleReply(halves.output, output, settings).text;
  if (!halves || text === undefined) return undefined;
  const { titles } = settings;
  const input = bodyOf(halves.input, titles);
  const reply = data(text, halves.output.origin);
  const label = (name: string, { origin }: Value): Line => ({ text: name, origin });
  if (!asTurns) {
    const lines = [
      label(EXAMPLE_LABELS.input, halves.input),
      ...withoutLastBreak(input),
      label(EXAMPLE_LABELS.reply, halves.output),
      ...withoutLastBreak(bodyOf(reply, titles)),
    ];
    return { value: example, body: bodyOfLines(lines) };
  }
  // Servers refuse an empty message.
  if (input.text.trim() === "" || text.trim() === "") return undefined;
  const question = titlesInput
    ? bodyOfLines([label(titles.heading("input"), halves.input), ...input.lines()])
    : input;
  const answer = bodyOfLines(splitIntoLines(partsIn(reply)));
  return {
    value: example,
    turns: [turn("user", question, example.origin), turn("assistant", answer, example.origin)],
  };
}

function turn(role: "user" | "assistant", body: Body, origin: Origin | undefined): Turn {
  return { slot: "examples", message: { role, content: body.text }, body, origin };
}

function withoutLastBreak(body: Body): readonly Line[] {
  return body.text.endsWith("\n") ? body.lines().slice(0, -1) : body.lines();
}

/** The section of the examples that are not sent as turns, with a blank line between them. */
export function examplesBody(examples: readonly PlanExample[]): Body {
  const blocks = examples.flatMap(({ body, value }) =>
    body ? [{ text: "", origin: value.origin }, ...body.lines()] : [],
  );
  return bodyOfLines(blocks.slice(1));
}
