// One request to the model.
import { abortable, throwIfAborted } from "../core/abort.js";
import { fail, PromptError, reasonOf } from "../core/errors.js";
import { type Limits, limitError } from "../core/limits.js";
import type { ToolCall } from "../core/messages.js";
import type { Model, ModelEvent, ModelRequest } from "../core/model.js";

export type Finish = Extract<ModelEvent, { type: "finish" }>;

/** The model's events, up to and including `finish`. Every failure is a `PromptError`. */
export async function* ask(
  model: Model,
  request: ModelRequest,
  limits: Limits,
  signal: AbortSignal,
): AsyncGenerator<ModelEvent> {
  throwIfAborted(signal);
  let events: AsyncIterator<ModelEvent> | undefined;
  let size = 0;
  try {
    events = model.stream(request, { signal })[Symbol.asyncIterator]();
    for (let step = await abortable(events.next(), signal); !step.done; step = await abortable(events.next(), signal)) {
      const event = step.value;
      size += sizeOf(event);
      if (size > limits.replyBytes) throw limitError("replyBytes", limits, "The reply");
      yield event;
      if (event.type === "finish") return;
    }
  } catch (cause) {
    throwIfAborted(signal);
    if (cause instanceof PromptError) throw cause;
    throw new PromptError({
      code: "model-failed",
      problem: `The model failed: ${reasonOf(cause)}`,
      fix: "See this error's cause.",
      cause,
    });
  } finally {
    // Not awaited: a model that ignores the signal must not hold up the abort.
    Promise.resolve(events?.return?.()).catch(() => {});
  }
  fail(
    "model-failed",
    "The model's stream ended without a finish event, so the reply may be incomplete.",
    'Try again; a model of your own must end with { type: "finish", finishReason }.',
  );
}

function sizeOf(event: ModelEvent): number {
  if (event.type === "tool-call") return typeof event.input === "string" ? event.input.length + 1 : 1;
  if (event.type !== "text" && event.type !== "reasoning") return 0;
  return typeof event.text === "string"
    ? event.text.length
    : fail(
        "model-failed",
        `The model sent a ${event.type} event without text.`,
        `Send { type: "${event.type}", text }.`,
      );
}

/** Some servers leave ids out or repeat them, and a result must name exactly one call. */
export function withUniqueIds(calls: readonly ToolCall[], round: number): ToolCall[] {
  const seen = new Set<string>();
  return calls.map(({ id, name, input }, index) => {
    const unique = id && !seen.has(id) ? id : `call_${round}_${index}`;
    seen.add(unique);
    return { id: unique, name, input };
  });
}
