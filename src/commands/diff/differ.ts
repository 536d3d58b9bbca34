// Compares the two sides of a diff prompt by prompt, and keeps track of those that do not load.

import { type PromptError, throwError, tryOrReport } from "../../core/errors.js";
import { memoizeByText } from "../../core/memo.js";
import { compareText, groupBy } from "../../project/collections.js";
import { IGNORED, type Skipped, UNREADABLE } from "../../project/find-files.js";
import { type FoundPrompt, TOO_LARGE } from "../../project/find-prompts.js";
import type { Project, ProjectPrompt } from "../../project/project.js";
import type { TokenCounter } from "../../render/budget/token-counter.js";
import type { BrokenPrompt, PromptChange } from "./change.js";
import { comparePrompt, REMOVAL_BREAK } from "./compare.js";
import type { SidePrompt } from "./definition.js";
import { findRenames, type Unpaired } from "./renames.js";
import { hasSameSize, isSameFile } from "./same-files.js";
import type { DiffSide } from "./sides.js";
import type { TemplateReader } from "./templates/reader.js";

/** Makes the reader of one side's templates. The prompt files are never taken for templates. */
export type OpenTemplates = (project: Project, promptFiles: ReadonlySet<string>) => TemplateReader;

const ignore = (): void => {};

/** An error of git says nothing about the prompt, so it must not be taken for a broken one. */
function rethrowGitError(error: PromptError): void {
  if (error.code === "git-failed") throwError(error);
}

export class Differ {
  /** The prompts whose file can be read, but which `changeOf` could not compare, and why. */
  readonly failures = new Map<string, PromptError>();
  readonly #before: DiffSide;
  readonly #after: DiffSide;
  readonly #counter: TokenCounter;
  readonly #templates: ReadonlyMap<DiffSide, TemplateReader | undefined>;
  readonly #isSame = memoizeByText((path) =>
    isSameFile(path, this.#before.project.disk, this.#after.project.disk),
  );

