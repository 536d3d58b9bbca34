// Runs the rounds of tool calls in one run, and tracks whether `toolChoice` has been satisfied.
import { PromptError } from "../core/errors.js";
import { limitError } from "../core/limits.js";
import type { Message, ToolCall } from "../core/messages.js";
import type { ToolChoice } from "../core/model.js";
import { afterFirstRound } from "../render/offered-tools.js";
import type { Rendering } from "../render/request.js";
import { checkCall, withUniqueIds } from "./check-call.js";
import type { StreamEvent } from "./events.js";
import { answerCall, type RunHooks } from "./run-tool.js";
import type { Transcript } from "./transcript.js";

export class ToolRounds {
  /** Every call that was run. */
  readonly ran: ToolCall[] = [];
  /** A forced choice holds until the model has made such a call, with arguments that pass. */
  choice: ToolChoice | undefined;
  readonly #rendering: Rendering;
  readonly #transcript: Transcript;
  readonly #hooked: RunHooks | undefined;
  #rounds = 0;

  constructor(rendering: Rendering, transcript: Transcript, hooked: RunHooks | undefined) {
    this.choice = rendering.request.toolChoice;
    this.#rendering = rendering;
    this.#transcript = transcript;
    this.#hooked = hooked;
  }

  /** The error for a reply without calls, if `toolChoice` still requires one. */
  missingCall(): PromptError | undefined {
    const { choice } = this;
    if (choice !== "required" && typeof choice !== "object") return undefined;
    const required = choice === "required" ? "a tool" : `"${choice.name}"`;
    return new PromptError({
      code: "tool-not-called",
      problem: `The model answered without calling ${required}, which toolChoice requires.`,
      fix: "Some servers, such as Ollama, ignore the choice: ask for the call in the prompt too, or use another server.",
    });
  }

  /** Runs the calls concurrently. Returns those that only the caller can answer. */
  async *run(
    reply: Message,
    calls: readonly ToolCall[],
    signal: AbortSignal,
  ): AsyncGenerator<StreamEvent<unknown>, ToolCall[]> {
    const { request, contract, tools } = this.#rendering;
    const { limits } = contract;
    if (++this.#rounds > limits.toolRounds)
      throw limitError("toolRounds", limits, "The number of tool rounds");
    const offered = this.choice === "none" ? new Map() : tools;
    const { messages } = this.#transcript;
    const unique = withUniqueIds(calls, messages);
    const checked = await Promise.all(unique.map((call) => checkCall(call, offered, limits)));
    const forced = typeof this.choice === "object" ? this.choice.name : undefined;
    const satisfiesChoice = checked.some(
      ({ tool }) => tool && (forced === undefined || tool.name === forced),
    );
    if (satisfiesChoice) this.choice = afterFirstRound(this.choice);

    const toolCalls = checked.map(({ call }) => call);
    this.#transcript.addToolMessage({ ...reply, toolCalls });
    for (const call of toolCalls) yield { type: "tool-call", ...call };
    const setup = { hooked: this.#hooked, metadata: request.metadata, messages, limits, signal };
    const answered = await Promise.all(
      checked.map(async (one) => ({ ...one, ...(await answerCall(one, setup)) })),
    );
    for (const { call, errorMessage, content, hasRun, looksLikeData } of answered) {
      if (content === undefined) continue;
      if (hasRun) this.ran.push(call);
      this.#transcript.addToolMessage({ role: "tool", toolCallId: call.id, content });
      yield {
        type: "tool-result",
        id: call.id,
        name: call.name,
        content,
        isError: errorMessage !== undefined,
        ...(looksLikeData && { isText: true }),
      };
    }
    return answered.filter(({ content }) => content === undefined).map(({ call }) => call);
  }
}
