// The workspaces of the commands that search folders for prompts.

import { localDisk } from "../../loader/disk/local-disk.js";
import { cachedDisk } from "../../project/cached-disk.js";
import type { Skipped } from "../../project/find-files.js";
import { skipNotes } from "../../project/find-prompts.js";
import { diskAtRef, workingDisk } from "../../project/git/disk.js";
import { gitIgnores } from "../../project/git/ignored.js";
import type { Workspace } from "../../project/workspace.js";
import { say } from "./terminal.js";
import { openWorkspace, type WorkspaceOptions } from "./workspace.js";

export function openForSearch(options: WorkspaceOptions): Promise<Workspace> {
  return openWorkspace(options, "review", cachedDisk(localDisk), gitIgnores());
}

/** The repository at a ref, and its working tree. */
export async function openBothSides(
  options: WorkspaceOptions,
  ref: string,
): Promise<Record<"old" | "now", Workspace>> {
  const ignores = gitIgnores();
  return {
    old: await openWorkspace(options, "review", cachedDisk(diskAtRef(ref, ignores)), ignores),
    now: await openWorkspace(options, "review", cachedDisk(workingDisk(ignores)), ignores),
  };
}

export function saySkipped(skipped: readonly Skipped[]): void {
  for (const note of skipNotes(skipped)) say(note);
  if (skipped.length > 0) say("A file or folder that you name is read all the same.");
}
