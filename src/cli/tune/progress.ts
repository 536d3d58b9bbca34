// A search can take an hour, so a log shows its progress too: in lines, where a terminal has a bar.
import { Progress } from "../run/progress.js";
import { say } from "../shared/terminal.js";

const CALLS_BETWEEN_LINES = 100;

export class SearchProgress {
  readonly #bar = new Progress();
  #mostCalls = 0;
  #logged = { calls: 0, stage: "" };

  start(mostCalls: number): void {
    this.#mostCalls = mostCalls;
  }

  show(calls: number, stage: string): void {
    if (process.stderr.isTTY) this.#bar.show(calls, this.#mostCalls, `calls, ${stage}`);
    else this.#log(calls, stage);
  }

  clear(): void {
    this.#bar.clear();
  }

  #log(calls: number, stage: string): void {
    if (stage === this.#logged.stage && calls < this.#logged.calls + CALLS_BETWEEN_LINES) return;
    this.#logged = { calls, stage };
    say(`${calls}/${this.#mostCalls} calls, ${stage}`);
  }
}
