// The error for a `slotwise.yaml` that has mistakes.
import { PromptError } from "../../core/errors.js";

/** It has the first mistake's code and place, and its message tells every mistake. */
export class ConfigError extends PromptError {
  /** In the order of their lines. */
  readonly mistakes: readonly PromptError[];

  constructor(first: PromptError, others: readonly PromptError[]) {
    const { code, at, summary } = first;
    const messages = [first, ...others].map(({ message }) => message);
    super({ code, at, problem: summary, fix: "" });
    this.message = messages.join("\n");
    this.mistakes = [first, ...others];
  }
}
