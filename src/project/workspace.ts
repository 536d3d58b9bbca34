// Opens prompt files for the commands, on the real disk or on a git ref.
import { settingsOf } from "../agent/settings.js";
import { applyAll } from "../agent/write-slot.js";
import { atOrigin, type Report, raise } from "../core/errors.js";
import { confine, defaultRoot } from "../loader/disk/confine.js";
import type { Disk } from "../loader/disk/disk.js";
import { readSource } from "../loader/disk/read.js";
import { type Document, readDocument } from "../loader/document.js";
import { type LoadedPrompt, loadPrompt, type Sample } from "../loader/load.js";
import type { Included, SlotRead } from "../loader/loader.js";
import { Prompt } from "../prompts/prompt.js";
import { Registry } from "../prompts/registry.js";
import type { Draft, Settings } from "../render/draft.js";
import { type Assignment, NO_LAYERS } from "../slots/layer.js";
import { type Templates, verbatim } from "../value/markers.js";
import { type Entry, isScalar, type Value, written } from "../value/value.js";
import { writeJson } from "../value/write-json.js";

export interface WorkspaceSetup {
  readonly disk: Disk;
  /** A review shows a registry's prompt by its name; a request cannot do without its text. */
  readonly purpose: "request" | "review";
  /** The folder that paths in prompt files may not leave. */
  readonly root?: string;
  readonly templates?: Templates;
  /** Whether a search leaves this path out. By default it leaves out none. */
  readonly ignores?: (path: string, isFolder: boolean) => boolean;
}

export interface OpenPrompt extends LoadedPrompt {
  readonly draft: Draft;
  readonly workspace: Workspace;
  /** Each file and folder that the load depended on, before any link is followed. `casesFile()` adds its own. */
  readonly paths: ReadonlySet<string>;
  /** Whether it names a registry's prompt, whose text no command can see. */
  readonly usesRegistry: boolean;
  /** The real path of the file that `.cases` names, once it is known to be inside the root. */
  casesFile(): string | undefined;
}

/** A registry is filled by the app's code, which no command runs. Reviews show such a prompt by its name. */
class StandInRegistry extends Registry {
  lookups = 0;

  override find(name: string): Prompt {
    this.lookups++;
    return Prompt.fromText(verbatim(`<the registry's prompt ${JSON.stringify(name)}>`));
  }
}

/** Shared, since the two sides of a diff load one document where only a file that it includes has changed. */
const SLOTS_READ = new WeakMap<Entry["key"], SlotRead>();

export class Workspace {
  readonly disk: Disk;
  readonly settings: Settings;
  readonly ignores: (path: string, isFolder: boolean) => boolean;
  /** The files that some prompt extends. */
  readonly parents = new Map<string, Document>();

  readonly #root: string | undefined;
  readonly #includes = new Map<string, Included>();
  readonly #registry = new StandInRegistry(() => []);
  /** The real paths of the files that some prompt names. */
  readonly #used = new Set<string>();
  readonly #loaded = new Set<string | undefined>();

  constructor({ disk, purpose, root, templates, ignores = () => false }: WorkspaceSetup) {
    this.ignores = ignores;
    this.#root = root;
    this.disk = disk;
    this.settings = settingsOf({
      templates,
      prompts: purpose === "review" ? this.#registry : undefined,
    });
  }

  /** The prompts that were loaded, and the files that they name. */
  get filesRead(): string[] {
    return [...this.#loaded, ...this.#used].filter((file) => file !== undefined);
  }

  read(file: string): Document {
    return readDocument(this.disk.resolve(file), { disk: this.disk, limits: this.settings.limits });
  }

  /** Like `read()`, but gives `earlier` back without parsing where the file's text is the same. */
  readAgain(path: string, earlier?: Document): Document {
    const { disk, settings } = this;
    const isSame =
      earlier && earlier.source.text === readSource(path, { disk, limits: settings.limits }).text;
    return isSame ? earlier : this.read(path);
  }

  /** Whether a prompt that was loaded extends or includes this file, or has its cases in it. */
  hasUsed(file: string): boolean {
    const path = this.disk.resolve(file);
    return this.disk.kindOf(path) === "file" && this.#used.has(this.disk.realPath(path));
  }

  /** A file that a prompt uses has been read after all. */
  unused<T extends { readonly file: string }>(skipped: readonly T[]): T[] {
    return skipped.filter(({ file }) => !this.hasUsed(file));
  }

  load(document: Document, promptKeyPath: string | undefined, report: Report = raise): OpenPrompt {
    const { settings } = this;
    this.#loaded.add(document.path);
    const paths = new Set<string>();
    const realPath = (path: string): string => {
      paths.add(path);
      return this.disk.realPath(path);
    };
    const disk = { ...this.disk, realPath };
    const { lookups } = this.#registry;
    const loaded = loadPrompt(document, {
      ...settings,
      disk,
      root: this.#root,
      promptKeyPath,
      report,
      documents: this.parents,
      includes: this.#includes,
      slotsRead: SLOTS_READ,
    });
    for (const file of loaded.files) this.#used.add(file);
    const draft = { settings, layers: applyAll(NO_LAYERS, loaded.assignments, report) };
    const { cases } = loaded;
    const casesFile = (): string | undefined =>
      cases && atOrigin(cases.origin, () => this.pathNamed(cases.path, document, document, disk));
    return {
      ...loaded,
      draft,
      workspace: this,
      paths,
      usesRegistry: this.#registry.lookups > lookups,
      casesFile,
    };
  }

  /** The real path of a file that `from` names, in the load of the prompt file `first`. It must be inside the root. */
  pathNamed(named: string, from: Document, first: Document, disk: Disk = this.disk): string {
    const root =
      this.#root === undefined
        ? first.path && defaultRoot(first.path, disk)
        : disk.resolve(this.#root);
    const path = confine(named, { disk, root, from: from.path });
    this.#used.add(path);
    return path;
  }
}

/** The draft with one request's input and arguments, both as data. */
export function withValues(
  draft: Draft,
  { input, args }: Pick<Sample, "input" | "args"> = {},
): Draft {
  const given = [
    ["input", input],
    ["args", args?.kind === "dict" ? args : undefined],
  ] as const;
  const assignments = given.flatMap(([name, value]): Assignment[] =>
    value ? [{ scope: "execution", name, path: [], value, origin: value.origin }] : [],
  );
  return { ...draft, layers: applyAll(draft.layers, assignments) };
}

/** A stored reply as a model would send it. A map or list stands for its JSON. */
export const replyText = (reply: Value): string =>
  isScalar(reply) ? written(reply) : writeJson(reply);
