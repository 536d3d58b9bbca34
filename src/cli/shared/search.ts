// The projects of the commands that search folders for prompts.

import type { Skipped } from "../../project/find-files.js";
import { describeSkipped } from "../../project/skipped.js";
import type { Project } from "../../project/project.js";
import { type ProjectFlags, projectFor } from "./project.js";
import { say } from "./terminal.js";

export function openForSearch(options: ProjectFlags): Promise<Project> {
  return projectFor(options, "review");
}

/** The repository at a ref, and its working tree. */
export async function openBothSides(
  options: ProjectFlags,
  ref: string,
): Promise<Record<"old" | "now", Project>> {
  const project = await projectFor(options, "review");
  return { old: await project.atRef(ref), now: await project.workingTree() };
}

export function saySkipped(skipped: readonly Skipped[]): void {
  for (const note of describeSkipped(skipped)) say(note);
  if (skipped.length > 0) say("A file or folder that you name is read all the same.");
}
