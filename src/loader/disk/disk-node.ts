// The disk, through Node's file system.
import {
  type Dirent,
  existsSync,
  readdirSync,
  readFileSync,
  realpathSync,
  statSync,
} from "node:fs";
import { dirname, isAbsolute, relative, resolve, sep } from "node:path";
import { fileURLToPath } from "node:url";
import type { Disk, FolderEntry } from "./disk.js";

function kindOfEntry(entry: Dirent): FolderEntry["kind"] {
  if (entry.isSymbolicLink()) return "link";
  return entry.isDirectory() ? "folder" : "file";
}

export const disk: Disk = {
  resolve: (path, base = ".") =>
    path instanceof URL || path.startsWith("file://") ? fileURLToPath(path) : resolve(base, path),
  folderOf: dirname,
  stepsFrom(folder, path) {
    const route = relative(folder, path);
    const steps = route.split(sep).filter((step) => step !== "");
    return steps[0] === ".." || isAbsolute(route) ? undefined : steps;
  },
  realPath: (path) => realpathSync.native(path),
  kindOf(path) {
    if (!existsSync(path)) return undefined;
    return statSync(path).isDirectory() ? "folder" : "file";
  },
  size(path) {
    const stats = statSync(path);
    // Reading a pipe or a device could block or never end.
    if (!stats.isFile())
      throw new Error(stats.isDirectory() ? "it is a folder" : "it is not a regular file");
    return stats.size;
  },
  read: (path) => readFileSync(path),
  entries: (folder) =>
    readdirSync(folder, { withFileTypes: true }).map((entry) => ({
      name: entry.name,
      kind: kindOfEntry(entry),
    })),
};
