// Calls the `run` and `call` hooks, and later the callbacks that they return.
import { abortable, throwIfAborted } from "../core/abort.js";
import { describeCause, PromptError } from "../core/errors.js";
import type { Hooks } from "../core/hooks.js";
import { isRecord } from "../core/json.js";

export function hookError(kind: keyof Hooks, cause: unknown): PromptError {
  const problem = `A ${kind} hook threw: ${describeCause(cause)}`;
  const fix = "Catch it in the hook if the run should go on.";
  return new PromptError({ code: "hook-failed", problem, fix, cause });
}

/**
 * A copy that shares its strings, where `structuredClone` would copy every attachment for every
 * hook.
 */
export function deepCopy<T>(value: T): T {
  if (Array.isArray(value)) return value.map(deepCopy) as T;
  if (!isRecord(value)) return value;
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, deepCopy(item)])) as T;
}

/** The callbacks of one run or request. Each gets the outcome once, the innermost first. */
export class HookCallbacks<Outcome> {
  readonly #kind: "run" | "call";
  readonly #signal: AbortSignal | undefined;
  readonly #waiting: ((outcome: Outcome) => unknown)[] = [];

  constructor(kind: "run" | "call", signal: AbortSignal | undefined) {
    this.#kind = kind;
    this.#signal = signal;
  }

  get areWaiting(): boolean {
    return this.#waiting.length > 0;
  }

  /** Calls each hook, and keeps the callback that it returns. */
  async begin(hooks: readonly Hooks[], call: (set: Hooks) => unknown): Promise<void> {
    for (const set of hooks) {
      try {
        const answer = call(set);
        // A callback that is returned synchronously is kept even if the run is already aborted.
        const callback =
          typeof answer === "function" ? answer : await abortable(answer, this.#signal);
        if (typeof callback === "function")
          this.#waiting.push(callback as (outcome: Outcome) => unknown);
      } catch (cause) {
        throwIfAborted(this.#signal);
        throw hookError(this.#kind, cause);
      }
    }
  }

  /** Stops at a callback that throws, so that the outer ones get that failure instead. */
  async succeed(outcome: () => Outcome): Promise<void> {
    for (let callback = this.#waiting.pop(); callback; callback = this.#waiting.pop()) {
      try {
        await abortable(callback(outcome()), this.#signal);
      } catch (cause) {
        throwIfAborted(this.#signal);
        throw hookError(this.#kind, cause);
      }
    }
  }

  /**
   * The first failure stays the run's error. After an abort, a hook is called but not waited for.
   */
  async fail(error: PromptError, outcome: () => Outcome): Promise<void> {
    for (let callback = this.#waiting.pop(); callback; callback = this.#waiting.pop()) {
      try {
        await abortable(callback(outcome()), this.#signal);
      } catch (cause) {
        if (!this.#signal?.aborted) error.hookError ??= cause;
      }
    }
  }
}

/** The error that hooks get when the user leaves the loop over a stream early. */
export const abandonedStreamError = (): PromptError =>
  new PromptError({
    code: "aborted",
    problem: "The run's stream was left before its end.",
    fix: "Start it again if you still need the result.",
  });
