// A project: the prompt files on a disk or at a git ref, and what is needed to load them.
import { FULL_HOST } from "../agent/full-host.js";
import { resolveSettings } from "../agent/settings.js";
import { applyAssignments } from "../agent/write-slot.js";
import { type ErrorHandler, throwError, withErrorOrigin } from "../core/errors.js";
import { confine, defaultRoot } from "../loader/disk/confine.js";
import type { Disk } from "../loader/disk/disk.js";
import { localDisk } from "../loader/disk/local-disk.js";
import { readSource, withFileErrors } from "../loader/disk/read.js";
import { type Document, readDocument } from "../loader/document.js";
import { type LoadedPrompt, loadPrompt, type NamedFile } from "../loader/load-prompt.js";
import type { RequestValues } from "../loader/request-values.js";
import type { IncludedText } from "../loader/slot-reader.js";
import { Prompt } from "../prompts/prompt.js";
import { Registry } from "../prompts/registry.js";
import type { Draft, Settings } from "../render/draft.js";
import { type Assignment, NO_LAYERS } from "../slots/layer.js";
import { type Templates, verbatim } from "../value/markers.js";
import { isScalar, scalarText, type Value } from "../value/value.js";
import { valueToJsonText } from "../value/write-json.js";
import type { ProjectConfig } from "./config/config.js";
import { pathMatcher, withProjectNames } from "./config/paths.js";
import { findConfig } from "./config/read.js";
import { cachedDisk } from "./disks.js";
import { diskAtRef, workingDisk } from "./git/disk.js";
import { gitIgnores, type Ignores } from "./git/ignored.js";
import { withToolResults } from "./tool-results.js";

/**
 * What a project is opened for. A `request` goes to a model, so it needs the text of every prompt.
 * A `review` shows a registry's prompt by its name, and reads each small file only once.
 */
export type Purpose = "request" | "review";

export interface ProjectOptions {
  /**
   * The folder that paths in prompt files may not leave. The default is the folder of the config,
   * or else the working directory.
   */
  readonly root?: string;
  /** Where files are read. The default is the local disk. */
  readonly disk?: Disk;
  /** The folder of Nunjucks templates. Without it, here or in the config, they are off. */
  readonly templates?: string;
  /** The default is `request`. */
  readonly purpose?: Purpose;
}

interface ProjectSetup extends ProjectOptions {
  readonly disk: Disk;
  readonly ignores: Ignores;
  readonly config?: ProjectConfig;
  /** The project of today's files, where this one is another version of it. */
  readonly current?: Project;
}

/**
 * Opens a project. It caches what it reads, so open it again after files have changed.
 *
 * @example
 * const project = await openProject({ root: "." });
 * const { draft } = openPrompt(project, "prompts/triage.yaml", { sample: "outage" });
 */
export async function openProject(options: ProjectOptions = {}): Promise<Project> {
  const { disk = localDisk } = options;
  const config = await findConfig(disk.resolve("."), disk);
  const templates = options.templates ?? config?.templates;
  // Only today's folder must exist: an older ref may have had no templates.
  if (templates !== undefined) {
    const folder = disk.resolve(templates);
    withFileErrors(folder, disk, () => disk.realPath(folder));
  }
  const ignores = gitIgnores(disk.resolve("."));
  return createProject({ ...options, templates, disk, ignores, config });
}

/** Opens a project whose config has been read. It ignores the `templates` of that config. */
export async function createProject(setup: ProjectSetup): Promise<Project> {
  const named = withProjectNames(setup.disk, setup.config);
  const disk = setup.purpose === "review" ? cachedDisk(named) : named;
  if (setup.templates === undefined) return new Project({ ...setup, disk });
  const { NunjucksEngine } = await import("../adapters/nunjucks/engine.js");
  return new Project({ ...setup, disk }, new NunjucksEngine(disk.resolve(setup.templates), disk));
}

