import { fail } from "../core/errors.js";
import { excerpt, isRecord } from "../core/json.js";
import type { RunResult } from "../core/model.js";
import { readDirectory } from "../files/directory.js";
import type { PromptFileSource, Syntax } from "../files/document.js";
import type { MemoryOptions, MemoryStore } from "../memory/memory.js";
import { Registry } from "../prompts/registry.js";
import type { Draft } from "../render/draft.js";
import type { RunOptions, RunStream } from "../run/events.js";
import { type Layers, NO_LAYERS } from "../slots/layer.js";
import { parseSlotKey, type SlotKey } from "../slots/names.js";
import { isSetting } from "../slots/table.js";
import { type After, Builder } from "./builder.js";
import { Execution } from "./execution.js";
import { type LoadOptions, loadFile } from "./load-file.js";
import { type AgentOptions, settingsOf } from "./settings.js";
import { type AnyOptions, applyAll, type SetOptions, writeSlot } from "./write-slot.js";

/** Holds the slots that last, and spawns an Execution for each request. `T` is the result's type. */
export class Agent<T = string, Args = object> extends Builder<"agent", T, Args> {
  #draft: Draft;
  #hasSpawned = false;

  constructor(options: AgentOptions = {}) {
    super();
    this.#draft = { settings: settingsOf(options), layers: NO_LAYERS };
  }

  /** @internal */
  get draft(): Draft {
    return this.#draft;
  }

  /** @internal */
  protected write(key: SlotKey, value: unknown, options?: AnyOptions): unknown {
    if (options?.always) return this.#become(writeSlot(this.#draft, "agent", key, value, options));
    return this.#spawn(writeSlot(this.#draft, "execution", key, value, options));
  }

  /** Sets any slot of the agent by name. `info.policy` sets one entry, and an unknown name makes a custom slot. */
  setAgentPrompt<Key extends string, const V>(
    key: Key,
    value: V,
    options?: Pick<SetOptions, "mode">,
  ): Agent<After<T, Key, V>, Args> {
    return this.#become(writeSlot(this.#draft, "agent", parseSlotKey(key), value, options));
  }

  /** Sets several of the agent's slots: all of them, or on an error none. */
  define<const Slots extends object>(
    slots: Slots,
  ): Agent<Slots extends { readonly output: infer S } ? After<T, "output", S> : T, Args> {
    if (!isRecord(slots))
      fail("invalid-value", `define() was given ${excerpt(slots)}.`, 'Pass an object, such as { role: "..." }.');
    const { settings } = this.#draft;
    const given = Object.entries(slots).filter(([, value]) => value !== undefined);
    return this.#become(
      given.reduce(
        (layers, [key, value]) => writeSlot({ settings, layers }, "agent", parseSlotKey(key), value),
        this.#draft.layers,
      ),
    );
  }

  /** Loads a YAML prompt file. Its execution slots become the starting draft of every execution. */
  loadYamlPrompt<Data = unknown, Values = object>(
    source: PromptFileSource,
    options: LoadOptions<NoInfer<Values>> = {},
  ): Agent<Data, Values> {
    return this.#load(source, "yaml", options);
  }

  /** Loads a JSON or JSON5 prompt file. Its execution slots become the starting draft of every execution. */
  loadJsonPrompt<Data = unknown, Values = object>(
    source: PromptFileSource,
    options: LoadOptions<NoInfer<Values>> = {},
  ): Agent<Data, Values> {
    return this.#load(source, "json", options);
  }

  /** An Execution from a snapshot of the agent, which later changes to the agent do not reach. */
  createExecution(): Execution<T, Args> {
    return this.#spawn(this.#draft.layers);
  }

  /** An Execution that continues one conversation. Memory is never the agent's, so that users cannot share it. */
  memory(store: MemoryStore, options: MemoryOptions): Execution<T, Args> {
    return this.createExecution().memory(store, options);
  }

  /** `start()` on a new Execution. */
  start(options?: RunOptions): Promise<T> {
    return this.createExecution().start(options);
  }

  /** `run()` on a new Execution. */
  run(options?: RunOptions): Promise<RunResult<T>> {
    return this.createExecution().run(options);
  }

  /** `stream()` on a new Execution. */
  stream(options?: RunOptions): RunStream<T> {
    return this.createExecution().stream(options);
  }

  #load<Data, Values>(source: PromptFileSource, syntax: Syntax, options: LoadOptions<unknown>): Agent<Data, Values> {
    const assignments = loadFile(source, syntax, options, this.#draft.settings);
    const shared = assignments.find(({ scope, name }) => scope === "execution" && !isSetting(name));
    if (shared && this.#hasSpawned && Object.keys(options.mappings ?? {}).length > 0) {
      fail(
        "mappings-after-spawn",
        "This agent has already served a request, and these mappings would stay in it for every request to come.",
        "Load the file once and pass each request's values to args(), or use createExecution().loadYamlPrompt().",
        shared.origin,
      );
    }
    return this.#become(applyAll(this.#draft.layers, assignments));
  }

  /** The same agent, under the type that its new slots give it. */
  #become<Data, Values>(layers: Layers): Agent<Data, Values> {
    this.#draft = { settings: this.#draft.settings, layers };
    return this as unknown as Agent<Data, Values>;
  }

  #spawn(layers: Layers): Execution<T, Args> {
    this.#hasSpawned = true;
    return new Execution({ settings: this.#draft.settings, layers });
  }
}

/** A new agent. Every option is optional. */
export function createAgent(options?: AgentOptions): Agent {
  return new Agent(options);
}

/** An empty registry of prompts, for `createAgent({ prompts })`. */
export function createRegistry(): Registry {
  return new Registry(readDirectory);
}
