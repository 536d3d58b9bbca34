// Opens the project anew for each request, and decides which files the page may name.
import { basename } from "node:path";
import { HTTPException } from "hono/http-exception";
import { checkPrompt } from "../../../commands/check/check-prompt.js";
import { fail, PromptError } from "../../../core/errors.js";
import { excerpt } from "../../../core/json.js";
import type { Disk } from "../../../loader/disk/disk.js";
import { displayPath } from "../../../loader/disk/read.js";
import type { Document } from "../../../loader/document.js";
import { compareText } from "../../../project/collections.js";
import type { Diagnostic } from "../../../project/diagnostics.js";
import { type FoundPrompt, findPrompts } from "../../../project/find-prompts.js";
import {
  openProject,
  type Project,
  type ProjectOptions,
  type Purpose,
} from "../../../project/project.js";
import type { ProjectView, PromptId } from "../api.js";
import { errorText } from "./error-text.js";

export class DevWorkspace {
  readonly #folder: string;
  readonly #options: ProjectOptions & { readonly disk: Disk };
  /** A file that has held a prompt stays listed while it has a syntax error. */
  readonly #documents = new Map<string, Document>();
  /** The text of each model's module when it was first imported. */
  readonly #modules = new Map<string, string>();
  readonly #checks = new Map<string, readonly Diagnostic[]>();
  #prompts: readonly PromptId[] = [];

  /** `folder` is the real path of the project's root. */
  constructor(folder: string, options: ProjectOptions & { readonly disk: Disk }) {
    this.#folder = folder;
    this.#options = options;
  }

  open(purpose: Purpose): Promise<Project> {
    return openProject({ ...this.#options, purpose });
  }

  /** While the config cannot be read, the prompts are those that were found last. */
  async view(): Promise<ProjectView> {
    const name = basename(this.#folder);
    try {
      const project = await this.open("review");
      this.#findPrompts(project);
      const { models, judge } = project.config ?? {};
      return { name, prompts: this.#prompts, models: [...(models?.keys() ?? [])], judge };
    } catch (error) {
      if (!(error instanceof PromptError)) throw error;
      return { name, prompts: this.#prompts, models: [], error: errorText(error) };
    }
  }

  /** Opens the project for work on one prompt. A file that is not one of its prompts is refused. */
  async openFor({ file }: PromptId): Promise<Project> {
    const project = await this.open("request");
    const isListed = (): boolean => this.#prompts.some((prompt) => prompt.file === file);
    if (!isListed()) this.#findPrompts(await project.forReview());
    if (isListed() && this.#isInside(file)) return project;
    const message = `${excerpt(file)} is not a prompt of this project. It may have been moved or deleted.`;
    throw new HTTPException(404, { message });
  }

  /** `check` reads every case, which is too slow to repeat for each letter typed in the form. */
  check(project: Project, prompt: FoundPrompt): readonly Diagnostic[] {
    const subject = JSON.stringify([prompt.file, prompt.key, prompt.document.source.text]);
    const diagnostics = this.#checks.get(subject) ?? checkPrompt(project, prompt);
    this.#checks.set(subject, diagnostics);
    return diagnostics;
  }

  forgetChecks(): void {
    this.#checks.clear();
  }

  /** Node imports a module once, so after a change the old model would answer as the new one. */
  refuseChangedModules({ config, disk }: Project, files: readonly (string | undefined)[]): void {
    for (const { module } of config?.models.values() ?? []) {
      if (module === undefined || !files.includes(module)) continue;
      const text = new TextDecoder().decode(disk.read(module));
      if ((this.#modules.get(module) ?? text) !== text)
        fail(
          "missing-model",
          `${displayPath(module, disk)} has changed since it was imported.`,
          "Start slotwise dev again.",
        );
      this.#modules.set(module, text);
    }
  }

  #isInside(file: string): boolean {
    const { disk } = this.#options;
    const path = disk.resolve(file);
    if (disk.kindOf(path) !== "file") return false;
    return disk.stepsFrom(this.#folder, disk.realPath(path)) !== undefined;
  }

  #findPrompts(project: Project): void {
    const prompts: PromptId[] = [];
    const onBroken = (_: PromptError, file: string): void => {
      const earlier = this.#prompts.filter((prompt) => prompt.file === file);
      prompts.push(...(earlier.length > 0 ? earlier : [{ file }]));
    };
    const search = { known: this.#documents, missing: () => {} };
    for (const { file, key, document } of findPrompts(project, [], onBroken, search)) {
      this.#documents.set(file, document);
      prompts.push({ file, key });
    }
    this.#prompts = prompts
      .filter(({ file }) => this.#isInside(file))
      .sort((a, b) => compareText(a.file, b.file));
  }
}
