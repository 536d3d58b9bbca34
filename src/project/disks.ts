// Disks that wrap another: one caches its answers, and one shows an editor's unsaved text.
import { basename, dirname, join } from "node:path";
import { memoizeByText } from "../core/memo.js";
import type { Disk, FolderEntry } from "../loader/disk/disk.js";

/** Larger files are not cached, so that a search does not hold every data file of a repository. */
const MAX_CACHED_BYTES = 64 * 1024;

/** A disk that asks once about each path, since many prompts often share the same parents. */
export function cachedDisk(disk: Disk): Disk {
  const stepsBelow = memoizeByText((folder) =>
    memoizeByText((path) => disk.stepsFrom(folder, path)),
  );
  return {
    ...disk,
    stepsFrom: (folder, path) => stepsBelow(folder)(path),
    realPath: memoizeByText(disk.realPath),
    kindOf: memoizeByText(disk.kindOf),
    size: memoizeByText(disk.size),
    read: memoizeByText(disk.read, (bytes) => bytes.length <= MAX_CACHED_BYTES),
  };
}

/** Follows the links in the part of a path that exists, so that a file has only one name. */
export function followLinks(disk: Disk, path: string): string {
  if (disk.kindOf(path)) return disk.realPath(path);
  return dirname(path) === path ? path : join(followLinks(disk, dirname(path)), basename(path));
}

/**
 * The disk as it would be if these texts were saved. Each key is a path or a file URL, and neither
 * the file nor its folder needs to exist. Nothing is written.
 *
 * @example
 * openProject({ disk: withUnsavedText(localDisk, new Map([["prompts/triage.yaml", text]])) });
 */
export function withUnsavedText(disk: Disk, texts: ReadonlyMap<string, string>): Disk {
  const files = new Map<string, Uint8Array>();
  /** What each folder would gain. */
  const newEntries = new Map<string, Map<string, FolderEntry>>();
  for (const [name, text] of texts) {
    const file = followLinks(disk, disk.resolve(name));
    files.set(file, new TextEncoder().encode(text));
    for (let path = file; !disk.kindOf(path) && dirname(path) !== path; path = dirname(path)) {
      const entries = newEntries.get(dirname(path)) ?? new Map<string, FolderEntry>();
      entries.set(path, { name: basename(path), kind: path === file ? "file" : "folder" });
      newEntries.set(dirname(path), entries);
    }
  }

  function unsavedKind(path: string): "file" | "folder" | undefined {
    const real = followLinks(disk, path);
    if (files.has(real)) return "file";
    return newEntries.has(real) ? "folder" : undefined;
  }

  return {
    ...disk,
    kindOf: (path) => disk.kindOf(path) ?? unsavedKind(path),
    realPath: (path) => (unsavedKind(path) ? followLinks(disk, path) : disk.realPath(path)),
    size: (path) => files.get(followLinks(disk, path))?.length ?? disk.size(path),
    read: (path) => files.get(followLinks(disk, path)) ?? disk.read(path),
    entries(folder) {
      const added = newEntries.get(followLinks(disk, folder));
      if (!added) return disk.entries(folder);
      const saved = disk.kindOf(folder) ? disk.entries(folder) : [];
      return [...saved, ...added.values()];
    },
  };
}
