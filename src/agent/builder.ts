// The setters that an Agent and an Execution share.
import type { MediaPart } from "../core/messages.js";
import type { ModelOptions, ToolChoice } from "../core/model.js";
import type { Media } from "../media/media.js";
import type { ShapeInput } from "../output/shape/infer.js";
import type { Rule } from "../output/shape/validate.js";
import type { MessageInput } from "../prompts/messages.js";
import type { Prompt } from "../prompts/prompt.js";
import { BUDGET_SLOT, type BudgetOptions } from "../slots/definitions/budget.js";
import { META_SLOT, type PromptMeta } from "../slots/definitions/meta.js";
import { parseSlotKey, type SlotKey } from "../slots/names.js";
import type { Tool, ToolGroup } from "../tools/tools.js";
import type { ArgsInput, BuilderTypes, Next, Result, ResultAfterSet } from "./builder-types.js";
import { Previews } from "./previews.js";
import type {
  AnyOptions,
  AttachmentOptions,
  ExamplesOptions,
  OutputOptions,
  SetOptions,
} from "./write-slot.js";

/** Text, or anything that JSON can hold. `null` removes the slot. */
export type SlotInput = string | number | boolean | object | null;

type OneOrMany<T> = T | readonly T[] | null;

const NO_PATH: readonly string[] = [];

/** The setters that an Agent and an Execution share. */
export abstract class Builder<Self extends BuilderTypes, T, Args, Missing> extends Previews<T> {
  /** @internal */
  protected abstract write(key: SlotKey, value: unknown, options?: AnyOptions): unknown;

