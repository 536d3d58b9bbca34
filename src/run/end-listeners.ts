// The listeners that models add with `onRunEnd`, to learn whether the run succeeded.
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

  /** A listener that throws fails the run, and the remaining listeners then get that failure. */
  succeed(): void {
    while (this.areWaiting) this.#waiting.shift()?.();
  }

  /** Calls the remaining listeners with the run's error. One that throws does not replace it. */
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
