// A git ref and the working tree as disks, so that one loader reads both without a checkout.
import { basename, dirname, join, resolve } from "node:path";
import type { Disk } from "../../loader/disk/disk.js";
import { localDisk } from "../../loader/disk/local-disk.js";
import { requireRepositoryRoot, requireTree } from "./git.js";
import type { Ignores } from "./ignored.js";
import { GitTree, unwatchedFiles } from "./tree.js";

const MAX_LINKS = 40;

/** The repository of a disk's working directory, as it was at a ref. */
export function diskAtRef(ref: string, { resolve: resolvePath }: Disk, ignores: Ignores): Disk {
  const cwd = resolvePath(".");
  const root = requireRepositoryRoot(cwd);
  const tree = new GitTree(root, requireTree(ref, cwd));
  const realPaths = new Map<string, string | undefined>();

  /** A path outside the repository, or ignored by it, has no history. Today's file is used. */
  function withoutHistory(path: string, links: number): string | undefined {
    const kind = localDisk.kindOf(path);
    if (!kind) return undefined;
    const couldBeCommitted = localDisk.stepsFrom(root, path) && !ignores(path, kind === "folder");
    if (couldBeCommitted) return undefined;
    // A package in node_modules may be a link back into the repository.
    const real = localDisk.realPath(path);
    return real === path ? path : follow(real, links + 1);
  }

  function followLastStep(path: string, links: number): string | undefined {
    if (dirname(path) === path) return path;
    const parent = follow(dirname(path), links);
    if (parent === undefined) return undefined;
    tree.enter(parent);
    const direct = join(parent, basename(path));
    const file = tree.file(direct);
    if (file?.isLink) return follow(resolve(parent, file.content().toString()), links + 1);
    return file || tree.isFolder(direct) ? direct : withoutHistory(direct, links);
  }

  /** The real path at the ref, or `undefined` if nothing was there. */
  function follow(path: string, links = 0): string | undefined {
    if (links > MAX_LINKS) return undefined;
    if (!realPaths.has(path)) realPaths.set(path, followLastStep(path, links));
    return realPaths.get(path);
  }

  function realPath(path: string): string {
    const real = follow(path);
    if (real === undefined)
      throw Object.assign(new Error("it is not at that ref"), { code: "ENOENT" });
    return real;
  }

  /** The file's bytes from git, or `undefined` if the working tree has the same bytes. */
  function readFromGit(real: string): Buffer | undefined {
    if (tree.isFolder(real)) throw new Error("it is a folder");
    const file = tree.file(real);
    return file && !file.isCheckedOut ? file.content() : undefined;
  }

  return {
    ...localDisk,
    resolve: resolvePath,
    realPath,
    kindOf(path) {
      const real = follow(path);
      if (real === undefined) return undefined;
      if (tree.isFolder(real)) return "folder";
      return tree.file(real) ? "file" : localDisk.kindOf(real);
    },
    size: (path) => readFromGit(realPath(path))?.length ?? localDisk.size(realPath(path)),
    read: (path) => readFromGit(realPath(path)) ?? localDisk.read(realPath(path)),
    entries(folder) {
      const real = realPath(folder);
      return tree.isFolder(real) ? tree.entries(real) : localDisk.entries(real);
    },
  };
}

/** The files and folders of a repository that a sparse checkout leaves out. */
function findLeftOut(root: string, disk: Disk): Set<string> {
  const leftOut = new Set<string>();
  for (const name of unwatchedFiles(root)) {
    let path = join(root, name);
    while (!leftOut.has(path) && !disk.kindOf(path)) {
      leftOut.add(path);
      path = dirname(path);
    }
  }
  return leftOut;
}

/** The working tree. What a sparse checkout leaves out is not deleted, so it is read from HEAD. */
export function workingDisk(disk: Disk, ignores: Ignores): Disk {
  const leftOut = findLeftOut(requireRepositoryRoot(disk.resolve(".")), disk);
  if (leftOut.size === 0) return disk;
  const head = diskAtRef("HEAD", disk, ignores);
  const diskFor = (path: string): Disk => (leftOut.has(path) ? head : disk);
  return {
    ...disk,
    realPath: (path) => diskFor(path).realPath(path),
    kindOf: (path) => diskFor(path).kindOf(path),
    size: (path) => diskFor(path).size(path),
    read: (path) => diskFor(path).read(path),
    entries(folder) {
      const committed = head.kindOf(folder) === "folder" ? head.entries(folder) : [];
      const absent = committed.filter(({ name }) => leftOut.has(join(folder, name)));
      return leftOut.has(folder) ? absent : [...disk.entries(folder), ...absent];
    },
  };
}
