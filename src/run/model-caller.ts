// Sends a run's requests, inside the `call` hooks, and keeps the record of each.
import type { PromptError } from "../core/errors.js";
import type { CallOutcome } from "../core/hooks.js";
import type { Limits } from "../core/limits.js";
import type { CallRecord, Model, ModelOptions, ModelRequest } from "../core/model.js";
import type { StreamEvent } from "./events.js";
import { abandonedStreamError, deepCopy, HookCallbacks } from "./hook-callbacks.js";
import { ModelCall, type Signals } from "./model-call.js";
import type { RunHooks } from "./run-tool.js";

type Event = StreamEvent<unknown>;

/** A name in the prompt's options wins over the model's own. */
export const requestedModelName = (model: Model, options: ModelOptions): string | undefined =>
  typeof options.model === "string" ? options.model : model.id;

export class ModelCaller {
  readonly calls: CallRecord[] = [];
  /** The text of a reply that broke off. */
  partialText = "";
  readonly #model: Model;
  readonly #limits: Limits;
  readonly #hooked: RunHooks | undefined;
  readonly #signals: Signals;

  constructor(model: Model, limits: Limits, hooked: RunHooks | undefined, signals: Signals) {
    this.#model = model;
    this.#limits = limits;
    this.#hooked = hooked;
    this.#signals = signals;
  }

  /** `hear` gives the events for a piece of the reply's text. Without it, nothing is yielded. */
  async *send(
    request: ModelRequest,
    hear?: (text: string) => Event[],
  ): AsyncGenerator<Event, ModelCall> {
    const { provider } = this.#model;
    const model = requestedModelName(this.#model, request.options);
    const hooked = this.#hooked;
    const watchers = hooked && new HookCallbacks<CallOutcome>("call", this.#signals.caller);
    let call: ModelCall | undefined;
    let record: CallRecord | undefined;
    let failure: PromptError | undefined;
    const ended = (): CallRecord => {
      if (call && !record) {
        record = call.end(model);
        this.calls.push(record);
      }
      return record ?? { model, durationMs: 0 };
    };
    const outcome = (): CallOutcome => ({
      ...deepCopy(ended()),
      provider: call?.details.provider ?? provider,
      text: call?.text.text ?? "",
      reasoning: call?.reasoning.text ?? "",
      toolCalls: deepCopy(call?.toolCalls ?? []),
      error: failure,
    });
    try {
      if (hooked)
        await watchers?.begin(hooked.hooks, (set) =>
          set.call?.({ request: deepCopy(request), model, provider }, hooked.run),
        );
      call = new ModelCall(this.#model, request, this.#limits, this.#signals);
      for (let event = await call.next(); event; event = await call.next()) {
        if (hear) yield* event.type === "text" ? hear(event.text) : [event];
      }
      ended();
      if (watchers) await watchers.succeed(outcome);
      return call;
    } catch (error) {
      failure = error as PromptError;
      this.partialText = call?.text.text ?? "";
      throw error;
    } finally {
      ended();
      if (watchers?.areWaiting) {
        failure ??= abandonedStreamError();
        await watchers.fail(failure, outcome);
      }
    }
  }
}
