// Paces all requests that a command sends to one model, and holds them all back after a 429.
import { sleep } from "../../core/deadline.js";
import { PromptError } from "../../core/errors.js";
import type { Model, StreamOptions } from "../../core/model.js";
import { fallback, fallbackModels } from "../../run/fallback.js";
import { toModelError } from "../../run/model-call.js";
import { modelProperties } from "../eval/cache/cached-model.js";
import { isPermanent } from "../eval/run/permanent-failure.js";
import { MAX_CONSECUTIVE_FAILURES } from "../eval/run/worker-pool.js";
import type { Connection } from "./connect.js";

const TOO_MANY_REQUESTS = 429;
const MINUTE_MS = 60_000;
/** Rate limits are usually counted by the minute. A longer wait is a used-up quota. */
export const LONGEST_PAUSE_MS = MINUTE_MS;
/** The pause where a 429 does not say how long to wait. */
const DEFAULT_PAUSE_MS = 500;

/** What an evaluation passes to a paced model, through any models that wrap it. */
export interface PacedStreamOptions extends StreamOptions {
  /** Called when the request's turn has come, so that the wait is not timed as the model's. */
  readonly onTurn?: () => void;
}

/** Gives the requests to one model their turns, in the order in which they ask. */
class Pacer {
  #intervalMs = 0;
  #nextTurnAt = 0;
  #queue: Promise<unknown> = Promise.resolve();

  /** Where two entries of the config name the same model, the lower rate holds. */
  limitTo(requestsPerMinute = Infinity): void {
    this.#intervalMs = Math.max(this.#intervalMs, MINUTE_MS / requestsPerMinute);
  }

  pause(milliseconds: number): void {
    this.#nextTurnAt = Math.max(this.#nextTurnAt, performance.now() + milliseconds);
  }

  /** Resolves when one more request may be sent. */
  takeTurn(signal: AbortSignal): Promise<void> {
    const turn = this.#queue.then(async () => {
      // A pause may begin during the wait, and so prolong it.
      while (performance.now() < this.#nextTurnAt)
        await sleep(this.#nextTurnAt - performance.now(), signal);
      this.#nextTurnAt = performance.now() + this.#intervalMs;
    });
    this.#queue = turn.catch(() => {});
    return turn;
  }
}

/** Notices that a model is down, and then fails its requests without sending them. */
class OutageGuard {
  #failures = 0;
  #last?: PromptError;

  throwIfDown(): void {
    if (this.#failures < MAX_CONSECUTIVE_FAILURES) return;
    throw new PromptError({
      code: "model-failed",
      problem: `The request was not sent, after ${MAX_CONSECUTIVE_FAILURES} failures in succession.`,
      fix: `The last: ${this.#last?.message}`,
    });
  }

  answered(): void {
    this.#failures = 0;
  }

  /** A request that is refused for its content, or is told to wait, shows no outage. */
  failed(error: PromptError): void {
    if (isPermanent(error) || (error.retryAfterMs ?? Infinity) <= LONGEST_PAUSE_MS) return;
    this.#failures++;
    this.#last = error;
  }
}

interface PacersOptions {
  /** Whether to give up on a model that is down, so that many prompts do not each wait for it. */
  readonly stopsInOutage?: boolean;
}

/** What all requests to one model share. */
interface Lane {
  readonly pacer: Pacer;
  readonly guard?: OutageGuard;
}

/** The pacers of one command, one for each model that it calls. */
export class Pacers {
  readonly #lanes = new Map<string, Lane>();
  readonly #options: PacersOptions;

  constructor(options: PacersOptions = {}) {
    this.#options = options;
  }

  /** The connection, with a model that waits for its turn before each request. */
  pace(connection: Connection): Connection {
    const { id, requestsPerMinute } = connection;
    return {
      ...connection,
      open: async () => this.#paced(await connection.open(), id, requestsPerMinute),
    };
  }

  #paced(model: Model, id: string, requestsPerMinute: number | undefined): Model {
    // Each model of a fallback has its own rate limit, and its own replies in the cache.
    const members = fallbackModels(model);
    if (members)
      return fallback(
        members.map((member, index) => this.#paced(member, `${id} ${index}`, requestsPerMinute)),
      );
    const lane = this.#lanes.get(id) ?? {
      pacer: new Pacer(),
      guard: this.#options.stopsInOutage ? new OutageGuard() : undefined,
    };
    this.#lanes.set(id, lane);
    lane.pacer.limitTo(requestsPerMinute);
    return pacedModel(model, lane);
  }
}

function pacedModel(model: Model, { pacer, guard }: Lane): Model {
  return {
    ...modelProperties(model),
    async *stream(request, options: PacedStreamOptions = {}) {
      const signal = options.signal ?? new AbortController().signal;
      const takeTurn = async (until: AbortSignal): Promise<void> => {
        await pacer.takeTurn(until);
        options.onTurn?.();
      };
      const waitToRetry: StreamOptions["waitToRetry"] = async (retry) => {
        if (retry.status === TOO_MANY_REQUESTS) pacer.pause(retry.delayMs);
        else await sleep(retry.delayMs, retry.signal);
        await takeTurn(retry.signal);
      };
      guard?.throwIfDown();
      await takeTurn(signal);
      try {
        for await (const event of model.stream(request, { ...options, waitToRetry })) {
          guard?.answered();
          yield event;
        }
      } catch (error) {
        pacer.pause(pauseAfter(error));
        guard?.failed(toModelError(error));
        throw error;
      }
    },
  };
}

/** How long the other requests wait after this error. A model's own client may have thrown it. */
function pauseAfter(error: unknown): number {
  const { status, statusCode } = Object(error);
  if ((status ?? statusCode) !== TOO_MANY_REQUESTS) return 0;
  const asked = error instanceof PromptError ? error.retryAfterMs : undefined;
  if (asked === undefined) return DEFAULT_PAUSE_MS;
  return asked <= LONGEST_PAUSE_MS ? asked : 0;
}