  constructor(
    before: DiffSide,
    after: DiffSide,
    counter: TokenCounter,
    openTemplates?: OpenTemplates,
  ) {
    this.#before = before;
    this.#after = after;
    this.#counter = counter;
    const prompts = [...before.prompts.values(), ...after.prompts.values()];
    const promptFiles = new Set(prompts.map(({ file }) => file));
    this.#templates = new Map(
      [before, after].map((side) => [side, openTemplates?.(side.project, promptFiles)]),
    );
  }

  /** The prompt's change, if it has one and can be loaded. */
  changeOf(name: string): PromptChange | undefined {
    const was = this.#before.prompts.get(name);
    const is = this.#after.prompts.get(name);
    const { file } = is ?? (was as FoundPrompt);
    if (this.#after.broken.has(file) || (!was && this.#isUnknownBefore(file))) return undefined;
    const note = (error: PromptError): void => {
      this.failures.set(name, error);
    };
    return tryOrReport(note, () =>
      this.#compareOrShow(name, was, is, this.#before.broken.get(file)),
    );
  }

  /** An unreadable file counts as each prompt that it held at the ref, or else as one prompt. */
  broken(): BrokenPrompt[] {
    const oldByFile = groupBy([...this.#before.prompts.values()], ({ file }) => file);
    const unreadable = [...this.#after.broken.keys()].flatMap(
      (file) => oldByFile.get(file)?.map(({ name }) => name) ?? [file],
    );
    // That git cannot give a file says nothing about the prompt.
    const failed = [...this.failures].flatMap(([name, { code }]) =>
      code === "git-failed" ? [] : name,
    );
    const names = [...failed, ...unreadable].sort(compareText);
    return names.map((prompt) => ({ prompt, loadedBefore: this.#loadedBefore(prompt) }));
  }

  #loadedBefore(name: string): boolean {
    const was = this.#before.prompts.get(name);
    return tryOrReport(ignore, () => was && this.#compare(name, was, undefined)) !== undefined;
  }

  /** The changes, with each removed prompt joined to the added one that it became. */
  withRenames(changes: readonly PromptChange[]): PromptChange[] {
    const unpaired = (status: PromptChange["status"], { prompts }: DiffSide): Unpaired[] =>
      changes
        .filter(
          (change) =>
            change.status === status && change.requests.length + change.definitions.length > 0,
        )
        .map((change) => ({ change, found: prompts.get(change.prompt) as FoundPrompt }));
    const removed = unpaired("removed", this.#before);
    const added = unpaired("added", this.#after);
    const result = new Set(changes);
    for (const [old, now] of findRenames(removed, added)) {
      const joined = tryOrReport(ignore, () => this.#rename(old, now));
      if (!joined) continue;
      result.delete(old.change);
      result.delete(now.change);
      result.add(joined);
    }
    return [...result];
  }

  /**
   * What was skipped and may hide a change: a file that changed and that no prompt reads, or a
   * folder that cannot be listed.
   */
  skipped(): Skipped[] {
    const now = this.#after.project;
    const mayHideChange = ({ file, reason }: Skipped): boolean => {
      if (file.endsWith("/")) return reason.startsWith(UNREADABLE);
      const path = now.disk.resolve(file);
      if (reason === IGNORED || now.hasUsed(path)) return false;
      return reason === TOO_LARGE
        ? !hasSameSize(path, this.#before.project.disk, now.disk)
        : !this.#isSame(path);
    };
    return [
      ...this.#before.skipped.filter(({ file }) => file.endsWith("/")),
      ...this.#after.skipped,
    ].filter(mayHideChange);
  }

  #rename({ found: was }: Unpaired, { found: is }: Unpaired): PromptChange {
    const {
      breaking = [],
      notes = [],
      requests = [],
      definitions = [],
    } = this.#compare(is.name, was, is) ?? {};
    return {
      prompt: is.name,
      status: "renamed",
      from: was.name,
      breaking: [`callers that load ${was.name} must now load ${is.name}`, ...breaking],
      notes,
      requests,
      definitions,
    };
  }

  /** A prompt that did not work at the ref has nothing to be compared with, and is shown alone. */
  #compareOrShow(
    name: string,
    was?: FoundPrompt,
    is?: FoundPrompt,
    oldError?: PromptError,
  ): PromptChange | undefined {
    if (oldError) {
      rethrowGitError(oldError);
    } else {
      const compared = tryOrReport(rethrowGitError, () => ({
        change: this.#compare(name, was, is),
      }));
      if (compared) return compared.change;
    }
    if (!is)
      return {
        prompt: name,
        status: "removed",
        breaking: [REMOVAL_BREAK],
        notes: [],
        requests: [],
        definitions: [],
      };
    const alone = this.#compare(name, undefined, is);
    return alone && { ...alone, status: "repaired" };
  }

  #compare(
    name: string,
    was: FoundPrompt | undefined,
    is: FoundPrompt | undefined,
  ): PromptChange | undefined {
    const after = is && this.#load(this.#after, is);
    if (after && was?.document === is.document && this.#readsTheSame(after)) return undefined;
    const before = was && this.#load(this.#before, was);
    return comparePrompt(name, before, after, this.#counter);
  }

  #load(side: DiffSide, { document, key }: FoundPrompt): SidePrompt {
    return { ...side.project.load(document, key), templates: this.#templates.get(side) };
  }

  /** Whether every file that a prompt reads is unchanged. With templates, that cannot be known. */
  #readsTheSame({ paths, casesFile, labelsFile, draft }: ProjectPrompt): boolean {
    // This adds the files of cases and labels to `paths`.
    tryOrReport(ignore, casesFile);
    tryOrReport(ignore, labelsFile);
    return !draft.settings.templates && [...paths].every(this.#isSame);
  }

  /** In a folder that cannot be listed at the ref, a prompt would only seem new. */
  #isUnknownBefore(file: string): boolean {
    return this.#before.skipped.some(
      (skipped) => skipped.reason.startsWith(UNREADABLE) && file.startsWith(skipped.file),
    );
  }
}
