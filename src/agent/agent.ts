// The holder of the slots that last, from which each request's Execution is made.
import { fail } from "../core/errors.js";
import { excerpt, isRecord } from "../core/json.js";
import type { RunResult } from "../core/model.js";
import type { BuiltPrompt } from "../loader/built.js";
import type { PromptFileSource, Syntax } from "../loader/document.js";
import type { Host } from "../loader/host.js";
import type { MemoryOptions, MemoryStore } from "../memory/memory.js";
import type { Draft } from "../render/draft.js";
import type { RunOptions, RunStream } from "../run/events.js";
import { type Layers, NO_LAYERS } from "../slots/layer.js";
import { parseSlotKey, type SlotKey } from "../slots/names.js";
import { isSetting } from "../slots/table.js";
import { Builder } from "./builder.js";
import type { ArgsInput, BuilderTypes, ResultAfterSet } from "./builder-types.js";
import { warnOfReplacedOutput } from "./common-mistakes.js";
import { Execution } from "./execution.js";
import {
  type AnyPromptSource,
  type LoadOptions,
  loadFile,
  loadFileOrBuilt,
} from "./load-arguments.js";
import { RUNTIME_HOST } from "./runtime-host.js";
import { type AgentOptions, settingsOf } from "./settings.js";
import { type AnyOptions, applyAll, type SetOptions, writeSlot } from "./write-slot.js";

interface AgentTypes extends BuilderTypes {
  readonly lasting: Agent<this["data"], this["args"]>;
  readonly once: Execution<this["data"], this["args"]>;
}

/** Holds the slots that last, and spawns an Execution for each request. `T` is the result's type. */
export class Agent<T = string, Args = object> extends Builder<AgentTypes, T, Args, never> {
  #draft: Draft;
  #hasSpawned = false;

  constructor(options?: AgentOptions);
  /** @internal */
  constructor(options: AgentOptions | undefined, host: Host);
  constructor(options: AgentOptions = {}, host: Host = RUNTIME_HOST) {
    super();
    this.#draft = { settings: settingsOf(options, host), layers: NO_LAYERS };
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
  ): Agent<ResultAfterSet<T, Key, V>, Args> {
    return this.#become(writeSlot(this.#draft, "agent", parseSlotKey(key), value, options));
  }

  /** Sets several of the agent's slots: all of them, or on an error none. */
  define<const Slots extends object>(
    slots: Slots,
  ): Agent<Slots extends { readonly output: infer S } ? ResultAfterSet<T, "output", S> : T, Args> {
    if (!isRecord(slots))
      fail(
        "invalid-value",
        `define() was given ${excerpt(slots)}.`,
        'Pass an object, such as { role: "..." }.',
      );
    const { settings } = this.#draft;
    const given = Object.entries(slots).filter(([, value]) => value !== undefined);
    return this.#become(
      given.reduce(
        (layers, [key, value]) =>
          writeSlot({ settings, layers }, "agent", parseSlotKey(key), value),
        this.#draft.layers,
      ),
    );
  }

  /** An Execution with a prompt that `slotwise build` wrote, and its types. The agent does not change. */
  load<Result, Values, Required extends string, Given extends keyof Values = never>(
    built: BuiltPrompt<Result, Values, Required>,
    options?: { readonly mappings?: ArgsInput<Partial<NoInfer<Values>>, NoInfer<Required>, Given> },
  ): Execution<Result, Partial<Values>, Exclude<Required, Given>>;
  /** An Execution with a whole YAML or JSON prompt file, by its path or file URL. The agent does not change. */
  load<Data = unknown, Values = object>(
    source: PromptFileSource,
    options?: LoadOptions<NoInfer<Values>>,
  ): Execution<Data, Values>;
  load(source: AnyPromptSource, options: LoadOptions<unknown> = {}): unknown {
    return this.#spawn(
      applyAll(this.#draft, loadFileOrBuilt(source, options, this.#draft.settings)),
    );
  }

  /** Loads a YAML prompt file into the agent itself. Its execution slots become the starting draft of every execution. */
  loadYamlPrompt<Data = unknown, Values = object>(
    source: PromptFileSource,
    options: LoadOptions<NoInfer<Values>> = {},
  ): Agent<Data, Values> {
    return this.#load(source, "yaml", options);
  }

  /** Loads a JSON or JSON5 prompt file into the agent itself. Its execution slots become the starting draft of every execution. */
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

  #load<Data, Values>(
    source: PromptFileSource,
    syntax: Syntax,
    options: LoadOptions<unknown>,
  ): Agent<Data, Values> {
    const assignments = loadFile(source, syntax, options, this.#draft.settings);
    const shared = assignments.find(({ scope, name }) => scope === "execution" && !isSetting(name));
    if (shared && this.#hasSpawned && Object.keys(options.mappings ?? {}).length > 0) {
      fail(
        "mappings-after-spawn",
        "An execution has been made from this agent already, and these mappings would stay in the agent for all to come.",
        "Load the file first and pass each request's values to args(), or use load() or createExecution().loadYamlPrompt().",
        shared.origin,
      );
    }
    const layers = applyAll(this.#draft, assignments);
    warnOfReplacedOutput(this.#draft.layers, assignments, this.#draft.settings);
    return this.#become(layers);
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
