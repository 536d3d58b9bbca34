import { existsSync, readdirSync, readFileSync, realpathSync, statSync } from "node:fs";
import { dirname, isAbsolute, join, relative, resolve, sep } from "node:path";
import { fileURLToPath } from "node:url";
import type { Disk } from "./disk.js";

function list(folder: string): string[] {
  return readdirSync(folder, { withFileTypes: true })
    .filter(({ name }) => !name.startsWith(".") && name !== "node_modules")
    .flatMap((entry) =>
      entry.isDirectory() ? list(join(folder, entry.name)).map((path) => `${entry.name}/${path}`) : [entry.name],
    )
    .sort();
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
  kindOf: (path) => (existsSync(path) ? (statSync(path).isDirectory() ? "folder" : "file") : undefined),
  size(path) {
    const stats = statSync(path);
    // Reading a pipe or a device could block or never end.
    if (!stats.isFile()) throw new Error(stats.isDirectory() ? "it is a folder" : "it is not a regular file");
    return stats.size;
  },
  read: (path) => readFileSync(path),
  list,
};
