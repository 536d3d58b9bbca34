// The project that --root and --templates ask for.
import { openProject, type Project, type Purpose } from "../../project/project.js";

export interface ProjectFlags {
  readonly root?: string;
  readonly templates?: string;
}

export function projectFor({ root, templates }: ProjectFlags, purpose: Purpose): Promise<Project> {
  return openProject({ root, templates, purpose });
}
