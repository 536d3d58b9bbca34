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

/** The name of the model to ask: `options.model` if the prompt sets it, or else the model's own. */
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

  /**
   * Sends one request, and returns the finished call. `toEvents` turns a piece of the reply's text
   * into stream events. Without it, nothing is yielded.
   */
  async *send(
    request: ModelRequest,
    toEvents?: (text: string) => Event[],
  ): AsyncGenerator<Event, ModelCall> {
    const { provider } = this.#model;
    const model = requestedModelName(this.#model, request.options);
    const hooked = this.#hooked;
    const callbacks = hooked && new HookCallbacks<CallOutcome>("call", this.#signals.caller);
    let call: ModelCall | undefined;
    let record: CallRecord | undefined;
    let failure: PromptError | undefined;
    const endCall = (): CallRecord => {
      if (call && !record) {
        record = call.end(model);
        this.calls.push(record);
      }
      return record ?? { model, durationMs: 0 };
    };
    const outcome = (): CallOutcome => ({
      ...deepCopy(endCall()),
      provider: call?.details.provider ?? provider,
      text: call?.text.text ?? "",
      reasoning: call?.reasoning.text ?? "",
      toolCalls: deepCopy(call?.toolCalls ?? []),
      error: failure,
    });
    try {
      if (hooked)
        await callbacks?.begin(hooked.hooks, (set) =>
          set.call?.({ request: deepCopy(request), model, provider }, hooked.run),
        );
      call = new ModelCall(
        this.#model,
        request,
        this.#limits,
        this.#signals,
        toEvents !== undefined,
      );
      for (let event = await call.next(); event; event = await call.next()) {
        if (toEvents) yield* event.type === "text" ? toEvents(event.text) : [event];
      }
      endCall();
      if (callbacks) await callbacks.succeed(outcome);
      return call;
    } catch (error) {
      failure = error as PromptError;
      this.partialText = call?.text.text ?? "";
      throw error;
    } finally {
      endCall();
      if (callbacks?.areWaiting) {
        failure ??= abandonedStreamError();
        await callbacks.fail(failure, outcome);
      }
    }
  }
}
