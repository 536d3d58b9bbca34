// What a commit holds, by absolute path, with its submodules in their places.
import { existsSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { fail } from "../../core/errors.js";
import type { FolderEntry } from "../../loader/disk/disk.js";
import { type Blob, blobReader } from "./blobs.js";
import { findTree, git, recordsOf } from "./git.js";

export interface TreeFile {
  readonly isLink: boolean;
  /** Whether the working tree has the same bytes at the same path, and can be read instead. */
  readonly isCheckedOut: boolean;
  content(): Buffer;
}

/** The files whose working copies git does not look at: those outside a sparse checkout, and those assumed unchanged. */
export function unwatchedFiles(root: string): string[] {
  const records = recordsOf(git(["ls-files", "-z", "-v"], root));
  return records.filter((record) => !record.startsWith("H ")).map((record) => record.slice(2));
}

export class GitTree {
  readonly #files = new Map<string, TreeFile>();
  readonly #folders = new Map<string, FolderEntry[]>();
  /** The commit of each submodule that has not been looked into yet. */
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

  /** Makes the files of a submodule known. One that is not checked out stays empty, as it is in the working tree. */
  enter(folder: string): void {
    const commit = this.#submodules.get(folder);
    if (commit === undefined) return;
    if (existsSync(join(folder, ".git")))
      this.#add(folder, findTree(commit, folder) ?? lacksCommit(folder, commit));
    this.#submodules.delete(folder);
  }

  #add(root: string, tree: string): void {
    // Unlike git diff, this reads no blob and writes no index. It may name a file that was only touched.
    const touched = git(
      ["diff-index", "--name-only", "-z", "--no-renames", "--ignore-submodules", tree, "--"],
      root,
    );
    const mayDiffer = new Set([...recordsOf(touched), ...unwatchedFiles(root)]);
    const stored: Blob[] = [];
    const read = blobReader(root, stored);
    this.#folders.set(root, []);
    for (const record of recordsOf(git(["ls-tree", "-r", "-t", "-z", tree], root))) {
      const tab = record.indexOf("\t");
      const [mode, type, id = ""] = record.slice(0, tab).split(" ");
      const name = record.slice(tab + 1);
      const path = join(root, name);
      const isLink = mode === "120000";
      const kind = type !== "blob" ? "folder" : isLink ? "link" : "file";
      this.#folders.get(dirname(path))?.push({ name: basename(path), kind });
      if (type === "commit") this.#submodules.set(path, id);
      if (type !== "blob") {
        this.#folders.set(path, []);
        continue;
      }
      const blob = { id, name, isLink };
      const isCheckedOut = !isLink && !mayDiffer.has(name);
      if (!isCheckedOut) stored.push(blob);
      this.#files.set(path, { isLink, isCheckedOut, content: () => read(blob) });
    }
  }
}

function lacksCommit(folder: string, commit: string): never {
  return fail(
    "git-failed",
    `The submodule ${basename(folder)} lacks the commit ${commit}, which it had at that ref.`,
    `Run git fetch origin ${commit} inside it.`,
  );
}