  #set<Returned>(name: string, value: unknown, options?: AnyOptions): Returned {
    return this.#setKey({ name, path: NO_PATH }, value, options);
  }

  #setKey<Returned>(key: SlotKey, value: unknown, options?: AnyOptions): Returned {
    return this.write(key, value, options) as Returned;
  }

  /** Who the model is. It opens the system message. */
  role<const O extends SetOptions>(value: SlotInput, options?: O): Next<Self, O, T, Args, Missing> {
    return this.#set("role", value, options);
  }

  /** Standing rules, in the system message after the role. */
  system<const O extends SetOptions>(
    value: SlotInput,
    options?: O,
  ): Next<Self, O, T, Args, Missing> {
    return this.#set("system", value, options);
  }

  /** A developer message, after the system message. */
  developer<const O extends SetOptions>(
    value: SlotInput,
    options?: O,
  ): Next<Self, O, T, Args, Missing> {
    return this.#set("developer", value, options);
  }

  /** Background facts, as data: the agent's in the system message, an execution's in the user message. */
  info<const O extends SetOptions>(value: SlotInput, options?: O): Next<Self, O, T, Args, Missing> {
    return this.#set("info", value, options);
  }

  /** What to do. This is authored text, so put a user's words in `input` or `args`. */
  instruct<const O extends SetOptions>(
    value: SlotInput,
    options?: O,
  ): Next<Self, O, T, Args, Missing> {
    return this.#set("instruct", value, options);
  }

  /** Examples, as data. A map of `input` and `output` is written as the reply that it stands for. */
  examples<const O extends ExamplesOptions>(
    value: SlotInput,
    options?: O,
  ): Next<Self, O, T, Args, Missing> {
    return this.#set("examples", value, options);
  }

  /** The question or payload, as data. */
  input<const O extends SetOptions>(
    value: SlotInput,
    options?: O,
  ): Next<Self, O, T, Args, Missing> {
    return this.#set("input", value, options);
  }

  /** The shape of the reply, from which the result's type is inferred. */
  output<const S extends ShapeInput | null, const O extends OutputOptions>(
    shape: S,
    options?: O,
  ): Next<Self, O, Result<S, O>, Args, Missing> {
    return this.#set("output", shape, options);
  }

  /** A `Prompt`, or the name of one in the agent's registry. */
  prompt<const O extends SetOptions>(
    promptOrName: Prompt | string | null,
    options?: O,
  ): Next<Self, O, T, Args, Missing> {
    return this.#set("prompt", promptOrName, options);
  }

  /** Earlier messages, sent before the user message. */
  chatHistory<const O extends SetOptions>(
    messages: OneOrMany<MessageInput>,
    options?: O,
  ): Next<Self, O, T, Args, Missing> {
    return this.#set("chat_history", messages, options);
  }

  /** Messages sent after the user message, such as a tool call and its results. */
  followUp<const O extends SetOptions>(
    messages: OneOrMany<MessageInput>,
    options?: O,
  ): Next<Self, O, T, Args, Missing> {
    return this.#set("follow_up", messages, options);
  }

  /** Media for the user message. */
  attachment<const O extends AttachmentOptions>(
    media: OneOrMany<Media | MediaPart>,
    options?: O,
  ): Next<Self, O, T, Args, Missing> {
    return this.#set("attachment", media, options);
  }

  /** The tools and tool groups on offer. */
  tools<const O extends SetOptions>(
    tools: OneOrMany<Tool | ToolGroup>,
    options?: O,
  ): Next<Self, O, T, Args, Missing> {
    return this.#set("tools", tools, options);
  }

  /** Whether the model must call a tool in the first round, and which. Other text is a tool's name. */
  toolChoice<const O extends SetOptions>(
    choice: ToolChoice | (string & {}) | null,
    options?: O,
  ): Next<Self, O, T, Args, Missing> {
    return this.#set("tool_choice", choice, options);
  }

  /** Sampling settings such as `temperature`. They accumulate. */
  options<const O extends SetOptions>(
    settings: ModelOptions | null,
    options?: O,
  ): Next<Self, O, T, Args, Missing> {
    return this.#set("options", settings, options);
  }

  /** Values for placeholders, as data. They accumulate. */
  args<const O extends SetOptions, Given extends keyof Args = never>(
    values: ArgsInput<Args, Missing, Given> | null,
    options?: O,
  ): Next<Self, O, T, Args, Exclude<Missing, Given>> {
    return this.#set("args", values, options);
  }

  /** Data for your tools and tool groups, which is never sent. It accumulates. */
  metadata<const O extends SetOptions>(
    values: object | null,
    options?: O,
  ): Next<Self, O, T, Args, Missing> {
    return this.#set("metadata", values, options);
  }

  /** Holds each request within the model's context, by trimming what it names. Its keys accumulate. */
  budget<const O extends SetOptions>(
    budget: BudgetOptions | null,
    options?: O,
  ): Next<Self, O, T, Args, Missing> {
    return this.#set(BUDGET_SLOT, budget, options);
  }

  /** Names the prompt in results and traces. It is never sent. */
  meta<const O extends SetOptions>(
    meta: PromptMeta | null,
    options?: O,
  ): Next<Self, O, T, Args, Missing> {
    return this.#set(META_SLOT, meta, options);
  }

  /** More paths that the reply must have, such as `items[*].id`. */
  ensureKeys<const O extends SetOptions>(
    paths: OneOrMany<string>,
    options?: O,
  ): Next<Self, O, T, Args, Missing> {
    return this.#set("ensure_keys", paths, options);
  }

  /** Adds a rule that returns `true`, or a reason that is sent back to the model. */
  validate<const O extends SetOptions>(
    rule: Rule<T> | null,
    options?: O,
  ): Next<Self, O, T, Args, Missing> {
    return this.#set("validate", rule, options);
  }

  /** Sets any slot of the execution by name. `info.policy` sets one entry, and an unknown name makes a custom slot. */
  setExecutionPrompt<Key extends string, const V>(
    key: Key,
    value: V,
    options?: Pick<SetOptions, "mode">,
  ): Next<Self, object, ResultAfterSet<T, Key, V>, Args, Missing> {
    return this.#setKey(parseSlotKey(key), value, options);
  }

  /** The same as `setExecutionPrompt`. */
  setTurnPrompt<Key extends string, const V>(
    key: Key,
    value: V,
    options?: Pick<SetOptions, "mode">,
  ): Next<Self, object, ResultAfterSet<T, Key, V>, Args, Missing> {
    return this.setExecutionPrompt(key, value, options);
  }

  /** The same as `setExecutionPrompt`. */
  setRequestPrompt<Key extends string, const V>(
    key: Key,
    value: V,
    options?: Pick<SetOptions, "mode">,
  ): Next<Self, object, ResultAfterSet<T, Key, V>, Args, Missing> {
    return this.setExecutionPrompt(key, value, options);
  }
}
