// Expands files, folders and globs into the files that may be prompts, and reports what it skips.

import { basename } from "node:path";
import picomatch from "picomatch";
import { PromptError } from "../core/errors.js";
import { displayPath } from "../loader/disk/read.js";
import { isHidden, type WalkedFile, walk } from "../loader/disk/walk.js";
import { PROMPT_FILE } from "../loader/document.js";
import { formatByExtension } from "../loader/foreign-formats.js";
import { CONFIG_FILE } from "./config/config.js";
import { configuredPaths } from "./config/paths.js";
import type { Project } from "./project.js";

/** A file or folder that a search left out. A folder's name ends in a slash. */
export interface Skipped {
  readonly file: string;
  readonly reason: string;
}

export interface FileSearch {
  /** Receives each path that does not exist. By default that is an error. */
  missing?(path: string): void;
  skipped?(skipped: Skipped): void;
}

export const IGNORED = "ignored by git";
export const UNREADABLE = "unreadable";

/** Nobody keeps prompts in these folders, so they are skipped silently. */
const TOOL_FOLDER = /(?:^|\/)(?:\.git|\.slotwise|node_modules)$/;

/** Throws the error for a path that does not exist. */
export function failNotFound(path: string, { config, disk }: Project): never {
  throw new PromptError({
    code: "file-not-found",
    problem: `${path} was not found.`,
    fix: "Give a prompt file, a folder or a glob.",
    at: configuredPaths(config, disk).find(({ pattern }) => pattern === path)?.at,
  });
}

/** The paths that stand for the whole project: its config's `prompts`, or else its folder. */
export function projectPaths({ config, disk }: Project): string[] {
  return configuredPaths(config, disk).map(({ pattern }) => pattern);
}

/** Maps the absolute path of each file found to whether `paths` names the file itself. */
export function findFiles(
  project: Project,
  paths: readonly string[],
  search: FileSearch,
): Map<string, boolean> {
  const { disk } = project;
  const { missing = (path) => failNotFound(path, project) } = search;
  const files = new Map<string, boolean>();
  for (const path of paths.length > 0 ? paths : projectPaths(project)) {
    const absolute = disk.resolve(path);
    const kind = disk.kindOf(absolute);
    if (absolute === project.config?.file) continue;
    if (paths.length === 0 && project.isExcluded(absolute)) continue;
    if (kind === "file") {
      files.set(absolute, true);
      continue;
    }
    // A folder that exists is no glob, even if its name has brackets or a star.
    const { base, glob } = kind === "folder" ? { base: path, glob: "" } : picomatch.scan(path);
    const folder = disk.resolve(base);
    if (disk.kindOf(folder) !== "folder") {
      missing(path);
      continue;
    }
    for (const found of filesIn(folder, glob, project, search))
      if (!files.has(found.path)) files.set(found.path, false);
  }
  return files;
}

function filesIn(
  folder: string,
  glob: string,
  { disk, ignores, isExcluded }: Project,
  { skipped }: FileSearch,
): WalkedFile[] {
  const matches = glob ? picomatch(glob, { dot: true }) : () => true;
  const entersFolders = glob === "" || /\/|\*\*/.test(glob);
  // A user who names an ignored or excluded folder wants the files in it.
  const respectsIgnores = !ignores(folder, true);
  const respectsExclude = !isExcluded(folder);

  function reasonToSkip(
    { name, path }: WalkedFile,
    kind: "file" | "folder" | undefined,
  ): string | undefined {
    if (respectsIgnores && ignores(path, kind === "folder")) return IGNORED;
    if (isHidden(name)) return "hidden";
    if (kind === undefined) return "a broken link";
    return kind === "file" ? formatByExtension(name)?.what : undefined;
  }

  /** Whether the user could expect this entry to be searched. Others are skipped silently. */
  function isCandidate({ name, path }: WalkedFile, kind: "file" | "folder" | undefined): boolean {
    if (basename(path) === CONFIG_FILE || (respectsExclude && isExcluded(path))) return false;
    if (kind === "folder") return entersFolders && !TOOL_FOLDER.test(name);
    const isBrokenLink = kind === undefined;
    const mayBePrompt =
      isBrokenLink || PROMPT_FILE.test(name) || formatByExtension(name) !== undefined;
    return mayBePrompt && matches(name);
  }

  function skip(path: string, isFolder: boolean, reason: string): void {
    skipped?.({ file: displayPath(path, disk) + (isFolder ? "/" : ""), reason });
  }

  return walk(folder, disk, {
    wants(entry, kind) {
      if (!isCandidate(entry, kind)) return false;
      const reason = reasonToSkip(entry, kind);
      if (reason) skip(entry.path, kind === "folder", reason);
      return !reason;
    },
    unreadable: ({ path }, error) => skip(path, true, `${UNREADABLE}: ${error.summary}`),
  });
}
