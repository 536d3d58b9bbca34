// Applies the config's `prompts` and `exclude` to the paths that a search finds.
import { posix, relative, sep } from "node:path";
import picomatch from "picomatch";
import type { Disk } from "../../loader/disk/disk.js";
import type { PathPattern, ProjectConfig } from "./config.js";

export const relativePath = (from: string, to: string): string =>
  relative(from, to).replaceAll(sep, "/");

/** What a command searches when it is given no path, as seen from the working directory. */
export function configuredPaths(config: ProjectConfig | undefined, disk: Disk): PathPattern[] {
  if (!config) return [{ pattern: "." }];
  const toFolder = relativePath(disk.resolve("."), config.folder);
  const patterns = config.prompts.length > 0 ? config.prompts : [{ pattern: "." }];
  return patterns.map(({ pattern, at }) => ({ pattern: posix.join(toFolder, pattern), at }));
}

/** Makes a test of whether an absolute path is one that the patterns name, or is inside one. */
export function pathMatcher(
  config: ProjectConfig | undefined,
  key: "prompts" | "exclude",
): (path: string) => boolean {
  if (!config || config[key].length === 0) return () => false;
  const patterns = config[key].map(({ pattern }) => pattern);
  const globs = patterns.flatMap((pattern) => [pattern, posix.join(pattern, "**")]);
  const matchesGlob = picomatch(globs, { dot: true });
  return (path) => {
    const name = relativePath(config.folder, path);
    // A folder's own name may have brackets, as `app/[id]` has.
    return matchesGlob(name) || patterns.some((pattern) => `${name}/`.startsWith(`${pattern}/`));
  };
}

/** A disk on which messages name the project's files from a subfolder too, as `../a.yaml`. */
export function withProjectNames(
  disk: Disk,
  config: Pick<ProjectConfig, "folder"> | undefined,
): Disk {
  if (!config) return disk;
  const nameOutside = (path: string): string =>
    disk.stepsFrom(config.folder, path) ? relativePath(disk.resolve("."), path) || "." : path;
  return { ...disk, nameOutside };
}
