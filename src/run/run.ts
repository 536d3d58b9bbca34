// One run from start to end: calls its hooks, resolves and renders the prompt, runs the exchange
// with the model, and saves the turn to memory.

import { linkedController, throwIfAborted } from "../core/abort.js";
import { describeCause, fail, PromptError } from "../core/errors.js";
import type { RunContext, RunOutcome } from "../core/hooks.js";
import type { Model, PromptRecord } from "../core/model.js";
import { checkModel, checkOptions } from "../core/options.js";
import { totalUsage } from "../core/usage.js";
import type { ReplyStream } from "../output/parse/streaming/stream-parser.js";
import { hasQuotes } from "../output/shape/quotes.js";
import { checkToolPairs } from "../prompts/messages.js";
import { checkTypes } from "../render/check-types.js";
import { chosenModel } from "../render/chosen-model.js";
import type { Draft } from "../render/draft.js";
import { requireQuestion } from "../render/messages.js";
import { mapSlot } from "../render/offered-tools.js";
import { promptRecordOf } from "../render/prompt-record.js";
import { placeholderNames, type Rendering, renderRequest } from "../render/request.js";
import { Resolver } from "../render/resolver.js";
import { conversationOf } from "../render/turns.js";
import { EndListeners } from "./end-listeners.js";
import type { ReplyKind, RunControl, RunOptions, StreamEvent } from "./events.js";
import { Exchange } from "./exchange.js";
import { isFallback, withoutModelName } from "./fallback.js";
import { abandonedStreamError, deepCopy, HookCallbacks } from "./hook-callbacks.js";
import { requestedModelName } from "./model-caller.js";
import { resolveDraft } from "./resolve.js";
import { buildTurn, saveTurn } from "./save-turn.js";

/** Created once, since an abort without a reason builds a new error with a stack each time. */
const RUN_ENDED = new DOMException("The run has ended.", "AbortError");

export class Run implements RunControl {
  readonly #draft: Draft;
  readonly #isStreamed: boolean;
  readonly #options: RunOptions;
  #exchange: Exchange | undefined;
  #controller: AbortController | undefined;

  constructor(draft: Draft, isStreamed: boolean, options: RunOptions = {}) {
    checkOptions(options, ["signal", "model"], "a run");
    if (options.model !== undefined) checkModel(options.model);
    this.#draft = draft;
    this.#isStreamed = isStreamed;
    this.#options = options;
  }

  /** Reads the current reply, when the run is streamed. */
  get live(): ReplyStream<unknown> | undefined {
    return this.#exchange?.live;
  }

  get replyKind(): ReplyKind | undefined {
    return this.#exchange?.replyKind;
  }

  get tools(): RunControl["tools"] {
    return this.#exchange?.offeredTools ?? new Map();
  }

  abort(): void {
    this.#controller?.abort();
  }

