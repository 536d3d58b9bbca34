// The two sides of a diff as disks, so that the same loader reads both and the checkout is never touched.
import { basename, dirname, join, resolve } from "node:path";
import type { Disk } from "../../loader/disk/disk.js";
import { localDisk } from "../../loader/disk/local-disk.js";
import { repositoryRoot, treeOf } from "./git.js";
import { gitIgnores, type Ignores } from "./ignored.js";
import { GitTree, unwatchedFiles } from "./tree.js";

const MOST_LINKS = 40;

/** The repository of the working directory, as it was at a ref. */
export function diskAtRef(
  ref: string,
  ignores: Ignores = gitIgnores(),
  root = repositoryRoot(),
): Disk {
  const tree = new GitTree(root, treeOf(ref));
  const realPaths = new Map<string, string | undefined>();

  /** What is outside the repository, or ignored by it, has no history. It is the same on both sides. */
  function withoutHistory(path: string, links: number): string | undefined {
    const kind = localDisk.kindOf(path);
    if (!kind || (localDisk.stepsFrom(root, path) && !ignores(path, kind === "folder")))
      return undefined;
    // A package in node_modules may be a link back into the repository.
    const real = localDisk.realPath(path);
    return real === path ? path : follow(real, links + 1);
  }

  function step(path: string, links: number): string | undefined {
    if (dirname(path) === path) return path;
    const parent = follow(dirname(path), links);
    if (parent === undefined) return undefined;
    tree.enter(parent);
    const direct = join(parent, basename(path));
    const file = tree.file(direct);
    if (file?.isLink) return follow(resolve(parent, file.content().toString()), links + 1);
    return file || tree.isFolder(direct) ? direct : withoutHistory(direct, links);
  }

  function follow(path: string, links = 0): string | undefined {
    if (links > MOST_LINKS) return undefined;
    if (!realPaths.has(path)) realPaths.set(path, step(path, links));
    return realPaths.get(path);
  }

  function realPath(path: string): string {
    const real = follow(path);
    if (real === undefined)
      throw Object.assign(new Error("it is not at that ref"), { code: "ENOENT" });
    return real;
  }

  /** The file's bytes, unless the working tree has them. */
  function stored(real: string): Buffer | undefined {
    if (tree.isFolder(real)) throw new Error("it is a folder");
    const file = tree.file(real);
    return file && !file.isCheckedOut ? file.content() : undefined;
  }

  return {
    ...localDisk,
    realPath,
    kindOf(path) {
      const real = follow(path);
      if (real === undefined) return undefined;
      if (tree.isFolder(real)) return "folder";
      return tree.file(real) ? "file" : localDisk.kindOf(real);
    },
    size: (path) => stored(realPath(path))?.length ?? localDisk.size(realPath(path)),
    read: (path) => stored(realPath(path)) ?? localDisk.read(realPath(path)),
    entries(folder) {
      const real = realPath(folder);
      return tree.isFolder(real) ? tree.entries(real) : localDisk.entries(real);
    },
  };
}

/** The working tree. What a sparse checkout leaves out is not deleted, so it is taken from HEAD. */
export function workingDisk(disk: Disk, ignores: Ignores): Disk {
  const root = repositoryRoot();
  const leftOut = new Set<string>();
  for (const name of unwatchedFiles(root))
    for (
      let path = join(root, name);
      !leftOut.has(path) && !disk.kindOf(path);
      path = dirname(path)
    )
      leftOut.add(path);
  if (leftOut.size === 0) return disk;
  const head = diskAtRef("HEAD", ignores, root);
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
