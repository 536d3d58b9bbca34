// The progress bar of `run --inputs`, `eval` and `tune`. It draws only on a terminal.
import { SingleBar } from "cli-progress";

export class ProgressBar {
  readonly #bar = new SingleBar({
    format: "{bar} {value}/{total} {status}, {eta_formatted} left",
    barsize: 30,
    clearOnComplete: true,
    linewrap: true,
    barCompleteChar: "█",
    barIncompleteChar: "░",
  });

  show(done: number, total: number, status: string): void {
    if (this.#bar.isActive) this.#bar.update(done, { status });
    else this.#bar.start(total, done, { status });
  }

  /** Takes the bar off the screen, until it is next shown. */
  clear(): void {
    this.#bar.stop();
  }
}
