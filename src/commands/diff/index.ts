// The `diff` command: compares a project's prompts with those at a git ref.

import type { PromptError } from "../../core/errors.js";
import { compareText } from "../../project/collections.js";
import { type Diagnostic, toDiagnostic } from "../../project/diagnostics.js";
import type { Skipped } from "../../project/find-files.js";
import { failNoPrompts } from "../../project/find-prompts.js";
import type { Project } from "../../project/project.js";
import { type CountTokens, TokenCounter } from "../../render/budget/token-counter.js";
import type { DiffReport } from "./change.js";
import { Differ, type OpenTemplates } from "./differ.js";
import { type DiffSide, findSides } from "./sides.js";

export interface DiffRequest {
  /** The git ref to compare the working tree with. */
  readonly ref: string;
  /** Files, folders or globs. With none, all prompts are compared. */
  readonly paths: readonly string[];
  /** An exact counter. Without it, tokens are estimated. */
  readonly countTokens?: CountTokens;
}

export interface DiffResult {
  readonly report: DiffReport;
  /** The report's errors, with their locations and source lines. */
  readonly diagnostics: readonly Diagnostic[];
  /** The files and folders that were not compared, though they may have changed. */
  readonly skipped: readonly Skipped[];
  /** The working tree's files that were read, which a written report must not replace. */
  readonly filesRead: readonly string[];
  /** All prompts of the ref and of the working tree, changed or not. */
  readonly before: DiffSide;
  readonly after: DiffSide;
  /** Why each of those prompts that could not be compared failed. */
  readonly failures: ReadonlyMap<string, PromptError>;
}

/** Finds every change that can alter a request. No model is called. */
export async function diffProject(
  project: Project,
  { ref, paths, countTokens }: DiffRequest,
): Promise<DiffResult> {
  const old = await project.atRef(ref);
  const now = await project.workingTree();
  const [before, after] = findSides(old, now, paths);
  const names = [...new Set([...before.prompts.keys(), ...after.prompts.keys()])];
  if (names.length + after.broken.size === 0) failNoPrompts(paths, after.skipped);

  // All prompts share one counter, since those with one parent have most sections in common.
  const counter = new TokenCounter(countTokens);
  const differ = new Differ(before, after, counter, await importTemplateReader(project));
  const changes = differ.withRenames(names.flatMap((name) => differ.changeOf(name) ?? []));
  const broken = differ.broken();
  // Each child of a broken parent has the parent's error, which is reported once.
  const errorsByMessage = new Map(
    [...after.broken.values(), ...differ.failures.values()].map((error) => [error.message, error]),
  );
  const allNames = new Set([...names, ...broken.map(({ prompt }) => prompt)]);
  const renamed = changes.filter(({ status }) => status === "renamed").length;
  return {
    report: {
      ref,
      prompts: allNames.size - renamed,
      estimated: countTokens === undefined,
      changes: changes.sort((a, b) => compareText(a.prompt, b.prompt)),
      broken,
      errors: [...errorsByMessage.keys()],
    },
    diagnostics: [...errorsByMessage.values()].map(toDiagnostic),
    skipped: differ.skipped(),
    filesRead: now.filesRead,
    before,
    after,
    failures: differ.failures,
  };
}

/** Nunjucks is imported only where templates are turned on. */
async function importTemplateReader(project: Project): Promise<OpenTemplates | undefined> {
  const folder = project.templatesFolder;
  if (folder === undefined) return undefined;
  const { TemplateReader } = await import("./templates/reader.js");
  return (side, promptFiles) => new TemplateReader(side, folder, promptFiles);
}
