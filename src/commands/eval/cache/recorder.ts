// Asks a model for the replies that a cache lacks, and stores them once their run has succeeded.
import { abortable, throwIfAborted } from "../../../core/abort.js";
import type { Model, ModelEvent, ModelRequest, StreamOptions } from "../../../core/model.js";
import { isNoAnswer } from "../../../run/no-answer.js";
import type { ReplyStore } from "./reply-store.js";

/** What an evaluation passes to a cache, through any models that wrap it. */
export interface CacheStreamOptions extends StreamOptions {
  /** Which repeat of a case this is, counted from 0. Each repeat has its own reply. */
  readonly repeat?: number;
  /** Called when the reply comes from the cache. */
  readonly onReplay?: () => void;
}

/** A reply that is not stored yet, with the number of unfinished runs that use it. */
interface PendingReply {
  readonly events: readonly ModelEvent[];
  runs: number;
}

/** Answers from one model's stored replies, and asks the model for the rest. */
export class Recorder {
  readonly #model: Model;
  readonly #store: ReplyStore;
  readonly #inFlight = new Map<string, Promise<void>>();
  readonly #pending = new Map<string, PendingReply>();

  constructor(model: Model, store: ReplyStore) {
    this.#model = model;
    this.#store = store;
  }

  /** The stored reply, if it is an answer. Earlier releases also stored empty replies. */
  readAnswer(key: string, request: ModelRequest): ModelEvent[] | undefined {
    const events = this.#store.read(key);
    return events && !isNoAnswer(request, events) ? events : undefined;
  }

  async *stream(request: ModelRequest, options: CacheStreamOptions): AsyncGenerator<ModelEvent> {
    throwIfAborted(options.signal);
    this.#store.keepOutOfGit();
    const key = this.#store.keyOf(request, options.repeat ?? 0);
    // Two equal requests at once get one reply, as they will on a rerun.
    while (this.#inFlight.has(key)) await abortable(this.#inFlight.get(key), options.signal);
    const pending = this.#pending.get(key);
    if (pending) this.#storeOnSuccess(key, pending, options);
    const known = pending?.events ?? this.readAnswer(key, request);
    if (!known) return yield* this.#ask(key, request, options);
    options.onReplay?.();
    yield* known;
  }

  async *#ask(
    key: string,
    request: ModelRequest,
    options: StreamOptions,
  ): AsyncGenerator<ModelEvent> {
    this.#store.ensureWritable();
    const release = this.#markInFlight(key);
    try {
      const events: ModelEvent[] = [];
      for await (const event of this.#model.stream(request, options)) {
        addEvent(events, event);
        // Store the reply before yielding `finish`, because the consumer stops reading there.
        if (event.type === "finish") {
          // A model that ignores the signal may finish after its run has ended.
          const isWanted = !options.signal?.aborted && !isNoAnswer(request, events);
          if (isWanted) this.#storeOnSuccess(key, { events, runs: 0 }, options);
          release();
        }
        yield event;
      }
    } finally {
      release();
    }
  }

  /** Stores the reply when its run succeeds, or at once if the request is not part of a run. */
  #storeOnSuccess(key: string, reply: PendingReply, { onRunEnd }: StreamOptions): void {
    if (!onRunEnd) {
      this.#store.write(key, reply.events);
      return;
    }
    reply.runs++;
    this.#pending.set(key, reply);
    onRunEnd((error) => {
      if (--reply.runs === 0) this.#pending.delete(key);
      if (!error) this.#store.write(key, reply.events);
    });
  }

  /** Marks a key as in flight, until the function that it returns is first called. */
  #markInFlight(key: string): () => void {
    let settle = (): void => {};
    const done = new Promise<void>((resolve) => {
      settle = resolve;
    });
    this.#inFlight.set(key, done);
    return () => {
      if (this.#inFlight.get(key) === done) this.#inFlight.delete(key);
      settle();
    };
  }
}

/** Appends an event, and joins consecutive chunks of text so that a stored file is readable. */
function addEvent(events: ModelEvent[], event: ModelEvent): void {
  // The call that follows has the whole arguments.
  if (event.type === "tool-delta") return;
  const last = events.at(-1);
  if ((event.type === "text" || event.type === "reasoning") && last?.type === event.type)
    events[events.length - 1] = { ...event, text: last.text + event.text };
  else events.push(event);
}
