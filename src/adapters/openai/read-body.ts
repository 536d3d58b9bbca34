// From the bytes of a response to the events of its completion.
import { createParser, type EventSourceMessage } from "eventsource-parser";
import { onAbort } from "../../core/abort.js";
import { withDeadline } from "../../core/deadline.js";
import { excerpt, isRecord, tryParseJson } from "../../core/json.js";
import type { ModelEvent } from "../../core/model.js";
import { readNetworkError } from "../failure.js";
import { failReplyTooLarge } from "../reply-size.js";
import type { Completion } from "./completion.js";
import { ServerFailure } from "./server-failure.js";

/**
 * How long to wait for the end of the body after `[DONE]`. Reading it to the end lets the
 * connection be reused, but some servers never end it.
 */
const END_OF_BODY_MS = 50;
/** How much of a body is kept, to explain a response that is not a stream. */
const KEPT_START = 4096;
/** An escape such as `\u00e9` takes six characters for one, and a chunk has fields beside its text. */
const longestEvent = (replyBytes: number): number => 6 * replyBytes + 65_536;

export async function* readTextChunks(
  { body }: Response,
  signal: AbortSignal,
): AsyncGenerator<string> {
  if (!body) return;
  const reader = body.getReader();
  const decoder = new TextDecoder();
  const cancel = (): void => void reader.cancel().catch(() => {});
  // A fetch of the user's own may not heed the signal.
  const release = onAbort(signal, cancel);
  try {
    for (let step = await reader.read(); !step.done; step = await reader.read())
      yield decoder.decode(step.value, { stream: true });
    signal.throwIfAborted();
  } finally {
    release();
    cancel();
  }
}

interface BodyContext {
  readonly response: Response;
  readonly completion: Completion;
  readonly replyBytes: number;
  readonly signal: AbortSignal;
}

/**
 * The events of a response. The body is read as fast as it arrives, however slowly the events are
 * taken, because a connection reset discards what is still unread.
 */
export async function* streamEvents(reading: BodyContext): AsyncGenerator<ModelEvent> {
  const { events } = reading.completion;
  let wake = (): void => {};
  let isOver = false;
  const whole = readBody(reading, () => wake());
  const end = (): void => {
    isOver = true;
    wake();
  };
  whole.then(end, end);
  while (events.length > 0 || !isOver) {
    if (events.length === 0) await new Promise<void>((resolve) => (wake = resolve));
    yield* events.splice(0);
  }
  await whole;
}

async function readBody(
  { response, completion, replyBytes, signal }: BodyContext,
  onProgress: () => void,
): Promise<void> {
  let hasEvents = false;
  let isDone = false;
  let start = "";
  const parser = createParser({
    maxBufferSize: longestEvent(replyBytes),
    onEvent(event) {
      hasEvents = true;
      isDone ||= event.data.startsWith("[DONE]");
      if (!isDone) readEvent(event, completion);
    },
    onError({ type }) {
      if (type === "max-buffer-size-exceeded") failReplyTooLarge(replyBytes);
    },
  });
  const pieces = readTextChunks(response, signal);
  while (!isDone) {
    const { done, value } = await pieces.next().catch(throwBrokenStream);
    if (done) break;
    if (start.length < KEPT_START) start += value;
    parser.feed(value);
    onProgress();
  }
  if (isDone) await withDeadline(END_OF_BODY_MS, signal, () => pieces.next()).catch(() => {});
  // The last event may lack its blank line.
  else parser.feed("\n\n");
  if (!hasEvents) throw notAStreamFailure(response, start);
}

function throwBrokenStream(thrown: unknown): never {
  const failure = readNetworkError(thrown);
  throw new ServerFailure({
    ...failure,
    reason: `its stream broke off: ${failure.reason}`,
    hasAnswered: true,
  });
}

function readEvent({ event, data }: EventSourceMessage, completion: Completion): void {
  if (event === "error") throw ServerFailure.fromBody(data);
  if (data.trim() === "" || event === "ping") return;
  const chunk = tryParseJson(data);
  if (Array.isArray(chunk)) throw ServerFailure.fromBody(chunk);
  if (!isRecord(chunk))
    throw new ServerFailure({ reason: `its stream holds ${excerpt(data)}, which is no chunk` });
  completion.read(chunk);
}

function notAStreamFailure({ headers }: Response, start: string): ServerFailure {
  const body = tryParseJson(start.trim());
  const isErrorBody =
    Array.isArray(body) || (isRecord(body) && (body.error || body.message || body.detail));
  if (isErrorBody) return ServerFailure.fromBody(body);
  const type = headers.get("content-type") ?? "an untyped body";
  if (type.includes("event-stream"))
    return new ServerFailure({ reason: "its stream ended before the reply began" });
  return new ServerFailure({
    reason: `it answered with ${type}, not with a stream of chat completions`,
  });
}
