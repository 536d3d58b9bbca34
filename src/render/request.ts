// The one renderer: previews, explanations and requests all come from here.
import { fail } from "../core/errors.js";
import { excerpt, type Json, withoutUndefined } from "../core/json.js";
import type { Message } from "../core/messages.js";
import type { ModelRequest, Trimmed } from "../core/model.js";
import type { Contract } from "../reply/parser.js";
import { JSON_NUMBER } from "../reply/raw.js";
import { child, type Placeholder } from "../value/value.js";
import { type Composition, compose } from "./compose.js";
import type { Draft } from "./draft.js";
import { messagesOf, nonEmpty } from "./messages.js";
import { mapSlot, type OfferedTool, offeredTools, toolChoiceOf } from "./offered-tools.js";
import { contractOf } from "./output.js";
import { quotableTexts } from "./quotable.js";
import { Resolver } from "./resolver.js";

export interface Rendering {
  readonly request: ModelRequest;
  readonly contract: Contract;
  readonly tools: ReadonlyMap<string, OfferedTool>;
  readonly composition: Composition;
  readonly resolver: Resolver;
  readonly trimmed: Trimmed[];
}

/** Options that would replace a part of the request behind the preview's back. */
const RESERVED_OPTIONS = new Map([
  ["messages", "chatHistory()"],
  ["tools", "tools()"],
  ["tool_choice", "toolChoice()"],
  ["toolChoice", "toolChoice()"],
  ["stream", "stream()"],
  ["n", "several runs"],
]);

const NUMERIC_OPTION = /^(?:temperature|top_?[pk]|max_?tokens|seed|(?:presence|frequency)_?penalty)$/i;

/** `--set` and quoted YAML give a number as text, which providers refuse. */
function optionValue(name: string, value: Json, resolver: Resolver): Json {
  if (typeof value === "number" || !NUMERIC_OPTION.test(name) || resolver.unfilled.some(({ text }) => text === value))
    return value;
  if (typeof value === "string" && JSON_NUMBER.test(value)) return Number(value);
  return fail(
    "invalid-value",
    `The option ${name} is ${excerpt(value)}.`,
    "Give a number.",
    child(resolver.slot("options"), name)?.origin,
  );
}

export function renderMessages(draft: Draft): Message[] {
  return nonEmpty(messagesOf(compose(new Resolver(draft))));
}

export function renderRequest(draft: Draft): Rendering {
  const resolver = new Resolver(draft);
  const composition = compose(resolver);
  const tools = offeredTools(resolver, composition.tools);
  const options = mapSlot(resolver, "options");
  for (const [name, instead] of RESERVED_OPTIONS) {
    if (Object.hasOwn(options, name) && options[name] !== 1)
      fail(
        "invalid-value",
        `"${name}" cannot be set through options.`,
        `Use ${instead}.`,
        resolver.slot("options")?.origin,
      );
  }
  const request = withoutUndefined({
    messages: nonEmpty(messagesOf(composition)),
    tools: [...tools.values()].map(({ definition }) => definition),
    toolChoice: toolChoiceOf(
      resolver,
      tools,
      composition.followUp.map(({ message }) => message),
    ),
    responseFormat: composition.output?.responseFormat,
    options: Object.fromEntries(
      Object.entries(options).flatMap(([name, value]) =>
        value === null ? [] : [[name, optionValue(name, value, resolver)]],
      ),
    ),
    metadata: mapSlot(resolver, "metadata"),
  });
  const contract = contractOf(resolver, composition.output, () => quotableTexts(resolver, composition.sections));
  return { request, contract, tools, composition, resolver, trimmed: [] };
}

export function namesOf(placeholders: readonly Placeholder[]): string[] {
  return [...new Set(placeholders.map(({ name }) => name))];
}
