// A model on a server that speaks Chat Completions.
import { abortError } from "../../core/abort.js";
import { Deadline } from "../../core/deadline.js";
import { PromptError } from "../../core/errors.js";
import { DEFAULT_LIMITS } from "../../core/limits.js";
import type { Message } from "../../core/messages.js";
import type { Model, ModelEvent, ModelRequest } from "../../core/model.js";
import { withResponse } from "../../core/usage.js";
import { type Failure, readThrown, requestError } from "../failure.js";
import { replyMeter } from "../shared.js";
import { Completion } from "./completion.js";
import { checkPromptWasRead } from "./cut-prompt.js";
import { type Endpoint, endpointOf, type OpenAICompatibleOptions } from "./endpoint.js";
import { post } from "./post.js";
import { eventsOf } from "./read-body.js";
import { ServerFailure } from "./server-failure.js";
import { toOpenAI, withReasoningContent } from "./wire.js";

/** A model on any server that speaks OpenAI's Chat Completions. */
export function openaiCompatible(options: OpenAICompatibleOptions): Model {
  const endpoint = endpointOf(options);
  const { model } = options;
  /** Nothing but its refusal tells that a server is DeepSeek, which may be behind any address. */
  let wantsReasoning = false;

  async function send(request: ModelRequest, signal: AbortSignal): Promise<Response> {
    const own = request.messages.map((message) => forHost(message, endpoint.hostname));
    const params = toOpenAI({ ...request, messages: own }, endpoint.dialect);
    const addsReasoning = wantsReasoning && params.tools !== undefined;
    const messages = addsReasoning ? withReasoningContent(params.messages) : params.messages;
    const body = { model, stream_options: { include_usage: true }, ...params, messages, stream: true };
    try {
      return await post(endpoint, body, signal);
    } catch (error) {
      if (addsReasoning || !params.tools || !asksForReasoning(error)) throw error;
      wantsReasoning = true;
      return send(request, signal);
    }
  }

  return {
    id: model,
    provider: endpoint.provider,
    async *stream(request, streamOptions = {}): AsyncGenerator<ModelEvent> {
      const { signal: outer, replyBytes = DEFAULT_LIMITS.replyBytes } = streamOptions;
      const deadline = new Deadline(endpoint.timeoutMs, outer);
      const { signal } = deadline;
      const completion = new Completion(replyMeter(streamOptions));
      try {
        signal.throwIfAborted();
        yield* eventsOf({ response: await send(request, signal), completion, replyBytes, signal });
        completion.end(endpoint.hostname);
        checkPromptWasRead(request.messages, completion, endpoint.origin);
      } catch (thrown) {
        const error = outer?.aborted ? abortError(outer) : errorFor(thrown, endpoint, deadline);
        throw withResponse(error, completion.details);
      } finally {
        deadline.end();
      }
      yield* completion.events;
    },
  };
}

/** One server's reasoning fields are an error to another, which a fallback or a stored conversation may reach. */
function forHost(message: Message, hostname: string): Message {
  const host = message.providerData?.host;
  return host === undefined || host === hostname ? message : { ...message, providerData: undefined };
}

const asksForReasoning = (error: unknown): boolean =>
  error instanceof ServerFailure &&
  error.failure.status === 400 &&
  error.message.includes("reasoning_content") &&
  /passed back|missing/i.test(error.message);

/** Servers may echo the key, so their words are cleaned, and what was thrown is not kept as the cause. */
function errorFor(thrown: unknown, { origin, timeoutMs, secrets }: Endpoint, deadline: Deadline): PromptError {
  if (deadline.hasPassed) {
    const problem = `The request to ${origin} timed out after ${timeoutMs} ms.`;
    return new PromptError({ code: "timeout", problem, fix: "Raise timeoutMs, or ask for a shorter reply." });
  }
  if (thrown instanceof PromptError) return thrown;
  const failure = thrown instanceof ServerFailure ? thrown.failure : brokenOff(thrown);
  const cleaned = (text: string): string =>
    secrets.reduce((rest, secret) => rest.replaceAll(secret, "[redacted]"), text);
  const { reason, providerCode } = failure;
  return requestError(origin, {
    ...failure,
    reason: cleaned(reason),
    providerCode: providerCode && cleaned(providerCode),
  });
}

function brokenOff(thrown: unknown): Failure {
  const failure = readThrown(thrown);
  return { ...failure, reason: `its stream broke off: ${failure.reason}`, hasAnswered: true };
}
