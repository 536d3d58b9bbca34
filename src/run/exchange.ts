// The loop of a run: sends a request, runs tools, parses the reply and asks for corrections, until
// there is a result.

import { abortable } from "../core/abort.js";
import type { FailedAttempt, PromptError } from "../core/errors.js";
import type { Message, ToolCall } from "../core/messages.js";
import type { Model, ModelRequest, PromptRecord, Repair, RunResult } from "../core/model.js";
import { totalUsage } from "../core/usage.js";
import { parseReplyAsync } from "../output/parse/parser.js";
import { readReply, TEXT_SHAPE } from "../output/parse/read-reply.js";
import { ReplyStream } from "../output/parse/streaming/stream-parser.js";
import { findOverBudgetError } from "../render/budget/token-budget.js";
import { refit } from "../render/refit.js";
import type { Rendering } from "../render/request.js";
import type { ReplyKind, StreamEvent } from "./events.js";
import type { ModelCall, Signals } from "./model-call.js";
import { ModelCaller } from "./model-caller.js";
import { detectNoAnswer, type NoAnswer } from "./no-answer.js";
import {
  noAnswerError,
  noRoomToCorrectError,
  retriesExhaustedError,
  signedPromptError,
} from "./retry-errors.js";
import type { RunHooks } from "./run-tool.js";
import { ToolRounds } from "./tool-rounds.js";
import { Transcript } from "./transcript.js";

type Event = StreamEvent<unknown>;
type Result = RunResult<unknown>;

export interface ExchangeSetup {
  readonly model: Model;
  readonly rendering: Rendering;
  readonly prompt: PromptRecord;
  readonly hooked: RunHooks | undefined;
  readonly isStreamed: boolean;
  readonly signals: Signals;
}

const NO_TEXT = { text: "", reasoning: "" };
/** The codes of the errors that the model is asked to correct. */
const CORRECTABLE = ["no_payload", "missing", "invalid"];

const assistantMessage = ({ providerData }: ModelCall, content: string): Message =>
  providerData ? { role: "assistant", content, providerData } : { role: "assistant", content };

export class Exchange {
  /** Reads the current reply, when the run is streamed. */
  live: ReplyStream<unknown> | undefined;
  readonly #setup: ExchangeSetup;
  /** Replaced when the prompt is trimmed again. */
  #rendering: Rendering;
  readonly #caller: ModelCaller;
  readonly #transcript: Transcript;
  readonly #tools: ToolRounds;
  readonly #failures: FailedAttempt[] = [];
  readonly #reasoning: string[] = [];
  /** The text, reasoning and reset events that have not been yielded yet. */
  readonly #pendingEvents: Event[] = [];
  /** The reply that ended the run, accepted or not. */
  #finalReply: Message | undefined;

  constructor(setup: ExchangeSetup) {
    const { model, rendering, hooked, signals } = setup;
    const followUp = rendering.plan.followUp.map(({ message }) => ({ ...message }));
    this.#setup = setup;
    this.#rendering = rendering;
    this.#caller = new ModelCaller(model, rendering.contract.limits, hooked, signals);
    this.#transcript = new Transcript(rendering.request.messages, followUp);
    this.#tools = new ToolRounds(rendering, this.#transcript, hooked);
  }

  get offeredTools(): Rendering["tools"] {
    return this.#rendering.tools;
  }

  get replyKind(): ReplyKind {
    const { format, rules } = this.#rendering.contract;
    if (format) return "data";
    return rules.length > 0 ? "checked-text" : "text";
  }

  async *events(): AsyncGenerator<Event, Result> {
    for (;;) {
      const request = this.#nextRequest();
      const call = yield* this.#caller.send(request, this.#startStreaming());
      const { finishReason } = call;
      this.#reasoning.push(call.reasoning.text);
      const isFinished = finishReason !== "length" && finishReason !== "refusal";
      if (isFinished && call.toolCalls.length > 0) {
        const result = yield* this.#toolRound(call);
        if (result) return result;
        continue;
      }
      const noAnswer = isFinished && this.#detectNoAnswer(request, call);
      if (noAnswer) {
        yield* this.#correct(call, noAnswerError(noAnswer), noAnswer);
        continue;
      }
      const missingCall = isFinished && this.#tools.missingCall();
      if (missingCall) throw this.#recordFailure(call, missingCall);
      const result = yield* this.#parse(call);
      if (result) return result;
    }
  }

  #detectNoAnswer(request: ModelRequest, call: ModelCall): NoAnswer | undefined {
    const { text, reasoning, finishReason, rejectedCall } = call;
    const reply = { text: text.text, reasoning: reasoning.text, finishReason, rejectedCall };
    return detectNoAnswer(request, reply, this.#rendering.plan.output?.shape);
  }

