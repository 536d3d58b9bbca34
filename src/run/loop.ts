import { abortable, linkedController, throwIfAborted } from "../core/abort.js";
import { type FailedAttempt, fail, PromptError } from "../core/errors.js";
import { GrowingText } from "../core/growing-text.js";
import { withoutUndefined } from "../core/json.js";
import { limitError } from "../core/limits.js";
import type { Message, ToolCall } from "../core/messages.js";
import type { CallRecord, Model, Repair, RunResult } from "../core/model.js";
import { checkModel, checkOptions } from "../core/options.js";
import { checkToolPairs } from "../prompts/messages.js";
import type { Draft } from "../render/draft.js";
import { afterFirstRound } from "../render/offered-tools.js";
import { namesOf, type Rendering, renderRequest } from "../render/request.js";
import { conversationOf } from "../render/turns.js";
import { parseLater } from "../reply/parser.js";
import { ReplyStream } from "../reply/stream-parser.js";
import { ask, type Finish, withUniqueIds } from "./ask.js";
import { answerCall, checkCall } from "./call-tools.js";
import { correction } from "./correction.js";
import type { RunOptions, StreamEvent } from "./events.js";
import { record } from "./record.js";
import { resolveDraft } from "./resolve.js";

type Event = StreamEvent<unknown>;

interface Reply {
  text: string;
  readonly calls: ToolCall[];
  finish?: Finish;
}

const CORRECTABLE = ["no_payload", "missing", "invalid"];

/** One run: ask, call tools, parse and correct, until there is a result. */
export class Run {
  /** Reads the current reply, when the run is streamed. */
  live: ReplyStream<unknown> | undefined;
  readonly #draft: Draft;
  readonly #isStreamed: boolean;
  readonly #options: RunOptions;
  readonly #calls: CallRecord[] = [];
  readonly #failures: FailedAttempt[] = [];
  readonly #usage = { inputTokens: 0, outputTokens: 0 };
  readonly #reasoning: string[] = [];
  readonly #ranCalls: ToolCall[] = [];
  /** What the live reader has told of the text since it was last asked. */
  readonly #heard: Event[] = [];
  #messages: Message[] = [];
  #followUp: Message[] = [];
  #rounds = 0;

  constructor(draft: Draft, isStreamed: boolean, options: RunOptions = {}) {
    checkOptions(options, ["signal", "model"], "a run");
    if (options.model !== undefined) checkModel(options.model);
    this.#draft = draft;
    this.#options = options;
    this.#isStreamed = isStreamed;
  }

