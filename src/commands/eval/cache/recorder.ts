// Asks a model for the replies that a cache lacks, and stores them once their run has succeeded.
import { abortable, throwIfAborted } from "../../../core/abort.js";
import type { Model, ModelEvent, ModelRequest, StreamOptions } from "../../../core/model.js";
import { isNoAnswer } from "../../../run/no-answer.js";
import type { ReplyStore } from "./reply-store.js";

export interface CacheStreamOptions extends StreamOptions {
  /** Called when the reply comes from the cache. */
  readonly onReplay?: () => void;
}

/** A reply that is not stored yet, with the number of unfinished runs that use it. */
interface HeldReply {
  readonly events: readonly ModelEvent[];
  runs: number;
}

export class Recorder {
  readonly #model: Model;
  readonly #store: ReplyStore;
  readonly #inFlight = new Map<string, Promise<void>>();
  readonly #held = new Map<string, HeldReply>();

  constructor(model: Model, store: ReplyStore) {
    this.#model = model;
    this.#store = store;
  }

  /** Earlier releases also stored replies that are no answer. Those are asked for again. */
  stored(key: string, request: ModelRequest): ModelEvent[] | undefined {
    const events = this.#store.read(key);
    return events && !isNoAnswer(request, events) ? events : undefined;
  }

  async *stream(
    key: string,
    request: ModelRequest,
    options: CacheStreamOptions,
  ): AsyncGenerator<ModelEvent> {
    throwIfAborted(options.signal);
    this.#store.keepOutOfGit();
    // Two equal requests at once get one reply, as they will on a rerun.
    while (this.#inFlight.has(key)) await abortable(this.#inFlight.get(key), options.signal);
    const held = this.#held.get(key);
    if (held) this.#storeOnSuccess(key, held, options);
    const known = held?.events ?? this.stored(key, request);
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
    const release = this.#claim(key);
    try {
      const events: ModelEvent[] = [];
      for await (const event of this.#model.stream(request, options)) {
        addEvent(events, event);
        // Before it is yielded: a reader stops at `finish`.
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

  /** A request that is no part of a run has nothing to wait for. */
  #storeOnSuccess(key: string, reply: HeldReply, { onRunEnd }: StreamOptions): void {
    if (!onRunEnd) {
      this.#store.write(key, reply.events);
      return;
    }
    reply.runs++;
    this.#held.set(key, reply);
    onRunEnd((error) => {
      if (--reply.runs === 0) this.#held.delete(key);
      if (!error) this.#store.write(key, reply.events);
    });
  }

  /** Marks a key as in flight, until the function that it returns is first called. */
  #claim(key: string): () => void {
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

/** Joins chunks of text, so that an entry can be read. */
function addEvent(events: ModelEvent[], event: ModelEvent): void {
  const last = events.at(-1);
  if ((event.type === "text" || event.type === "reasoning") && last?.type === event.type)
    events[events.length - 1] = { ...event, text: last.text + event.text };
  else events.push(event);
}
