// Keeps the diagnostics of a workspace up to date. After a change it checks only the files that
// depend on it, one at a time and the edited one first, so that the editor never waits for long.
import { basename } from "node:path";
import { setImmediate } from "node:timers/promises";
import { withoutDuplicates } from "../../commands/check/index.js";
import { memoizeByText } from "../../core/memo.js";
import { CONFIG_FILE } from "../../project/config/config.js";
import type { Diagnostic } from "../../project/diagnostics.js";
import { type CheckedFile, checkFile, type FileUse, stampOf } from "./check-file.js";
import { type EditorWorkspace, realPathOf } from "./workspace.js";

export interface CheckerEvents {
  /** Receives all problems of the file at this real path, in place of the earlier ones. */
  publish(path: string, problems: readonly Diagnostic[]): void;
  /** Receives an error that is no mistake in a prompt. The checker goes on with the next file. */
  failed(error: unknown): void;
}

export class Checker {
  readonly #workspace: EditorWorkspace;
  readonly #events: CheckerEvents;
  readonly #results = new Map<string, CheckedFile>();
  readonly #waiting = new Set<string>();
  #lastEdited: string | undefined;
  #mustSearch = false;
  #isRunning = false;

  constructor(workspace: EditorWorkspace, events: CheckerEvents) {
    this.#workspace = workspace;
    this.#events = events;
  }

  /** Call this when the editor's text of a file has changed, or the file was opened or closed. */
  edited(path: string): void {
    const real = realPathOf(path);
    this.#lastEdited = path;
    this.#waiting.add(path);
    for (const [file, { stamps }] of this.#results) if (stamps.has(real)) this.#waiting.add(file);
    if (basename(path) === CONFIG_FILE) this.refresh();
    void this.#run();
  }

  /** Call this when files may have been saved, added or deleted. */
  refresh(): void {
    this.#workspace.forget();
    this.#mustSearch = true;
    void this.#run();
  }

  /** How the prompts use a file. Being extended counts for more than being included. */
  useOf(path: string): FileUse | undefined {
    const real = realPathOf(path);
    const uses = Array.from(this.#results.values(), (result) => result.uses.get(real));
    return uses.find((use) => use === "parent") ?? uses.find((use) => use === "data");
  }

  async #run(): Promise<void> {
    if (this.#isRunning) return;
    this.#isRunning = true;
    while (this.#mustSearch || this.#waiting.size > 0) {
      // The editor's messages are handled between two files.
      await setImmediate();
      await (this.#mustSearch ? this.#search() : this.#checkNext()).catch(this.#events.failed);
    }
    this.#isRunning = false;
  }

  /** Finds the files that are new or gone, and those whose results are out of date. */
  async #search(): Promise<void> {
    this.#mustSearch = false;
    const files = await this.#workspace.findFiles();
    for (const file of files)
      if (!this.#results.has(file) || basename(file) === CONFIG_FILE) this.#waiting.add(file);
    const stampNow = memoizeByText(stampOf);
    for (const [file, { stamps }] of this.#results) {
      if (!files.has(file)) this.#replaceResult(file, undefined);
      else if ([...stamps].some(([path, stamp]) => stampNow(path) !== stamp))
        this.#waiting.add(file);
    }
  }

  async #checkNext(): Promise<void> {
    const [oldest] = this.#waiting;
    const preferred = [this.#lastEdited, ...this.#workspace.openFiles];
    const path = preferred.find((file) => file !== undefined && this.#waiting.has(file)) ?? oldest;
    if (path === undefined) return;
    this.#waiting.delete(path);
    this.#replaceResult(path, await checkFile(this.#workspace, path, this.useOf(path)));
  }

  #replaceResult(path: string, result: CheckedFile | undefined): void {
    const earlier = this.#results.get(path);
    if (result) this.#results.set(path, result);
    else {
      this.#results.delete(path);
      this.#waiting.delete(path);
    }

    for (const file of [...(earlier?.uses.keys() ?? []), ...(result?.uses.keys() ?? [])]) {
      const hasUseChanged = earlier?.uses.get(file) !== result?.uses.get(file);
      if (hasUseChanged && this.#results.get(file)?.isPrompt) this.#waiting.add(file);
    }

    const files = new Set([
      ...(earlier?.problems.keys() ?? []),
      ...(result?.problems.keys() ?? []),
    ]);
    if (result?.isPrompt && path === this.#lastEdited) files.add(realPathOf(path));
    for (const file of files) this.#events.publish(file, this.#problemsIn(file));
  }

  /** What a waiting prompt found in another file is left out, since its lines may have moved. */
  #problemsIn(file: string): Diagnostic[] {
    const current = [...this.#results].filter(
      ([path]) => path === file || !this.#waiting.has(path),
    );
    return withoutDuplicates(current.flatMap(([, { problems }]) => problems.get(file) ?? []));
  }
}
