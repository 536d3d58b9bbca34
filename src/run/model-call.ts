// One request to the model: its events as they arrive, and the record of how it went.
import { abortError, onAbort, throwIfAborted } from "../core/abort.js";
import { describeCause, fail, PromptError } from "../core/errors.js";
import { parseFinishReason } from "../core/finish-reasons.js";
import { GrowingText } from "../core/growing-text.js";
import { excerpt, type JsonObject } from "../core/json.js";
import { type Limits, limitError } from "../core/limits.js";
import type { ToolCall } from "../core/messages.js";
import type {
  CallRecord,
  FinishReason,
  Model,
  ModelEvent,
  ModelRequest,
  ResponseDetails,
  StreamOptions,
  ToolDelta,
} from "../core/model.js";

/**
 * How a model call learns that its run has ended. Waiting listens only to `caller`, so a run
 * without a signal adds no listeners.
 */
export interface Signals {
  /** Aborts with the caller's, and when the run ends. */
  readonly run: AbortSignal;
  /** The signal that the user passed, if any. */
  readonly caller: AbortSignal | undefined;
  readonly onRunEnd: StreamOptions["onRunEnd"];
}

type TextEvent = Extract<ModelEvent, { text: string }>;

export class ModelCall {
  readonly text = new GrowingText();
  readonly reasoning = new GrowingText();
  readonly toolCalls: ToolCall[] = [];
  finishReason: FinishReason | undefined;
  providerData: JsonObject | undefined;
  rejectedCall: string | undefined;
  details: ResponseDetails = {};
  readonly #open: () => AsyncIterable<ModelEvent>;
  readonly #limits: Limits;
  readonly #signal: AbortSignal | undefined;
  readonly #release: (() => void) | undefined;
  readonly #started = performance.now();
  #events: AsyncIterator<ModelEvent> | undefined;
  #interrupt: ((error: PromptError) => void) | undefined;
  #firstTokenMs: number | undefined;
  #size = 0;
  /** Counted apart, because each call repeats its deltas. */
  #deltaSize = 0;

  constructor(
    model: Model,
    request: ModelRequest,
    limits: Limits,
    { run, caller, onRunEnd }: Signals,
    toolDeltas: boolean,
  ) {
    const options = {
      signal: run,
      replyBytes: limits.replyBytes,
      onOutput: () => this.#noteOutput(),
      onRunEnd,
      ...(toolDeltas && { toolDeltas }),
    };
    this.#open = () => model.stream(request, options);
    this.#limits = limits;
    this.#signal = caller;
    this.#release = caller && onAbort(caller, () => this.#interrupt?.(abortError(caller)));
  }

  /**
   * The next piece of text, reasoning or arguments, or nothing once the reply has finished. Every
   * failure is a `PromptError`.
   */
  async next(): Promise<TextEvent | ToolDelta | undefined> {
    try {
      for (;;) {
        const { done, value: event } = await this.#step();
        if (done) throw missingFinishError();
        if (event.type === "finish") return this.#finish(event);
        this.#noteOutput();
        if (event.type === "text" || event.type === "reasoning") return this.#write(event);
        if (event.type === "tool-delta") return this.#readDelta(event);
        if (event.type !== "tool-call") continue;
        this.#count(typeof event.input === "string" ? event.input.length + 1 : 1);
        this.toolCalls.push({ id: event.id, name: event.name, input: event.input });
      }
    } catch (cause) {
      if (cause instanceof PromptError) this.details = { ...this.details, ...cause.response };
      throwIfAborted(this.#signal);
      throw toModelError(cause);
    }
  }

  /** Closes the stream and returns its record. `asked` is used if the provider named no model. */
  end(asked: string | undefined): CallRecord {
    this.#release?.();
    // Not awaited: a model that ignores the signal must not hold up the abort.
    Promise.resolve(this.#events?.return?.()).catch(() => {});
    const { model = asked, responseId, usage } = this.details;
    const durationMs = performance.now() - this.#started;
    return {
      model,
      responseId,
      finishReason: this.finishReason,
      usage,
      durationMs,
      firstTokenMs: this.#firstTokenMs,
    };
  }

  /** The model's next event. It rejects as soon as the caller aborts. */
  #step(): Promise<IteratorResult<ModelEvent>> {
    throwIfAborted(this.#signal);
    if (!this.#signal) return this.#pull();
    return new Promise((resolve, reject) => {
      this.#interrupt = reject;
      Promise.resolve(this.#pull()).then(resolve, reject);
    });
  }

  #pull(): Promise<IteratorResult<ModelEvent>> {
    this.#events ??= this.#open()[Symbol.asyncIterator]();
    return this.#events.next();
  }

  #write(event: TextEvent): TextEvent {
    const { type, text } = event;
    if (typeof text !== "string")
      fail(
        "model-failed",
        `The model sent a ${type} event without text.`,
        `Send { type: "${type}", text }.`,
      );
    this.#count(text.length);
    (type === "text" ? this.text : this.reasoning).add(text);
    return event;
  }

  #readDelta({ type, id, name, delta }: ToolDelta): ToolDelta {
    if ([id, name, delta].some((field) => typeof field !== "string"))
      fail(
        "model-failed",
        "The model sent a tool-delta event without an id, a name or a delta.",
        'Send { type: "tool-delta", id, name, delta }, each as text.',
      );
    this.#deltaSize += delta.length;
    if (this.#deltaSize > this.#limits.replyBytes)
      throw limitError("replyBytes", this.#limits, "The reply");
    return { type, id, name, delta };
  }

  #finish(event: Extract<ModelEvent, { type: "finish" }>): undefined {
    this.details = event;
    this.providerData = event.providerData;
    this.rejectedCall = event.rejectedCall;
    this.finishReason =
      parseFinishReason(event.finishReason ?? "stop") ??
      fail(
        "model-failed",
        `The model gave the finish reason ${excerpt(event.finishReason)}, so the reply may be incomplete.`,
        'Try again; a model of your own must end with "stop", "tool-calls", "length" or "refusal".',
      );
  }

  /** Adds to the size of the reply, and throws once that is over the limit. */
  #count(characters: number): void {
    this.#size += characters;
    if (this.#size > this.#limits.replyBytes)
      throw limitError("replyBytes", this.#limits, "The reply");
  }

  #noteOutput(): void {
    this.#firstTokenMs ??= performance.now() - this.#started;
  }
}

export const missingFinishError = (): PromptError =>
  new PromptError({
    code: "model-failed",
    problem: "The model's stream ended without a finish event, so the reply may be incomplete.",
    fix: 'Try again; a model of your own must end with { type: "finish", finishReason }.',
  });

export function toModelError(cause: unknown): PromptError {
  if (cause instanceof PromptError) return cause;
  const problem = `The model failed: ${describeCause(cause)}`;
  return new PromptError({
    code: "model-failed",
    problem,
    fix: "Try again, or use another model.",
    cause,
  });
}
