// Lists the files and folders of a commit by absolute path, including those of its submodules.
import { existsSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { fail } from "../../core/errors.js";
import type { FolderEntry } from "../../loader/disk/disk.js";
import { type Blob, blobReader } from "./blobs.js";
import { findTree, git, splitRecords } from "./git.js";

export interface TreeFile {
  readonly isLink: boolean;
  /** Whether the working tree has the same bytes at the same path, and can be read instead. */
  readonly isCheckedOut: boolean;
  content(): Buffer;
}

/** Files that git does not compare: those outside a sparse checkout, or assumed unchanged. */
export function unwatchedFiles(root: string): string[] {
  const records = splitRecords(git(["ls-files", "-z", "-v"], root));
  return records.filter((record) => !record.startsWith("H ")).map((record) => record.slice(2));
}

const LINK_MODE = "120000";

export class GitTree {
  readonly #files = new Map<string, TreeFile>();
  readonly #folders = new Map<string, FolderEntry[]>();
  /** The commit of each submodule that has not been entered yet. */
  readonly #submodules = new Map<string, string>();

  constructor(root: string, tree: string) {
    this.#add(root, tree);
  }

  isFolder(path: string): boolean {
    return this.#folders.has(path);
  }

  file(path: string): TreeFile | undefined {
    return this.#files.get(path);
  }

  entries(folder: string): FolderEntry[] {
    this.enter(folder);
    return this.#folders.get(folder) ?? [];
  }

  /** Adds a submodule's files. One that is not checked out stays empty, as in the working tree. */
  enter(folder: string): void {
    const commit = this.#submodules.get(folder);
    if (commit === undefined) return;
    if (existsSync(join(folder, ".git")))
      this.#add(folder, findTree(commit, folder) ?? failMissingCommit(folder, commit));
    this.#submodules.delete(folder);
  }

  #add(root: string, tree: string): void {
    // Unlike git diff, this reads no blob and writes no index. It may name a file whose time
    // changed but whose content did not.
    const touched = git(
      ["diff-index", "--name-only", "-z", "--no-renames", "--ignore-submodules", tree, "--"],
      root,
    );
    const mayDiffer = new Set([...splitRecords(touched), ...unwatchedFiles(root)]);
    const stored: Blob[] = [];
    const read = blobReader(root, stored);
    this.#folders.set(root, []);
    for (const record of splitRecords(git(["ls-tree", "-r", "-t", "-z", tree], root))) {
      const tab = record.indexOf("\t");
      const [mode, type, id = ""] = record.slice(0, tab).split(" ");
      const name = record.slice(tab + 1);
      const path = join(root, name);
      const addEntry = (kind: FolderEntry["kind"]): void => {
        this.#folders.get(dirname(path))?.push({ name: basename(path), kind });
      };
      if (type !== "blob") {
        addEntry("folder");
        this.#folders.set(path, []);
        if (type === "commit") this.#submodules.set(path, id);
        continue;
      }
      const isLink = mode === LINK_MODE;
      addEntry(isLink ? "link" : "file");
      const blob = { id, name, isLink };
      const isCheckedOut = !isLink && !mayDiffer.has(name);
      if (!isCheckedOut) stored.push(blob);
      this.#files.set(path, { isLink, isCheckedOut, content: () => read(blob) });
    }
  }
}

function failMissingCommit(folder: string, commit: string): never {
  return fail(
    "git-failed",
    `The submodule ${basename(folder)} lacks the commit ${commit}, which it had at that ref.`,
    `Run git fetch origin ${commit} inside it.`,
  );
}
