// The `check` command: finds every problem in the prompt files below some paths.
import type { PromptError } from "../../core/errors.js";
import { compareText } from "../../project/collections.js";
import { CONFIG_FILE } from "../../project/config/config.js";
import type { ConfigError } from "../../project/config/config-error.js";
import { type Diagnostic, toDiagnostic } from "../../project/diagnostics.js";
import type { Skipped } from "../../project/find-files.js";
import { failNoPrompts, findPrompts } from "../../project/find-prompts.js";
import type { Project } from "../../project/project.js";
import { checkPrompt } from "./check-prompt.js";
import { dataReadAsPrompt } from "./project-rules.js";

export interface CheckReport {
  readonly files: number;
  readonly prompts: number;
  readonly errors: number;
  readonly warnings: number;
  /** Sorted by location. A problem that has none of its own is at the start of its file. */
  readonly problems: readonly Diagnostic[];
  readonly skipped: readonly Skipped[];
}

/** A diagnostic, with the file that was being checked when it was found. */
interface FileDiagnostic {
  readonly diagnostic: Diagnostic;
  /** The file's name as it is shown. */
  readonly file: string;
  /** The file's path on the disk, if it could be read. */
  readonly path?: string;
}

/** Checks the prompts that the paths name: files, folders or globs. No model is called. */
export function checkProject(project: Project, paths: readonly string[]): CheckReport {
  const found: FileDiagnostic[] = [];
  const files = new Set<string>();
  const skipped: Skipped[] = [];
  const onUnreadable = (error: PromptError, file: string): void => {
    files.add(file);
    found.push({ diagnostic: toDiagnostic(error), file });
  };
  const search = { skipped: (one: Skipped) => skipped.push(one) };
  let prompts = 0;
  for (const prompt of findPrompts(project, paths, onUnreadable, search)) {
    const { file, document } = prompt;
    prompts++;
    files.add(file);
    for (const diagnostic of checkPrompt(project, prompt))
      found.push({ diagnostic, file, path: document.path });
  }
  if (files.size === 0) failNoPrompts(paths, skipped);
  for (const file of files)
    for (const diagnostic of dataReadAsPrompt(project, file)) found.push({ diagnostic, file });

  const relevant = found.filter((one) => !isParentsEmptyPointer(one, project));
  const problems = withoutDuplicates(relevant.map(ensureLocation)).sort(compareLocations);
  const errors = problems.filter(({ severity }) => severity === "error").length;
  return {
    files: files.size,
    prompts,
    errors,
    warnings: problems.length - errors,
    problems,
    skipped: project.withoutUsedFiles(skipped),
  };
}

/** The report where the config has mistakes. No prompt can be checked until they are fixed. */
export function configReport({ mistakes }: ConfigError): CheckReport {
  const problems = mistakes.map((mistake) =>
    ensureLocation({ diagnostic: toDiagnostic(mistake), file: CONFIG_FILE }),
  );
  return { files: 1, prompts: 0, errors: problems.length, warnings: 0, problems, skipped: [] };
}

/** A parent may point at a slot that only its children fill, which is no mistake. */
function isParentsEmptyPointer({ diagnostic, path }: FileDiagnostic, project: Project): boolean {
  if (diagnostic.code !== "empty-pointer" || !path) return false;
  return project.parents.has(project.disk.realPath(path));
}

function ensureLocation({ diagnostic, file }: FileDiagnostic): Diagnostic {
  return { ...diagnostic, at: diagnostic.at ?? { file, line: 1, column: 1 } };
}

/** A mistake in a parent is found once for each of its children. */
export function withoutDuplicates(diagnostics: readonly Diagnostic[]): Diagnostic[] {
  const byKey = new Map(diagnostics.map((one) => [JSON.stringify([one.at, one.message]), one]));
  return [...byKey.values()];
}

function compareLocations({ at: a }: Diagnostic, { at: b }: Diagnostic): number {
  if (!a || !b) return 0;
  return compareText(a.file ?? "", b.file ?? "") || a.line - b.line || a.column - b.column;
}
