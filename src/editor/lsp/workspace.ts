// The files as the editor has them, and the project that each belongs to.
import { basename, dirname, join } from "node:path";
import { PromptError, tryOrReport } from "../../core/errors.js";
import type { Disk } from "../../loader/disk/disk.js";
import { localDisk } from "../../loader/disk/local-disk.js";
import { PROMPT_FILE } from "../../loader/document.js";
import { CONFIG_FILE, type ProjectConfig } from "../../project/config/config.js";
import { findConfig, findConfigFile } from "../../project/config/read.js";
import { followLinks, withUnsavedText } from "../../project/disks.js";
import { failNotFound, findFiles } from "../../project/find-files.js";
import { readIfPrompt } from "../../project/find-prompts.js";
import { findRepositoryRoot } from "../../project/git/git.js";
import { gitIgnores, type Ignores } from "../../project/git/ignored.js";
import { createProject, type Project } from "../../project/project.js";

export interface WorkspaceOptions {
  /** The absolute path of the folder that paths in prompt files may not leave. */
  readonly root?: string;
  /** The absolute path of the folder of templates. A config cannot turn templates on here. */
  readonly templates?: string;
}

/** What is slow to find out about a project's folder, and so is kept between keystrokes. */
interface Survey {
  readonly config?: ProjectConfig;
  readonly configErrors: readonly PromptError[];
  readonly ignores: Ignores;
  /** The files that `check` would look at. */
  readonly files: ReadonlySet<string>;
}

export const realPathOf = (path: string): string => followLinks(localDisk, path);

/** A URL's path. Links to folders are followed, but a link to a file keeps its own name. */
export function pathOfUrl(url: string): string {
  const path = localDisk.resolve(url);
  return join(realPathOf(dirname(path)), basename(path));
}

/** The disk as a command would see it if it were run in `folder`. */
function diskIn(folder: string, disk: Disk): Disk {
  return { ...disk, resolve: (path, base = folder) => disk.resolve(path, base) };
}

export class EditorWorkspace {
  /** The text of each file that is open in the editor. */
  readonly #texts = new Map<string, string>();
  readonly #surveys = new Map<string, Promise<Survey>>();
  /** While a config is half typed, its prompts are checked with the last one that could be read. */
  readonly #lastConfigs = new Map<string, ProjectConfig | undefined>();
  readonly #folders: readonly string[];
  readonly #options: WorkspaceOptions;
  #disk: Disk | undefined;

  /** `folders` are those that are open in the editor. */
  constructor(folders: readonly string[], options: WorkspaceOptions) {
    this.#folders = folders.toSorted((a, b) => b.length - a.length);
    this.#options = options;
  }

  get disk(): Disk {
    this.#disk ??= withUnsavedText(localDisk, this.#texts);
    return this.#disk;
  }

  get openFiles(): string[] {
    return [...this.#texts.keys()];
  }

  /** Sets an open file's text. Without a text, the file has been closed. */
  setText(path: string, text: string | undefined): void {
    if (text === undefined) this.#texts.delete(path);
    else this.#texts.set(path, text);
    this.#disk = undefined;
  }

  /** Forgets the configs and the lists of files, so that they are read again. */
  forget(): void {
    this.#surveys.clear();
    this.#disk = undefined;
  }

  /** Opens the project of a file. Nothing is parsed yet, so this is quick. */
  async projectOf(path: string, disk: Disk = this.disk): Promise<Project> {
    const folder = this.#projectFolder(dirname(path), disk);
    return this.#open(folder, await this.#survey(folder), disk);
  }

  /** The files that may be prompts, in the editor's folders and the projects of its open files. */
  async findFiles(): Promise<Set<string>> {
    const places = [...this.#folders, ...this.openFiles.map((path) => dirname(path))];
    const files = new Set(this.openFiles);
    for (const place of new Set(places)) {
      const folder = this.#projectFolder(place);
      for (const file of (await this.#survey(folder)).files) files.add(file);
      if (this.disk.kindOf(join(folder, CONFIG_FILE))) files.add(join(folder, CONFIG_FILE));
    }
    return files;
  }

  async configErrors(path: string): Promise<readonly PromptError[]> {
    return (await this.#survey(dirname(path))).configErrors;
  }

  /** Whether `check` reads this file as a prompt. A config's `prompts` are all that there are. */
  async isPrompt(path: string, project: Project): Promise<boolean> {
    if (!project.disk.kindOf(path) || basename(path) === CONFIG_FILE) return false;
    if (project.config?.prompts.length)
      return (await this.#survey(project.config.folder)).files.has(path) && isRead(path, project);
    return PROMPT_FILE.test(path) && !project.isExcluded(path) && isRead(path, project);
  }

  #projectFolder(folder: string, disk: Disk = this.disk): string {
    const config = findConfigFile(folder, disk);
    if (config !== undefined) return dirname(config);
    const open = this.#folders.find((one) => disk.stepsFrom(one, folder));
    return open ?? findRepositoryRoot(folder) ?? folder;
  }

  #open(
    folder: string,
    { config, ignores }: Pick<Survey, "config" | "ignores">,
    disk: Disk,
  ): Promise<Project> {
    const setup = { ...this.#options, disk: diskIn(folder, disk), config, ignores };
    return createProject({ ...setup, purpose: "review" });
  }

  #survey(folder: string): Promise<Survey> {
    const survey = this.#surveys.get(folder) ?? this.#makeSurvey(folder);
    this.#surveys.set(folder, survey);
    return survey;
  }

  async #makeSurvey(folder: string): Promise<Survey> {
    const configErrors: PromptError[] = [];
    const report = (error: PromptError): void => void configErrors.push(error);
    try {
      this.#lastConfigs.set(folder, await findConfig(folder, diskIn(folder, this.disk)));
    } catch (error) {
      if (!(error instanceof PromptError)) throw error;
      report(error);
    }
    const known = { config: this.#lastConfigs.get(folder), ignores: gitIgnores(folder) };
    // A lone file may be anywhere, such as in a home folder, which is too large to search.
    if (!known.config && !this.#folders.includes(folder))
      return { ...known, configErrors, files: new Set() };
    const project = await this.#open(folder, known, this.disk);
    const missing = (path: string): void => tryOrReport(report, () => failNotFound(path, project));
    const found = tryOrReport(report, () => findFiles(project, [], { missing }));
    return { ...known, configErrors, files: new Set(found?.keys()) };
  }
}

function isRead(path: string, project: Project): boolean {
  if (project.isListedAsPrompt(path)) return true;
  // Only a file that was meant as a prompt makes `readIfPrompt` throw.
  const ignoreError = (): void => {};
  return typeof tryOrReport(ignoreError, () => readIfPrompt(path, project)) !== "string";
}
