// What `slotwise` can do and `slotwise/runtime` cannot. The rest asks for it here, so that a bundle need not hold it.
import { type ErrorCode, fail } from "./errors.js";

export class Ability<Implementation> {
  #implementation: Implementation | undefined;
  readonly #code: ErrorCode;
  readonly #task: string;
  readonly #alternative: string;

  /** `task` goes on from "cannot", and `alternative` says how to do without. */
  constructor(code: ErrorCode, task: string, alternative: string) {
    this.#code = code;
    this.#task = task;
    this.#alternative = alternative;
  }

  provide(implementation: Implementation): void {
    this.#implementation = implementation;
  }

  get(): Implementation {
    return (
      this.#implementation ??
      fail(
        this.#code,
        `slotwise/runtime cannot ${this.#task}.`,
        `${this.#alternative}, or import from "slotwise".`,
      )
    );
  }
}