/** A prompt that a project has loaded. */
export interface ProjectPrompt extends LoadedPrompt {
  readonly draft: Draft;
  readonly project: Project;
  /**
   * Each file and folder that the load depended on, before any link is followed.
   * Calling `casesFile()` or `labelsFile()` adds that path.
   */
  readonly paths: ReadonlySet<string>;
  /** Whether it names a registry's prompt, whose text no command can see. */
  readonly usesRegistry: boolean;
  /** The real path of the file that `.cases` names, once it is known to be inside the root. */
  casesFile(): string | undefined;
  /** The same for `.labels`. */
  labelsFile(): string | undefined;
}

/** The app's code fills a registry, and no command runs it. So a review shows only the name. */
class NameOnlyRegistry extends Registry {
  lookups = 0;

  override find(name: string): Prompt {
    this.lookups++;
    return Prompt.fromText(verbatim(`<the registry's prompt ${JSON.stringify(name)}>`));
  }
}

/** One version of a project's files. It loads prompts, and records which files they use. */
export class Project {
  readonly disk: Disk;
  readonly settings: Settings;
  /** The `slotwise.yaml` of the working tree, also where this project is at a git ref. */
  readonly config: ProjectConfig | undefined;
  /** Whether the config's `prompts` cover a path, so that it is read as a prompt without a guess. */
  readonly isListedAsPrompt: (path: string) => boolean;
  /** Whether the config's `exclude` covers a path. */
  readonly isExcluded: (path: string) => boolean;
  /** Whether git ignores a path, so that a search skips it. */
  readonly ignores: Ignores;
  /** The folder of Nunjucks templates, if they are turned on. */
  readonly templatesFolder: string | undefined;
  /** The project of today's files: this one, unless it is at a git ref. */
  readonly current: Project;
  /** The files that some loaded prompt extends, by real path. */
  readonly parents = new Map<string, Document>();

  readonly #setup: ProjectSetup;
  readonly #includes = new Map<string, IncludedText>();
  readonly #registry = new NameOnlyRegistry(() => []);
  /** The real paths of the files that some loaded prompt refers to. */
  readonly #used = new Set<string>();
  readonly #loaded = new Set<string | undefined>();

  /** Use `openProject()`. */
  constructor(setup: ProjectSetup, templates?: Templates) {
    this.#setup = setup;
    this.disk = setup.disk;
    this.config = setup.config;
    const isListed = pathMatcher(setup.config, "prompts");
    this.isExcluded = pathMatcher(setup.config, "exclude");
    this.isListedAsPrompt = (path) => isListed(path) && !this.isExcluded(path);
    this.ignores = setup.ignores;
    this.templatesFolder = setup.templates;
    this.current = setup.current ?? this;
    this.settings = resolveSettings(
      {
        templates,
        prompts: setup.purpose === "review" ? this.#registry : undefined,
      },
      FULL_HOST,
    );
  }

