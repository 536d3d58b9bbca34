// Renders a draft into a request: composes a plan, fits it to the budget and joins its messages.
// Previews, explanations and runs all use this one renderer.
import { fail } from "../core/errors.js";
import { excerpt, type Json, withoutUndefined } from "../core/json.js";
import type { Message } from "../core/messages.js";
import type { ModelOptions, ModelRequest, ToolDefinition, Trimmed } from "../core/model.js";
import type { Contract } from "../output/parse/parser.js";
import { JSON_NUMBER } from "../output/parse/raw.js";
import { BUDGET_SLOT } from "../slots/definitions/budget.js";
import { mergedValue } from "../slots/layer.js";
import { withCallableTools } from "../tools/native-with-tools.js";
import { child, type Placeholder } from "../value/value.js";
import { type Fitted, fit } from "./budget/fit.js";
import { readTokenBudget, type TokenBudget } from "./budget/token-budget.js";
import { findModel } from "./chosen-model.js";
import { compose } from "./compose.js";
import type { Draft } from "./draft.js";
import { messagesOf, requireMessages } from "./messages.js";
import { mapSlot, type OfferedTool, offeredTools, toolChoiceOf } from "./offered-tools.js";
import { contractOf } from "./output.js";
import type { Plan } from "./plan.js";
import { quotableTexts } from "./quotable.js";
import { Resolver } from "./resolver.js";

/** A request, with everything that was worked out on the way to it. */
export interface Rendering {
  readonly request: ModelRequest;
  readonly contract: Contract;
  readonly tools: ReadonlyMap<string, OfferedTool>;
  readonly plan: Plan;
  /** The plan before the budget trimmed it. */
  readonly whole: Plan;
  readonly resolver: Resolver;
  readonly trimmed: Trimmed[];
  /** The budget, which the later requests of a run are held to. */
  readonly budget: TokenBudget | undefined;
}

/**
 * Options that would change the request without the preview showing it, each with what to use
 * instead.
 */
const RESERVED_OPTIONS = new Map([
  ["messages", "chatHistory()"],
  ["tools", "tools()"],
  ["tool_choice", "toolChoice()"],
  ["toolChoice", "toolChoice()"],
  ["stream", "stream()"],
  ["n", "several runs"],
]);

const NUMERIC_OPTION =
  /^(?:temperature|top_?[pk]|max_?tokens|seed|(?:presence|frequency)_?penalty)$/i;

/** Converts a numeric option that was given as text, as by quoted YAML. Providers refuse text. */
function optionValue(name: string, value: Json, resolver: Resolver): Json {
  if (typeof value === "number" || !NUMERIC_OPTION.test(name)) return value;
  const isUnfilled = resolver.unfilled.some(({ text }) => text === value);
  if (isUnfilled) return value;
  if (typeof value === "string" && JSON_NUMBER.test(value)) return Number(value);
  return fail(
    "invalid-value",
    `The option ${name} is ${excerpt(value)}.`,
    "Give a number.",
    child(resolver.slot("options"), name)?.origin,
  );
}

function readOptions(resolver: Resolver): ModelOptions {
  const options = mapSlot(resolver, "options");
  for (const [name, instead] of RESERVED_OPTIONS) {
    if (Object.hasOwn(options, name) && options[name] !== 1) {
      const origin = resolver.slot("options")?.origin;
      fail("invalid-value", `"${name}" cannot be set through options.`, `Use ${instead}.`, origin);
    }
  }
  const given = Object.entries(options).filter(([, value]) => value !== null);
  return Object.fromEntries(
    given.map(([name, value]) => [name, optionValue(name, value, resolver)]),
  );
}

/** Renders only the messages of a request. */
export function renderMessages(draft: Draft): Message[] {
  // A budget counts the tools too. Without one, the messages need nothing else.
  if (mergedValue(draft.layers, BUDGET_SLOT)) return renderRequest(draft).request.messages;
  return requireMessages(messagesOf(compose(new Resolver(draft))));
}

/**
 * A draft's plan, whole and within its budget, with the parts of the request that the budget
 * counts.
 */
export interface Planned extends Fitted {
  readonly whole: Plan;
  readonly tools: ReadonlyMap<string, OfferedTool>;
  readonly options: ModelOptions;
  readonly budget: TokenBudget | undefined;
}

const definitionsOf = (tools: Planned["tools"]): ToolDefinition[] =>
  [...tools.values()].map((tool) => tool.definition);

/** Composes the plan, and trims it if there is a budget. */
export function planRequest(resolver: Resolver): Planned {
  const whole = compose(resolver);
  const tools = offeredTools(resolver, whole.tools);
  const options = readOptions(resolver);
  const budget = readTokenBudget(resolver, options);
  if (!budget) return { whole, plan: whole, trimmed: [], tools, options, budget };
  const extras = { tools: definitionsOf(tools), responseFormat: whole.output?.responseFormat };
  return { whole, ...fit(whole, extras, budget, resolver), tools, options, budget };
}

export function renderRequest(draft: Draft): Rendering {
  const resolver = new Resolver(draft);
  const { whole, plan, trimmed, tools, options, budget } = planRequest(resolver);
  const followUp = plan.followUp.map(({ message }) => message);
  const request = withoutUndefined({
    messages: requireMessages(messagesOf(plan)),
    tools: definitionsOf(tools),
    toolChoice: toolChoiceOf(resolver, tools, followUp),
    responseFormat: plan.output?.responseFormat,
    options,
    metadata: mapSlot(resolver, "metadata"),
  });
  const contract = contractOf(resolver, plan.output, () => quotableTexts(resolver, plan.sections));
  return {
    request: withCallableTools(request, findModel(draft)),
    contract,
    tools,
    plan,
    whole,
    resolver,
    trimmed,
    budget,
  };
}

/** The names of the placeholders, each once. */
export function placeholderNames(placeholders: readonly Placeholder[]): string[] {
  return [...new Set(placeholders.map(({ name }) => name))];
}
