// Compares the prompts of two projects.

import { attempt, type PromptError, raise } from "../../core/errors.js";
import { remembered } from "../../core/remembered.js";
import { compareText, groupBy } from "../../project/collections.js";
import { IGNORED, type Skipped, UNREADABLE } from "../../project/find-files.js";
import { type FoundPrompt, noPrompts, TOO_LARGE } from "../../project/find-prompts.js";
import type { OpenPrompt, Project } from "../../project/project.js";
import { type CountTokens, TokenCounter } from "../../render/budget/token-counter.js";
import type { BrokenPrompt, Report } from "../report/diff/text.js";
import type { PromptChange } from "./change.js";
import { comparePrompt, REMOVED } from "./compare.js";
import type { Version } from "./definition.js";
import { renames, type Unpaired } from "./renames.js";
import { hasSameSize, isSameFile } from "./same-files.js";
import { findSides, type Side } from "./sides.js";
import type { OpenTemplates, TemplateReader } from "./templates/reader.js";

export interface Comparison {
  /** What the older side is called. */
  readonly ref: string;
  readonly old: Project;
  readonly now: Project;
  readonly paths: readonly string[];
  /** An exact counter; without it, tokens are estimated. */
  readonly countTokens?: CountTokens;
  /** Given where templates are on, since Nunjucks is loaded only then. */
  readonly openTemplates?: OpenTemplates;
}

export interface Outcome {
  readonly report: Report;
  readonly errors: readonly PromptError[];
  /** What was not compared, though it may have changed. */
  readonly skipped: readonly Skipped[];
}

export function diffPrompts({
  ref,
  old,
  now,
  paths,
  countTokens,
  openTemplates,
}: Comparison): Outcome {
  const [before, after] = findSides(old, now, paths);
  const names = [...new Set([...before.prompts.keys(), ...after.prompts.keys()])];
  if (names.length + after.broken.size === 0) noPrompts(paths, after.skipped);
  // One counter for all, since prompts with one parent have most of their sections in common.
  const differ = new Differ(before, after, new TokenCounter(countTokens), openTemplates);
  const changes = differ.withRenames(names.flatMap((name) => differ.changeOf(name) ?? []));
  // Each child of a broken parent has the parent's error.
  const byMessage = new Map(
    [...after.broken.values(), ...differ.errors].map((error) => [error.message, error]),
  );
  const errors = [...byMessage.values()];
  const broken = differ.broken();
  const all = new Set([...names, ...broken.map(({ prompt }) => prompt)]);
  const report: Report = {
    ref,
    prompts: all.size - changes.filter(({ status }) => status === "renamed").length,
    estimated: countTokens === undefined,
    changes: changes.sort((a, b) => compareText(a.prompt, b.prompt)),
    broken,
    errors: [...byMessage.keys()],
  };
  return { report, errors, skipped: differ.skipped() };
}

class Differ {
  readonly errors: PromptError[] = [];
  readonly #before: Side;
  readonly #after: Side;
  readonly #counter: TokenCounter;
  readonly #templates: ReadonlyMap<Side, TemplateReader | undefined>;
  /** The prompts whose file can be read, but which do not load or render. */
  readonly #failed: string[] = [];
  readonly #isSame = remembered((path) =>
    isSameFile(path, this.#before.project.disk, this.#after.project.disk),
  );

  constructor(before: Side, after: Side, counter: TokenCounter, openTemplates?: OpenTemplates) {
    this.#before = before;
    this.#after = after;
    this.#counter = counter;
    const prompts = [...before.prompts.values(), ...after.prompts.values()];
    const promptFiles = new Set(prompts.map(({ file }) => file));
    this.#templates = new Map(
      [before, after].map((side) => [side, openTemplates?.(side.project, promptFiles)]),
    );
  }

  changeOf(name: string): PromptChange | undefined {
    const was = this.#before.prompts.get(name);
    const is = this.#after.prompts.get(name);
    const { file } = is ?? (was as FoundPrompt);
    if (this.#after.broken.has(file) || (!was && this.#isUnknownBefore(file))) return undefined;
    const note = (error: PromptError): void => {
      this.errors.push(error);
      // That git cannot give a file says nothing about the prompt.
      if (error.code !== "git-failed") this.#failed.push(name);
    };
    return attempt(note, () => this.#compareOrShow(name, was, is, this.#before.broken.get(file)));
  }

  /** A file that cannot be read stands for each prompt that it held at the ref, or else for one. */
  broken(): BrokenPrompt[] {
    const oldByFile = groupBy([...this.#before.prompts.values()], ({ file }) => file);
    const unreadable = [...this.#after.broken.keys()].flatMap(
      (file) => oldByFile.get(file)?.map(({ name }) => name) ?? [file],
    );
    const names = [...this.#failed, ...unreadable].sort(compareText);
    return names.map((prompt) => ({ prompt, loadedBefore: this.#loadedBefore(prompt) }));
  }

  #loadedBefore(name: string): boolean {
    const was = this.#before.prompts.get(name);
    const alone = (): unknown => was && this.#compare(name, was, undefined);
    return attempt(() => {}, alone) !== undefined;
  }

  /** The changes, with each removed prompt joined to the added one that it became. */
  withRenames(changes: readonly PromptChange[]): PromptChange[] {
    const unpaired = (status: PromptChange["status"], { prompts }: Side): Unpaired[] =>
      changes
        .filter(
          (change) =>
            change.status === status && change.requests.length + change.definitions.length > 0,
        )
        .map((change) => ({ change, found: prompts.get(change.prompt) as FoundPrompt }));
    const result = new Set(changes);
    for (const [old, now] of renames(
      unpaired("removed", this.#before),
      unpaired("added", this.#after),
    )) {
      const joined = attempt(
        () => {},
        () => this.#rename(old, now),
      );
      if (!joined) continue;
      result.delete(old.change);
      result.delete(now.change);
      result.add(joined);
    }
    return [...result];
  }

  /** A file that was skipped matters only if it changed and no prompt reads it; a folder, only if it is unreadable. */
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
    const rethrowGit = (error: PromptError): unknown => error.code === "git-failed" && raise(error);
    if (oldError) rethrowGit(oldError);
    const compared = oldError
      ? undefined
      : attempt(rethrowGit, () => ({ change: this.#compare(name, was, is) }));
    if (compared) return compared.change;
    if (!is)
      return {
        prompt: name,
        status: "removed",
        breaking: [REMOVED],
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

  #load(side: Side, { document, key }: FoundPrompt): Version {
    return { ...side.project.load(document, key), templates: this.#templates.get(side) };
  }

  /** Whether all that a prompt reads is as it was. Which files a template includes shows only when it runs. */
  #readsTheSame({ paths, casesFile, draft }: OpenPrompt): boolean {
    attempt(() => {}, casesFile);
    return !draft.settings.templates && [...paths].every(this.#isSame);
  }

  /** In a folder that cannot be listed at the ref, a prompt would only seem new. */
  #isUnknownBefore(file: string): boolean {
    return this.#before.skipped.some(
      (skipped) => skipped.reason.startsWith(UNREADABLE) && file.startsWith(skipped.file),
    );
  }
}
