// The projects of the commands that search folders for prompts.

import type { Project } from "../../project/project.js";
import { type ProjectFlags, projectFor } from "./project.js";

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

export { saySkipped } from "./problems.js";
