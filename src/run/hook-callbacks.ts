// Calls the `run` and `call` hooks, and later the functions that they return.
import { abortable, throwIfAborted } from "../core/abort.js";
import { PromptError, reasonOf } from "../core/errors.js";
import type { Hooks } from "../core/hooks.js";
import { isRecord } from "../core/json.js";

export function hookError(kind: keyof Hooks, cause: unknown): PromptError {
  const problem = `A ${kind} hook threw: ${reasonOf(cause)}`;
  const fix = "Catch it in the hook if the run should go on.";
  return new PromptError({ code: "hook-failed", problem, fix, cause });
}

/** A copy that shares its strings, where `structuredClone` would copy every attachment for every hook. */
export function deepCopy<T>(value: T): T {
  if (Array.isArray(value)) return value.map(deepCopy) as T;
  if (!isRecord(value)) return value;
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, deepCopy(item)])) as T;
}

/** The hooks of one run or request. Each that began is told the outcome once, the innermost first. */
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

  async begin(hooks: readonly Hooks[], call: (set: Hooks) => unknown): Promise<void> {
    for (const set of hooks) {
      try {
        const answer = call(set);
        // What a hook returns at once is told of an abort too.
        const after = typeof answer === "function" ? answer : await abortable(answer, this.#signal);
        if (typeof after === "function") this.#waiting.push(after as (outcome: Outcome) => unknown);
      } catch (cause) {
        throwIfAborted(this.#signal);
        throw hookError(this.#kind, cause);
      }
    }
  }

  /** Stops at a hook that throws, so that those around it can be told of that failure instead. */
  async succeed(outcome: () => Outcome): Promise<void> {
    for (let after = this.#waiting.pop(); after; after = this.#waiting.pop()) {
      try {
        await abortable(after(outcome()), this.#signal);
      } catch (cause) {
        throwIfAborted(this.#signal);
        throw hookError(this.#kind, cause);
      }
    }
  }

  /** The first failure stays the run's error. After an abort, a hook is called but not waited for. */
  async fail(error: PromptError, outcome: () => Outcome): Promise<void> {
    for (let after = this.#waiting.pop(); after; after = this.#waiting.pop()) {
      try {
        await abortable(after(outcome()), this.#signal);
      } catch (cause) {
        if (!this.#signal?.aborted) error.hookError ??= cause;
      }
    }
  }
}

/** What hooks are told when the loop over a stream is left. */
export const abandonedStreamError = (): PromptError =>
  new PromptError({
    code: "aborted",
    problem: "The run's stream was left before its end.",
    fix: "Start it again if you still need the result.",
  });