  async *events(signal = this.#options.signal): AsyncGenerator<Event> {
    const { controller, release } = linkedController(signal);
    try {
      throwIfAborted(signal);
      const model =
        this.#options.model ??
        this.#draft.settings.model ??
        fail(
          "missing-model",
          "This agent has no model to send the request to.",
          'Pass createAgent({ model }), such as openaiCompatible({ baseURL, model }) from "slotwise/openai".',
        );
      const draft = await resolveDraft(this.#draft, controller.signal);
      const rendering = sendable(renderRequest(draft));
      this.#messages = rendering.request.messages;
      this.#followUp = rendering.composition.followUp.map(({ message }) => ({ ...message }));
      const result = yield* this.#attempts(model, rendering, controller.signal);
      const conversation = conversationOf(draft);
      if (result.status === "done" && conversation && conversation.options.record !== false)
        await record(conversation, rendering.composition, result);
      yield { type: "done", result };
    } catch (error) {
      if (error instanceof PromptError && this.#messages.length > 0)
        Object.assign(error, { attempts: this.#failures, messages: this.#messages });
      throw error;
    } finally {
      release();
      controller.abort();
    }
  }

  async *#attempts(model: Model, rendering: Rendering, signal: AbortSignal): AsyncGenerator<Event, RunResult<unknown>> {
    const { contract } = rendering;
    for (;;) {
      const reply = yield* this.#listen(model, rendering, signal);
      const finishReason = reply.finish?.finishReason;
      if (reply.calls.length > 0 && finishReason !== "length" && finishReason !== "refusal") {
        const waiting = yield* this.#toolRound(reply, rendering, signal);
        if (waiting.length > 0)
          return { status: "tool-calls", data: undefined, ...this.#details(reply.text, [], waiting) };
        continue;
      }
      const outcome = await abortable(parseLater(reply.text, contract, { finishReason }), signal);
      yield* this.#drain(this.live?.settle(outcome), rendering);
      const { result, text = reply.text } = outcome;
      if (result.ok) {
        this.#reasoning.push(result.reasoning);
        this.#messages.push({ role: "assistant", content: text });
        return { status: "done", data: result.data, ...this.#details(text, result.repairs, this.#ranCalls) };
      }
      this.#failed(reply, result.error);
      if (!CORRECTABLE.includes(result.error.code) || this.#failures.length > this.#draft.settings.maxRetries)
        throw result.error;
      this.#messages.push({ role: "user", content: correction(result.error) });
      this.live = undefined;
      yield { type: "reset" };
      yield { type: "retry", attempt: this.#failures.length + 1, error: result.error };
    }
  }

  async *#listen(model: Model, rendering: Rendering, signal: AbortSignal): AsyncGenerator<Event, Reply> {
    const { request, contract } = rendering;
    const reply: Reply = { text: "", calls: [] };
    const heard = this.#heard;
    const started = performance.now();
    const listener = {
      text: (text: string) => heard.push({ type: "text", text }),
      reasoning: (text: string) => heard.push({ type: "reasoning", text }),
      restart: () => heard.push({ type: "reset" }),
    };
    this.live = this.#isStreamed ? new ReplyStream(contract, listener) : undefined;
    const toolChoice = this.#rounds === 0 ? request.toolChoice : afterFirstRound(request.toolChoice);
    const [text, reasoning] = [new GrowingText(), new GrowingText()];
    for await (const event of ask(
      model,
      withoutUndefined({ ...request, messages: this.#messages.map((message) => ({ ...message })), toolChoice }),
      contract.limits,
      signal,
    )) {
      if (event.type === "text") {
        text.add(event.text);
        if (this.live) yield* this.#drain(this.live.push(event.text), rendering);
      } else if (event.type === "reasoning") {
        reasoning.add(event.text);
        yield event;
      } else if (event.type === "tool-call") reply.calls.push(event);
      else reply.finish = event;
    }
    reply.text = text.text;
    const { finishReason, usage } = reply.finish ?? {};
    this.#calls.push({ model: model.id, finishReason, usage, durationMs: performance.now() - started });
    this.#reasoning.push(reasoning.text);
    this.#usage.inputTokens += reply.finish?.usage?.inputTokens ?? 0;
    this.#usage.outputTokens += reply.finish?.usage?.outputTokens ?? 0;
    return reply;
  }

  /** Plain text has no fields, so its `text` events say everything. */
  #drain(fieldEvents: readonly Event[] = [], { contract }: Rendering): Event[] {
    return this.#heard.splice(0).concat(contract.format ? fieldEvents : []);
  }

  /** Runs the calls side by side. Returns those that only the caller can answer. */
  async *#toolRound(reply: Reply, rendering: Rendering, signal: AbortSignal): AsyncGenerator<Event, ToolCall[]> {
    const { request, contract, tools } = rendering;
    const { limits } = contract;
    if (++this.#rounds > limits.toolRounds) throw limitError("toolRounds", limits, "The number of tool rounds");
    yield* this.#drain(this.live?.discard(), rendering);
    const offered = request.toolChoice === "none" ? new Map() : tools;
    const checked = await Promise.all(
      withUniqueIds(reply.calls, this.#rounds).map((call) => checkCall(call, offered, limits)),
    );
    const toolCalls = checked.map(({ call }) => call);
    this.#addTraffic(
      withoutUndefined({ role: "assistant", content: reply.text, toolCalls, providerData: reply.finish?.providerData }),
    );
    for (const call of toolCalls) yield { type: "tool-call", ...call };
    const answers = await Promise.all(checked.map((one) => answerCall(one, request.metadata, limits, signal)));
    for (const [index, { call, complaint }] of checked.entries()) {
      const content = answers[index];
      if (content === undefined) continue;
      if (complaint === undefined) this.#ranCalls.push(call);
      this.#addTraffic({ role: "tool", toolCallId: call.id, content });
      yield { type: "tool-result", id: call.id, name: call.name, content, isError: complaint !== undefined };
    }
    return toolCalls.filter((_, index) => answers[index] === undefined);
  }

  #addTraffic(message: Message): void {
    this.#messages.push(message);
    this.#followUp.push(message);
  }

  #failed({ text }: Reply, error: PromptError): PromptError {
    this.#failures.push({ text, code: error.code, issues: error.issues });
    if (text.trim() !== "") this.#messages.push({ role: "assistant", content: text });
    return error;
  }

  #details(text: string, repairs: Repair[], toolCalls: ToolCall[]): Omit<RunResult<unknown>, "status" | "data"> {
    const reasoning = this.#reasoning.filter(Boolean).join("\n\n");
    return {
      text,
      reasoning,
      toolCalls,
      repairs,
      usage: this.#usage,
      calls: this.#calls,
      attempts: this.#failures.length + 1,
      messages: this.#messages,
      followUp: this.#followUp,
    };
  }
}

function sendable(rendering: Rendering): Rendering {
  const { unfilled } = rendering.resolver;
  const names = namesOf(unfilled);
  if (names.length > 0) {
    const hint = names.some((name) => name.startsWith("ENV.")) ? " The environment is never read." : "";
    fail(
      "unfilled-placeholder",
      `No value was given for ${names.map((name) => `\${${name}}`).join(", ")}.`,
      `Pass it in args() or mappings, or with --set on the command line; to send it as written, mark the text verbatim.${hint}`,
      unfilled[0]?.origin,
    );
  }
  checkToolPairs(rendering.request.messages);
  return rendering;
}
