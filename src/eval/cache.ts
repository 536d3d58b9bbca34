// A model that keeps its replies on disk, and gives them again for the same request.
import { abortable, throwIfAborted } from "../core/abort.js";
import { fail } from "../core/errors.js";
import { excerpt } from "../core/json.js";
import { textOf } from "../core/messages.js";
import type { Model, ModelEvent, ModelRequest } from "../core/model.js";
import { checkOptions } from "../core/options.js";
import { ReplyStore } from "./reply-store.js";

/** What `cachedModel()` takes. */
export interface CacheOptions {
  /** The folder for the replies. The default is `.slotwise/cache`. */
  readonly dir?: string;
  /** Tells this model's replies from those of others in the folder. The default is the model's `provider` and `id`. */
  readonly id?: string;
  /** Never ask the model: a request without a stored reply fails with `cache-miss`. */
  readonly offline?: boolean;
}

export const DEFAULT_CACHE = ".slotwise/cache";

/** Metadata is never sent, and passes through any model that wraps the cached one. */
const REPEAT_KEY = "slotwise.repeat";

const stores = new WeakMap<Model, ReplyStore>();
const replayedEvents = new WeakSet<ModelEvent>();

export const storeOf = (model: Model | undefined): ReplyStore | undefined => model && stores.get(model);

export const isReplayed = (event: ModelEvent): boolean => replayedEvents.has(event);

/** The same request, to be answered afresh for each `repeat` above 0. */
export function asRepeat(request: ModelRequest, repeat: number): ModelRequest {
  return repeat === 0 ? request : { ...request, metadata: { ...request.metadata, [REPEAT_KEY]: repeat } };
}

/** Wraps a model so that each finished reply is stored, and the same request is not sent twice. */
export function cachedModel(model: Model, options: CacheOptions = {}): Model {
  checkOptions(options, ["dir", "id", "offline"], "cachedModel()");
  if (typeof model?.stream !== "function")
    fail(
      "missing-model",
      "cachedModel() was given no model.",
      "Pass one, such as openaiCompatible({ baseURL, model }).",
    );
  const { dir = DEFAULT_CACHE, id = `${model.provider ?? ""}/${model.id ?? ""}`, offline = false } = options;
  for (const [name, value] of Object.entries({ dir, id }))
    if (typeof value !== "string") fail("invalid-value", `${name} is ${excerpt(value)}.`, "Give it as text.");
  const store = new ReplyStore(dir, id);
  const inFlight = new Map<string, Promise<void>>();

  const cached: Model = {
    id: model.id,
    provider: model.provider,
    async *stream(request, streamOptions = {}) {
      throwIfAborted(streamOptions.signal);
      const key = store.keyOf(request, Number(request.metadata?.[REPEAT_KEY] ?? 0));
      // Two equal requests at once get one reply, as they will on a rerun.
      while (inFlight.has(key)) await abortable(inFlight.get(key), streamOptions.signal);
      const stored = store.read(key);
      if (stored) return yield* replay(stored);
      if (offline) refuseMiss(request, store);
      store.makeReady();
      const release = claim(inFlight, key);
      try {
        const events: ModelEvent[] = [];
        for await (const event of model.stream(request, streamOptions)) {
          addEvent(events, event);
          // Before it is yielded: a reader stops at `finish`.
          if (event.type === "finish") {
            store.write(key, events);
            release();
          }
          yield event;
        }
      } finally {
        release();
      }
    },
  };
  stores.set(cached, store);
  return cached;
}

/** Marks a key as in flight, until the function that it returns is first called. */
function claim(inFlight: Map<string, Promise<void>>, key: string): () => void {
  let settle = (): void => {};
  const done = new Promise<void>((resolve) => {
    settle = resolve;
  });
  inFlight.set(key, done);
  return () => {
    if (inFlight.get(key) === done) inFlight.delete(key);
    settle();
  };
}

function* replay(events: readonly ModelEvent[]): Generator<ModelEvent> {
  for (const event of events) {
    replayedEvents.add(event);
    yield event;
  }
}

/** Joins chunks of text, so that an entry can be read. */
function addEvent(events: ModelEvent[], event: ModelEvent): void {
  const last = events.at(-1);
  if ((event.type === "text" || event.type === "reasoning") && last?.type === event.type)
    events[events.length - 1] = { ...event, text: last.text + event.text };
  else events.push(event);
}

function refuseMiss({ messages }: ModelRequest, { dir }: ReplyStore): never {
  return fail(
    "cache-miss",
    `The cache in ${dir} has no reply to the request that ends in ${excerpt(textOf(messages.at(-1)?.content ?? "").slice(-70))}.`,
    "Run it once without offline, with the same model and options.",
  );
}