  /** Returns the run's result if the reply is accepted, and otherwise prepares a correction. */
  async *#parse(call: ModelCall): AsyncGenerator<Event, Result | undefined> {
    const { signals } = this.#setup;
    const outcome = await abortable(
      parseReplyAsync(call.text.text, this.#rendering.contract, {
        finishReason: call.finishReason,
      }),
      signals.caller,
    );
    if (this.live) yield* this.#drain(this.live.settle(outcome));
    const { result, text = call.text.text } = outcome;
    if (!result.ok) {
      yield* this.#correct(call, result.error);
      return undefined;
    }
    this.#reasoning.push(result.reasoning);
    this.#finalReply = assistantMessage(call, text);
    return {
      status: "done",
      data: result.data,
      ...this.#details(text, result.repairs, this.#tools.ran),
    };
  }

  /** The details of the run so far, which are added to its error. */
  errorDetails({
    code,
    issues,
  }: PromptError): Pick<PromptError, "attempts" | "messages" | "usage" | "calls" | "trimmed"> {
    const { calls, partialText: text } = this.#caller;
    const brokeOff = text !== "";
    return {
      attempts: brokeOff ? [...this.#failures, { text, code, issues }] : this.#failures,
      messages: this.#messagesEndingIn(
        brokeOff ? { role: "assistant", content: text } : this.#finalReply,
      ),
      usage: totalUsage(calls.map(({ usage }) => usage)),
      calls,
      trimmed: this.#rendering.trimmed,
    };
  }

  /**
   * The first request was fitted when it was rendered. A later one makes room by dropping failed
   * attempts, or after tool results by trimming the prompt again.
   */
  #nextRequest(): ModelRequest {
    const { choice } = this.#tools;
    let isRefitted = false;
    for (;;) {
      const rendering = this.#rendering;
      const messages = this.#transcript.messages.map((message) => ({ ...message }));
      const request = { ...rendering.request, messages, ...(choice && { toolChoice: choice }) };
      const excess = this.#caller.calls.length > 0 && findOverBudgetError(rendering, request);
      if (!excess) return request;
      if (this.#transcript.dropOldestAttempt()) continue;
      if (messages.at(-1)?.role === "tool" && !isRefitted) {
        this.#trimAgain(messages, excess);
        isRefitted = true;
        continue;
      }
      const refused = messages.at(-1)?.role === "user" ? this.#failures.at(-1) : undefined;
      throw refused ? noRoomToCorrectError(excess, refused) : excess;
    }
  }

  /** Makes room for tool results, or throws `excess` if there is no way to. */
  #trimAgain(messages: readonly Message[], excess: PromptError): void {
    const shorter = refit(this.#rendering, messages);
    if (!shorter) throw excess;
    if (this.#transcript.isSigned) throw signedPromptError(excess);
    this.#rendering = shorter;
    this.#transcript.replaceOpening(shorter.request.messages);
  }

  /** In a streamed run, starts a live reader and returns the function that feeds it. */
  #startStreaming(): ((text: string) => Event[]) | undefined {
    if (!this.#setup.isStreamed) return undefined;
    const pending = this.#pendingEvents;
    const live = new ReplyStream(this.#rendering.contract, {
      text: (text) => pending.push({ type: "text", text }),
      reasoning: (text) => pending.push({ type: "reasoning", text }),
      restart: () => pending.push({ type: "reset" }),
    });
    this.live = live;
    return (text) => this.#drain(live.push(text));
  }

  /**
   * Takes the pending events. Field events follow them, except for plain text, which has no fields.
   */
  #drain(fieldEvents: readonly Event[]): Event[] {
    return this.#pendingEvents.splice(0).concat(this.#rendering.contract.format ? fieldEvents : []);
  }

  /** Runs the reply's tool calls. Returns a result if some are left for the caller to answer. */
  async *#toolRound(call: ModelCall): AsyncGenerator<Event, Result | undefined> {
    const { signals } = this.#setup;
    if (this.live) yield* this.#drain(this.live.discard());
    const { text, reasoning } =
      call.text.length === 0
        ? NO_TEXT
        : readReply(call.text.text, { shape: TEXT_SHAPE, limits: this.#rendering.contract.limits });
    this.#reasoning.push(reasoning);
    const waiting = yield* this.#tools.run(
      assistantMessage(call, text),
      call.toolCalls,
      signals.run,
    );
    if (waiting.length === 0) return undefined;
    return { status: "tool-calls", data: undefined, ...this.#details(text, [], waiting) };
  }

  /** Adds a correction for the next request, or throws if the error cannot be retried. */
  *#correct(call: ModelCall, error: PromptError, noAnswer?: NoAnswer): Generator<Event> {
    const { resolver, plan } = this.#rendering;
    if (!CORRECTABLE.includes(error.code)) throw this.#recordFailure(call, error);
    const attempts = this.#failures.length + 1;
    if (attempts > resolver.settings.maxRetries) {
      const isNative = plan.output?.responseFormat !== undefined;
      const hasExamples = resolver.slot("examples") !== undefined;
      const tried = { attempts, isNative, hasExamples, format: plan.output?.format, noAnswer };
      throw this.#recordFailure(call, retriesExhaustedError(error, tried));
    }
    const { text } = call.text;
    this.#failures.push({ text, code: error.code, issues: error.issues });
    this.#transcript.addRefusal(
      assistantMessage(call, text),
      error,
      plan.output?.instructions.text ?? "",
    );
    this.live = undefined;
    yield { type: "reset" };
    yield { type: "retry", attempt: attempts + 1, error };
  }

  /** Records the reply that ends the run with `error`, and returns that error. */
  #recordFailure(call: ModelCall, error: PromptError): PromptError {
    const { text } = call.text;
    this.#failures.push({ text, code: error.code, issues: error.issues });
    if (text.trim() !== "") this.#finalReply = assistantMessage(call, text);
    return error;
  }

  #messagesEndingIn(last: Message | undefined): Message[] {
    const { messages } = this.#transcript;
    if (last) messages.push(last);
    return messages;
  }

  #details(
    text: string,
    repairs: Repair[],
    toolCalls: ToolCall[],
  ): Omit<Result, "status" | "data"> {
    const { calls } = this.#caller;
    return {
      text,
      reasoning: this.#reasoning.filter(Boolean).join("\n\n"),
      toolCalls,
      repairs,
      prompt: this.#setup.prompt,
      usage: totalUsage(calls.map(({ usage }) => usage)),
      calls,
      trimmed: this.#rendering.trimmed,
      attempts: this.#failures.length + 1,
      messages: this.#messagesEndingIn(this.#finalReply),
      followUp: this.#transcript.followUp,
    };
  }
}
