// Finds the problems that only a project's config can show.
import { type ErrorHandler, tryOrReport } from "../../core/errors.js";
import { CONFIG_FILE, configuredModel } from "../../project/config/config.js";
import { type Diagnostic, diagnosticAt } from "../../project/diagnostics.js";
import type { Project, ProjectPrompt } from "../../project/project.js";
import { modelNameOf } from "../../render/chosen-model.js";

/** Without a config, the names may be those that the app gives to `createAgent()`. */
export function checkModelName({ draft, project }: ProjectPrompt, report: ErrorHandler): void {
  const named = modelNameOf(draft);
  const { config } = project;
  if (named && config) tryOrReport(report, () => configuredModel(config, named.name, named.origin));
}

export const DATA_AS_PROMPT: Diagnostic = diagnosticAt(
  "warning",
  "data-as-prompt",
  `A prompt uses this file as data, but it is read as a prompt too. Add it to "exclude" in ${CONFIG_FILE}.`,
  undefined,
);

/** A schema or a file of cases that lies among the prompts is read as a prompt too. */
export function dataReadAsPrompt(project: Project, file: string): Diagnostic[] {
  const { disk } = project;
  const path = disk.resolve(file);
  if (!project.isListedAsPrompt(path) || !project.hasUsed(path)) return [];
  if (project.parents.has(disk.realPath(path))) return [];
  return [DATA_AS_PROMPT];
}
