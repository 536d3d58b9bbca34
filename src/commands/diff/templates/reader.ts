// Reads the templates of one side of a diff without running them, so that every branch is seen.
import { tryOrReport, withErrorOrigin } from "../../../core/errors.js";
import { confine } from "../../../loader/disk/confine.js";
import { displayPath, readSource, withFileErrors } from "../../../loader/disk/read.js";
import type { Project } from "../../../project/project.js";
import type { TemplateSource } from "../../../value/markers.js";
import {
  includedNames,
  type NamePattern,
  parseTemplate,
  type SyntaxNode,
  templateIdentity,
} from "./syntax.js";
import { findVariables, type Variables } from "./variables.js";

/** A template's text and syntax tree. An inline template has an empty name. */
export interface TemplateFile {
  readonly name: string;
  readonly text: string;
  /** Equal for two texts that always render the same. */
  readonly identity: string;
  /** Absent where the template has a syntax error. */
  readonly tree: SyntaxNode | undefined;
  /** The file that its includes are relative to. */
  readonly path: string | undefined;
}

function toTemplateFile(name: string, text: string, path: string | undefined): TemplateFile {
  const tree = parseTemplate(text);
  return { name, text, identity: tree ? templateIdentity(tree) : text, tree, path };
}

const ignore = (): void => {};

export class TemplateReader {
  readonly #project: Project;
  readonly #root: string;
  readonly #promptFiles: ReadonlySet<string>;
  readonly #files = new Map<string, TemplateFile>();

  constructor(project: Project, root: string, promptFiles: ReadonlySet<string>) {
    this.#project = project;
    this.#root = project.disk.resolve(root);
    this.#promptFiles = promptFiles;
  }

  open({ location, from, origin }: TemplateSource): TemplateFile {
    if ("text" in location) return toTemplateFile("", location.text, from);
    return withErrorOrigin(origin, () => this.#read(String(location.path), undefined));
  }

  /** Every file that these templates can include, at any depth. */
  includedBy(templates: readonly TemplateFile[]): TemplateFile[] {
    const included = new Set<TemplateFile>();
    const addIncludes = ({ tree, path }: TemplateFile): void => {
      for (const pattern of tree ? includedNames(tree) : [])
        for (const file of this.#matching(pattern, path)) included.add(file);
    };
    for (const template of templates) addIncludes(template);
    for (const file of included) addIncludes(file);
    return [...included];
  }

  variablesOf(template: TemplateFile): Variables {
    return findVariables(template, (pattern, { path }) =>
      pattern.length === 1 ? this.#matching(pattern, path) : [],
    );
  }

  #read(name: string, from: string | undefined): TemplateFile {
    const { disk, settings } = this.#project;
    const path = confine(name, { disk, root: this.#root, from });
    let file = this.#files.get(path);
    if (!file) {
      const { text } = readSource(path, { disk, limits: settings.limits });
      file = toTemplateFile(displayPath(path, disk), text, path);
      this.#files.set(path, file);
    }
    return file;
  }

  /** A file that cannot be read is left out, so that its loss shows as a removal. */
  #matching(pattern: NamePattern, from: string | undefined): TemplateFile[] {
    const names = pattern.length === 1 ? pattern : this.#candidates(pattern, from);
    return names.flatMap((name) => tryOrReport(ignore, () => this.#read(name, from)) ?? []);
  }

  /** The files that a computed name may pick: all that fit its fixed start and end. */
  #candidates(pattern: NamePattern, from: string | undefined): string[] {
    const { disk } = this.#project;
    const start = pattern[0] ?? "";
    const end = pattern.at(-1) ?? "";
    const folderEnd = start.lastIndexOf("/") + 1;
    const base = from === undefined ? this.#root : disk.folderOf(from);
    const named = disk.resolve(start.slice(0, folderEnd) || ".", base);
    // A name that starts with a variable can also lead out of the template's own folder.
    const folder = start !== "" && disk.stepsFrom(this.#root, named) ? named : this.#root;
    const fits = (path: string): boolean => {
      const name = disk.stepsFrom(folder, path)?.join("/") ?? "";
      return name.startsWith(start.slice(folderEnd)) && name.endsWith(end);
    };
    const isPrompt = (path: string): boolean => this.#promptFiles.has(displayPath(path, disk));
    return this.#filesBelow(folder, []).filter((path) => fits(path) && !isPrompt(path));
  }

  /** `above` has the real paths of the enclosing folders, since a link may lead back to one. */
  #filesBelow(folder: string, above: readonly string[]): string[] {
    const { disk, ignores } = this.#project;
    const listed = (): string[] => {
      const real = disk.realPath(folder);
      if (above.includes(real)) return [];
      return disk.entries(folder).flatMap(({ name }) => {
        const path = disk.resolve(name, folder);
        const isFolder = disk.kindOf(path) === "folder";
        if (name.startsWith(".") || name === "node_modules" || ignores(path, isFolder)) return [];
        return isFolder ? this.#filesBelow(path, [...above, real]) : [path];
      });
    };
    return tryOrReport(ignore, () => withFileErrors(folder, disk, listed)) ?? [];
  }
}