  /** This project as it was at a git ref. The checkout is not touched. */
  async atRef(ref: string): Promise<Project> {
    const disk = diskAtRef(ref, this.disk, this.ignores);
    return createProject({ ...this.#setup, disk, current: this.current });
  }

  /**
   * This project as it is now, to compare with `atRef()`. Files that a sparse checkout leaves out
   * are taken from HEAD, so that they do not look deleted.
   */
  async workingTree(): Promise<Project> {
    const { current } = this;
    return createProject({ ...current.#setup, disk: workingDisk(current.disk, this.ignores) });
  }

  /** This project, opened anew for a review. */
  async forReview(): Promise<Project> {
    return createProject({ ...this.#setup, purpose: "review" });
  }

  /** The prompt files that were loaded, and the files that they refer to. */
  get filesRead(): string[] {
    return [...this.#loaded, ...this.#used].filter((file) => file !== undefined);
  }

  /** Parses a YAML or JSON file. */
  read(file: string): Document {
    return readDocument(this.disk.resolve(file), { disk: this.disk, limits: this.settings.limits });
  }

  /** Like `read()`, but returns `earlier` without parsing if the file's text is the same. */
  readAgain(path: string, earlier?: Document): Document {
    const { disk, settings } = this;
    if (!earlier) return this.read(path);
    const { text } = readSource(path, { disk, limits: settings.limits });
    return text === earlier.source.text ? earlier : this.read(path);
  }

  /** Whether a prompt that was loaded extends or includes this file, or has its cases in it. */
  hasUsed(file: string): boolean {
    const path = this.disk.resolve(file);
    return this.disk.kindOf(path) === "file" && this.#used.has(this.disk.realPath(path));
  }

  /** Removes the files that a loaded prompt uses from a list of skipped files. */
  withoutUsedFiles<T extends { readonly file: string }>(skipped: readonly T[]): T[] {
    return skipped.filter(({ file }) => !this.hasUsed(file));
  }

  /** Loads the prompt of a document. By default the first problem is thrown. */
  load(
    document: Document,
    promptKeyPath: string | undefined,
    report: ErrorHandler = throwError,
  ): ProjectPrompt {
    const { settings } = this;
    this.#loaded.add(document.path);
    // The loader asks for the real path of every file that it depends on.
    const paths = new Set<string>();
    const realPath = (path: string): string => {
      paths.add(path);
      return this.disk.realPath(path);
    };
    const disk = { ...this.disk, realPath };
    const earlierLookups = this.#registry.lookups;
    const loaded = loadPrompt(document, {
      ...settings,
      disk,
      root: this.rootFor(document),
      promptKeyPath,
      report,
      readsSamples: true,
      documents: this.parents,
      includes: this.#includes,
    });
    for (const file of loaded.files) this.#used.add(file);
    const draft = {
      settings,
      layers: applyAssignments({ settings, layers: NO_LAYERS }, loaded.assignments, report),
    };
    const resolve = (file: NamedFile | undefined): string | undefined =>
      file &&
      withErrorOrigin(file.origin, () => this.resolvePath(file.path, document, document, disk));
    return {
      ...loaded,
      draft,
      project: this,
      paths,
      usesRegistry: this.#registry.lookups > earlierLookups,
      casesFile: () => resolve(loaded.cases),
      labelsFile: () => resolve(loaded.labels),
    };
  }

  /**
   * Resolves a path that is written in `from`, while the prompt file `first` is loaded.
   * It returns the real path, and throws if that is outside the root.
   */
  resolvePath(named: string, from: Document, first: Document, disk: Disk = this.disk): string {
    const given = this.rootFor(first);
    const root =
      given === undefined ? first.path && defaultRoot(first.path, disk) : disk.resolve(given);
    const path = confine(named, { disk, root, from: from.path });
    this.#used.add(path);
    return path;
  }

  /** The folder that a file's paths may not leave. Without one, the loader goes by its place. */
  rootFor({ path }: Document): string | undefined {
    const folder = this.config?.folder;
    const isInProject = folder && path && this.disk.stepsFrom(folder, path);
    return this.#setup.root ?? (isInProject ? folder : undefined);
  }
}

/** The draft with one request's values, each as if it were passed to its setter. */
export function withValues(draft: Draft, values: RequestValues = {}): Draft {
  const { input, args, info, chatHistory, attachment, toolResults } = values;
  const assignments: Assignment[] = [];
  const assign = (name: string, value: Value | undefined): void => {
    if (value)
      assignments.push({ scope: "execution", name, path: [], value, origin: value.origin });
  };
  assign("input", input);
  if (args?.kind === "dict") assign("args", args);
  assign("info", info);
  assign("chat_history", chatHistory);
  assign("attachment", attachment);
  const assigned = { ...draft, layers: applyAssignments(draft, assignments) };
  return toolResults ? { ...assigned, layers: withToolResults(assigned, toolResults) } : assigned;
}

/** A stored reply as a model would send it. A map or list is written as JSON. */
export const replyText = (reply: Value): string =>
  isScalar(reply) ? scalarText(reply) : valueToJsonText(reply);
