// The progress of `eval`.
import type { CaseRun } from "../../commands/eval/run/run-case.js";
import type { PromptVersion } from "../../commands/eval/run/session.js";
import type { ProgressBar } from "./progress.js";
import { printableLine } from "./terminal.js";

/** The progress bar, with the score so far of the version that is being run. */
export class RunningScore {
  /** The prompt that is being run, where there are many. */
  prompt?: string;
  readonly #progress: ProgressBar;
  #total = 0;
  #done = 0;
  #tally?: { version: PromptVersion; points: number; scored: number };

  constructor(progress: ProgressBar) {
    this.#progress = progress;
  }

  start(total: number): void {
    this.#total = total;
    this.#progress.show(0, total, "replies");
  }

  add({ score }: CaseRun, version: PromptVersion): void {
    if (this.#tally?.version !== version) this.#tally = { version, points: 0, scored: 0 };
    const tally = this.#tally;
    if (score !== null) {
      tally.points += score;
      tally.scored++;
    }
    const soFar =
      tally.scored === 0
        ? "no score yet"
        : `${((100 * tally.points) / tally.scored).toFixed(1)} so far`;
    const isOtherVersion = this.prompt !== undefined && !this.prompt.startsWith(version.name);
    const name = isOtherVersion
      ? `${this.prompt} (${version.name})`
      : (this.prompt ?? version.name);
    this.#progress.show(++this.#done, this.#total, `replies, ${printableLine(name)}: ${soFar}`);
  }

  clear(): void {
    this.#progress.clear();
  }
}
