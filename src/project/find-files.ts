// The files that a command's paths stand for, and those that the search leaves out.
import picomatch from "picomatch";
import { fail } from "../core/errors.js";
import { toolNamed } from "../loader/disk/foreign.js";
import { displayPath } from "../loader/disk/read.js";
import { isHidden, type WalkedFile, walk } from "../loader/disk/walk.js";
import { PROMPT_FILE } from "../loader/document.js";
import type { Project } from "./project.js";

/** A file or folder that a search left out. A folder's name ends in a slash. */
export interface Skipped {
  readonly file: string;
  readonly reason: string;
}

export interface FileSearch {
  /** Gets the paths that hold nothing. */
  missing?(path: string): void;
  skipped?(skipped: Skipped): void;
}

export const IGNORED = "ignored by git";
export const UNREADABLE = "unreadable";

/** Nobody keeps prompts in these, so they are not worth a mention. */
const MACHINERY = /(?:^|\/)(?:\.git|\.slotwise|node_modules)$/;

export function notFound(path: string): never {
  return fail(
    "file-not-found",
    `${path} was not found.`,
    "Give a prompt file, a folder or a glob.",
  );
}

/** The absolute path of each file below the paths, and whether it was named itself. */
export function findFiles(
  project: Project,
  paths: readonly string[],
  search: FileSearch,
): Map<string, boolean> {
  const { disk } = project;
  const { missing = notFound } = search;
  const files = new Map<string, boolean>();
  for (const path of paths.length > 0 ? paths : ["."]) {
    const absolute = disk.resolve(path);
    const kind = disk.kindOf(absolute);
    const { base, glob } = kind ? { base: path, glob: "" } : picomatch.scan(path);
    const folder = disk.resolve(base);
    if (kind === "file") files.set(absolute, true);
    else if (disk.kindOf(folder) !== "folder") missing(path);
    else
      for (const { path: file } of filesIn(folder, glob, project, search))
        files.set(file, files.get(file) ?? false);
  }
  return files;
}

function filesIn(
  folder: string,
  glob: string,
  { disk, ignores }: Project,
  { skipped }: FileSearch,
): WalkedFile[] {
  const matches = glob ? picomatch(glob, { dot: true }) : () => true;
  const entersFolders = glob === "" || /\/|\*\*/.test(glob);
  // Whoever names an ignored folder wants what is in it.
  const heedsIgnores = !ignores(folder, true);

  function reasonToSkip(
    { name, path }: WalkedFile,
    kind: "file" | "folder" | undefined,
  ): string | undefined {
    if (heedsIgnores && ignores(path, kind === "folder")) return IGNORED;
    if (isHidden(name)) return "hidden";
    if (kind === undefined) return "a broken link";
    return kind === "file" ? toolNamed(name)?.what : undefined;
  }

  function skip(path: string, isFolder: boolean, reason: string): void {
    skipped?.({ file: displayPath(path, disk) + (isFolder ? "/" : ""), reason });
  }

  return walk(folder, disk, {
    wants(entry, kind) {
      const { name, path } = entry;
      const mayBePrompt =
        kind === undefined || PROMPT_FILE.test(name) || toolNamed(name) !== undefined;
      if (
        kind === "folder" ? !entersFolders || MACHINERY.test(name) : !(mayBePrompt && matches(name))
      )
        return false;
      const reason = reasonToSkip(entry, kind);
      if (reason) skip(path, kind === "folder", reason);
      return !reason;
    },
    unreadable: ({ path }, error) => skip(path, true, `${UNREADABLE}: ${error.summary}`),
  });
}