  async *events(): AsyncGenerator<StreamEvent<unknown>> {
    const { hooks } = this.#draft.settings;
    const { controller, release } = linkedController(this.#options.signal);
    this.#controller = controller;
    const { signal } = controller;
    const prompt = promptRecordOf(this.#draft);
    const callbacks = new HookCallbacks<RunOutcome>("run", this.#options.signal);
    const endListeners = new EndListeners();
    let failure: PromptError | undefined;
    try {
      throwIfAborted(signal);
      const model = this.#options.model ?? chosenModel(this.#draft) ?? missingModel();
      const ignoresModelOption = this.#options.model !== undefined || isFallback(model);
      const hooked =
        hooks.length > 0
          ? { hooks, run: createRunContext(this.#draft, prompt, model, ignoresModelOption, signal) }
          : undefined;
      if (hooked) await callbacks.begin(hooks, (set) => set.run?.(hooked.run));

      const draft = await resolveDraft(checkTypes(this.#draft), signal);
      const rendered = checkSendable(renderRequest(draft));
      const rendering = ignoresModelOption
        ? { ...rendered, request: withoutModelName(rendered.request) }
        : rendered;
      const signals = { run: signal, caller: this.#options.signal, onRunEnd: endListeners.add };
      this.#exchange = new Exchange({
        model,
        rendering,
        prompt,
        hooked,
        isStreamed: this.#isStreamed,
        signals,
      });
      const result = yield* this.#exchange.events();
      // A model that ignores the signal may finish after an abort.
      throwIfAborted(signal);

      // The hooks and listeners come first, so that one that throws leaves memory as it was.
      const conversation = conversationOf(draft);
      const savesTurn =
        conversation && result.status === "done" && conversation.options.record !== false;
      const turn = savesTurn ? buildTurn(rendering, result) : [];
      if (hooked) await callbacks.succeed(() => ({ result }));
      endListeners.succeed();
      if (savesTurn) await saveTurn(conversation, turn, result);
      yield { type: "done", result };
    } catch (error) {
      failure = this.#withRecord(
        error instanceof PromptError ? error : wrapUserError(error),
        prompt,
      );
      throw error;
    } finally {
      release();
      controller.abort(RUN_ENDED);
      if (callbacks.areWaiting || endListeners.areWaiting) {
        const error = failure ?? this.#withRecord(abandonedStreamError(), prompt);
        endListeners.fail(error);
        await callbacks.fail(error, () => ({ error }));
      }
    }
  }

  #withRecord(error: PromptError, prompt: PromptRecord): PromptError {
    return Object.assign(
      error,
      { prompt },
      this.#exchange?.errorDetails(error) ?? { usage: totalUsage([]), calls: [] },
    );
  }
}

const missingModel = (): never =>
  fail(
    "missing-model",
    "This agent has no model to send the request to.",
    'Pass createAgent({ model }), such as openaiCompatible({ baseURL, model }) from "slotwise/openai".',
  );

/**
 * Wraps what a user's function threw, such as a tool group's condition, for the hooks. The caller
 * of the run gets the original.
 */
const wrapUserError = (cause: unknown): PromptError =>
  new PromptError({
    code: "rule-failed",
    problem: `The run threw: ${describeCause(cause)}`,
    fix: "See this error's cause.",
    cause,
  });

function createRunContext(
  draft: Draft,
  prompt: PromptRecord,
  model: Model,
  ignoresModelOption: boolean,
  signal: AbortSignal,
): RunContext {
  const resolver = new Resolver(draft);
  return {
    prompt,
    model: ignoresModelOption ? model.id : requestedModelName(model, mapSlot(resolver, "options")),
    provider: model.provider,
    conversationId: conversationOf(draft)?.options.id,
    metadata: deepCopy(mapSlot(resolver, "metadata")),
    signal,
  };
}

/**
 * Throws for a request that can be previewed but not sent, such as one with an unfilled
 * placeholder.
 */
function checkSendable(rendering: Rendering): Rendering {
  const { unfilled, conditions } = rendering.resolver;
  const optional = unfilled.find(({ name }) => conditions.lacksOptional(name));
  if (optional)
    fail(
      "unfilled-placeholder",
      `${optional.text} is optional and has no value, so the text around it cannot be filled.`,
      `Put the text under { $if: ${optional.name}, $then: ... }, or in code under when().`,
      optional.origin,
    );
  const names = placeholderNames(unfilled);
  if (names.length > 0) {
    const hint = names.some((name) => name.startsWith("ENV."))
      ? " The environment is never read."
      : "";
    fail(
      "unfilled-placeholder",
      `No value was given for ${names.map((name) => `\${${name}}`).join(", ")}.`,
      `Pass it with \`args\`, or in code as mappings; to send it as written, mark the text verbatim.${hint}`,
      unfilled[0]?.origin,
    );
  }
  const { shape, sources } = rendering.contract;
  if (hasQuotes(shape) && sources?.().length === 0)
    fail(
      "invalid-value",
      "The output asks for a quotation, but the request has no input or info to quote from.",
      "Put the text into input() or info().",
    );
  requireQuestion(rendering.plan);
  checkToolPairs(rendering.request.messages);
  return rendering;
}
