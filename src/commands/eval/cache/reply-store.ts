// Replies on disk, one file for each. Of the request and the model, only a hash is kept.
import { createHash } from "node:crypto";
import {
  accessSync,
  appendFileSync,
  constants,
  existsSync,
  mkdirSync,
  readFileSync,
} from "node:fs";
import { basename, dirname, join, relative, resolve } from "node:path";
import writeFileAtomic from "write-file-atomic";
import { describeCause, PromptError } from "../../../core/errors.js";
import { isRecord, tryParseJson } from "../../../core/json.js";
import type { ModelEvent, ModelRequest } from "../../../core/model.js";
import type { ProjectConfig } from "../../../project/config/config.js";

export const DEFAULT_CACHE_DIR = ".slotwise/cache";

/** A project has one cache, beside its config, in whichever folder a command runs. */
export function defaultCacheDir(config: ProjectConfig | undefined): string {
  return relative(".", resolve(config?.folder ?? ".", DEFAULT_CACHE_DIR));
}

const FORMAT_VERSION = 1;

export const hashJson = (value: unknown): string =>
  createHash("sha256").update(JSON.stringify(value)).digest("hex").slice(0, 32);

/** One model's replies in a cache folder. */
export class ReplyStore {
  readonly dir: string;
  readonly #modelId: string;
  readonly #onWrite: (() => void) | undefined;
  #isReady = false;
  #isOutOfGit = false;

  constructor(dir: string, modelId: string, onWrite?: () => void) {
    this.#onWrite = onWrite;
    this.dir = dir;
    this.#modelId = modelId;
  }

  /** A hash of the model, the repeat (counted from 0) and everything that is sent. */
  keyOf(
    { messages, tools, toolChoice, responseFormat, options }: ModelRequest,
    repeat: number,
  ): string {
    const sortedOptions = Object.entries(options).sort(([a], [b]) => (a < b ? -1 : 1));
    return hashJson([
      this.#modelId,
      repeat,
      messages,
      tools,
      toolChoice,
      responseFormat,
      sortedOptions,
    ]);
  }

  /** An entry that is damaged, or has another format version, counts as a cache miss. */
  read(key: string): ModelEvent[] | undefined {
    let entry: unknown;
    try {
      entry = tryParseJson(readFileSync(this.#pathOf(key), "utf8"));
    } catch {
      return undefined;
    }
    if (!isRecord(entry) || entry.v !== FORMAT_VERSION) return undefined;
    return entry.check === hashJson([key, entry.events])
      ? (entry.events as ModelEvent[])
      : undefined;
  }

  /**
   * Replies may repeat private data from the cases, so git is told to ignore the default folder.
   */
  keepOutOfGit(): void {
    if (this.#isOutOfGit) return;
    if (resolve(this.dir) === resolve(this.dir, "../..", DEFAULT_CACHE_DIR))
      this.#writing(() => ignoreInGit(this.dir));
    this.#isOutOfGit = true;
  }

  /** Called before a request, so that no reply is paid for that could not be kept. */
  ensureWritable(): void {
    if (this.#isReady) return;
    this.#writing(() => {
      mkdirSync(this.dir, { recursive: true });
      accessSync(this.dir, constants.W_OK);
    });
    this.#isReady = true;
  }

  /** Writes atomically, so that another process sees all of an entry or none of it. */
  write(key: string, events: readonly ModelEvent[]): void {
    const entry = JSON.stringify({ v: FORMAT_VERSION, check: hashJson([key, events]), events });
    this.#writing(() => writeFileAtomic.sync(this.#pathOf(key), `${entry}\n`, { fsync: false }));
    this.#onWrite?.();
  }

  #pathOf(key: string): string {
    return join(this.dir, `${key}.json`);
  }

  #writing(operation: () => void): void {
    try {
      operation();
    } catch (cause) {
      throw new PromptError({
        code: "file-unwritable",
        problem: `The cache in ${this.dir} cannot be written: ${describeCause(cause)}`,
        fix: "Check the path, its permissions and the free space, or choose another folder.",
        cause,
      });
    }
  }
}

/** Adds a folder to the `.gitignore` beside it. Other files there may be the user's to commit. */
function ignoreInGit(folder: string): void {
  const file = join(dirname(folder), ".gitignore");
  const rule = `/${basename(folder)}/`;
  const rules = existsSync(file) ? readFileSync(file, "utf8").split(/\r?\n/) : undefined;
  if (rules?.includes(rule) || rules?.join("") === "*") return;
  mkdirSync(dirname(folder), { recursive: true });
  appendFileSync(file, rules ? `\n${rule}\n` : `/.gitignore\n${rule}\n`);
}
