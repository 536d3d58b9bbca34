import { fail, PromptError } from "../core/errors.js";
import type { ModelRequest, RunResult, Trimmed } from "../core/model.js";
import type { PromptFileSource, Syntax } from "../files/document.js";
import { Conversation, type MemoryOptions, type MemoryStore } from "../memory/memory.js";
import type { Draft } from "../render/draft.js";
import { contractOf } from "../render/output.js";
import { namesOf, renderRequest } from "../render/request.js";
import { Resolver } from "../render/resolver.js";
import { type ParseOptions, type ParseResult, parseNow } from "../reply/parser.js";
import {
  type OutputParser,
  outputParser,
  ReplyStream,
  type StreamParser,
  type Unfinished,
} from "../reply/stream-parser.js";
import type { RunOptions, RunStream, StreamEvent } from "../run/events.js";
import { Run } from "../run/loop.js";
import { resolveDraft } from "../run/resolve.js";
import { assign, type Layers } from "../slots/layer.js";
import { MEMORY_SLOT, type SlotKey } from "../slots/names.js";
import { held } from "../value/value.js";
import { Builder } from "./builder.js";
import { type LoadOptions, loadFile } from "./load-file.js";
import { type AnyOptions, applyAll, writeSlot } from "./write-slot.js";

/** A request, with the names of its unfilled placeholders and the parser for its reply. */
export interface RenderedRequest<T = unknown> extends ModelRequest {
  readonly unfilled: string[];
  /** What the budget took out. */
  readonly trimmed: Trimmed[];
  readonly parser: OutputParser<T>;
}

/** An immutable draft of one request: each call returns a new Execution. `T` is the result's type. */
export class Execution<T = string, Args = object> extends Builder<"execution", T, Args> {
  readonly #draft: Draft;

  /** @internal */
  constructor(draft: Draft) {
    super();
    this.#draft = draft;
  }

  /** @internal */
  get draft(): Draft {
    return this.#draft;
  }

  /** @internal */
  protected write(key: SlotKey, value: unknown, options?: AnyOptions): Execution<T, Args> {
    if (options?.always)
      fail(
        "invalid-value",
        "{ always: true } was given to an Execution, which cannot change its agent.",
        "Make that call on the agent, before any call without it.",
      );
    return this.#with(writeSlot(this.#draft, "execution", key, value, options));
  }

  /** Applies a whole YAML prompt file to this execution alone. */
  loadYamlPrompt<Data = unknown, Values = object>(
    source: PromptFileSource,
    options: LoadOptions<NoInfer<Values>> = {},
  ): Execution<Data, Values> {
    return this.#load(source, "yaml", options);
  }

  /** Applies a whole JSON or JSON5 prompt file to this execution alone. */
  loadJsonPrompt<Data = unknown, Values = object>(
    source: PromptFileSource,
    options: LoadOptions<NoInfer<Values>> = {},
  ): Execution<Data, Values> {
    return this.#load(source, "json", options);
  }

  /** Sends a conversation's recent messages with the request, and appends the turn once it succeeds. */
  memory(store: MemoryStore, options: MemoryOptions): Execution<T, Args> {
    return this.#with(
      assign(this.#draft.layers, {
        scope: "execution",
        name: MEMORY_SLOT,
        path: [],
        value: held(new Conversation(store, options)),
      }),
    );
  }

  /** This execution with its asynchronous parts filled in, so that it can be previewed. */
  async resolve({ signal }: Pick<RunOptions, "signal"> = {}): Promise<Execution<T, Args>> {
    return new Execution(await resolveDraft(this.#draft, signal));
  }

  /** The request, for making the call yourself. */
  render(): RenderedRequest<T> {
    const { request, contract, resolver, trimmed } = renderRequest(this.#draft);
    return { ...request, unfilled: namesOf(resolver.unfilled), trimmed, parser: outputParser(contract) };
  }

  /** Reads a whole reply. It returns the data or the reason why there is none, and does not throw. */
  parse(reply: string, options?: ParseOptions): ParseResult<T> {
    return parseNow(reply, contractOf(new Resolver(this.#draft)), options).result as ParseResult<T>;
  }

  /** A parser for a reply that arrives in chunks. */
  createStreamParser(): StreamParser<T> {
    return new ReplyStream(contractOf(new Resolver(this.#draft)));
  }

  /** Sends the request, and gives the data; without an `output`, the text. */
  async start(options?: RunOptions): Promise<T> {
    const result = await this.run(options);
    if (result.status === "done") return result.data;
    const problem = `The model called ${result.toolCalls.map(({ name }) => `"${name}"`).join(", ")}, which has no run function.`;
    throw Object.assign(
      new PromptError({
        code: "tool-calls-pending",
        problem,
        fix: "Give the tool a run function, or use run() and answer through followUp().",
      }),
      { result },
    );
  }

  /** Sends the request, and gives the result with its usage, repairs and messages. */
  async run(options: RunOptions = {}): Promise<RunResult<T>> {
    let result: unknown;
    for await (const event of new Run(this.#draft, false, options).events())
      if (event.type === "done") result = event.result;
    return result as RunResult<T>;
  }

  /** Sends the request, and yields its text and fields as they arrive. */
  stream(options: RunOptions = {}): RunStream<T> {
    const run = new Run(this.#draft, true, options);
    const events = run.events() as AsyncGenerator<StreamEvent<T>>;
    return { [Symbol.asyncIterator]: () => events, snapshot: () => run.live?.snapshot() as Unfinished<T> | undefined };
  }

  #load<Data, Values>(
    source: PromptFileSource,
    syntax: Syntax,
    options: LoadOptions<unknown>,
  ): Execution<Data, Values> {
    return this.#with(applyAll(this.#draft.layers, loadFile(source, syntax, options, this.#draft.settings)));
  }

  #with<Data, Values>(layers: Layers): Execution<Data, Values> {
    return new Execution({ settings: this.#draft.settings, layers });
  }
}
