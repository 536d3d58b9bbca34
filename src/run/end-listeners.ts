// What models ask to be told of a run's end, through `onRunEnd`.
import type { PromptError } from "../core/errors.js";

type Listener = (error?: PromptError) => void;

/** Each listener is called once, in the order in which they were added. */
export class EndListeners {
  readonly #waiting: Listener[] = [];

  readonly add = (listener: Listener): void => {
    this.#waiting.push(listener);
  };

  get areWaiting(): boolean {
    return this.#waiting.length > 0;
  }

  /** A listener that throws fails the run, and those after it are told of that failure instead. */
  succeed(): void {
    while (this.areWaiting) this.#waiting.shift()?.();
  }

  /** The first failure stays the run's error. */
  fail(error: PromptError): void {
    for (const listener of this.#waiting.splice(0)) {
      try {
        listener(error);
      } catch (cause) {
        error.hookError ??= cause;
      }
    }
  }
}
