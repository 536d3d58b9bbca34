// Finds every problem in the prompt files below some paths.
import { compareText } from "../../project/collections.js";
import { type Diagnostic, toDiagnostic } from "../../project/diagnostics.js";
import type { Skipped } from "../../project/find-files.js";
import { findPrompts, noPrompts } from "../../project/find-prompts.js";
import type { Project } from "../../project/project.js";
import type { CheckReport } from "../report/check.js";
import { type CheckCases, inspect } from "./inspect.js";

function byPlace({ at: a }: Diagnostic, { at: b }: Diagnostic): number {
  if (!a || !b) return 0;
  return compareText(a.file ?? "", b.file ?? "") || a.line - b.line || a.column - b.column;
}

export function checkPrompts(
  project: Project,
  paths: readonly string[],
  checkCases: CheckCases,
): CheckReport {
  const found: { problem: Diagnostic; path?: string }[] = [];
  const files = new Set<string>();
  const add = (problem: Diagnostic, file: string, path?: string): void => {
    files.add(file);
    found.push({ problem: { ...problem, at: problem.at ?? { file, line: 1, column: 1 } }, path });
  };
  let prompts = 0;
  const skipped: Skipped[] = [];
  const search = { skipped: (one: Skipped) => skipped.push(one) };
  for (const prompt of findPrompts(
    project,
    paths,
    (error, file) => add(toDiagnostic(error), file),
    search,
  )) {
    prompts++;
    files.add(prompt.file);
    for (const problem of inspect(project, prompt, checkCases))
      add(problem, prompt.file, prompt.document.path);
  }
  if (files.size === 0) noPrompts(paths, skipped);
  // A parent may point at slots that its children fill, and each child reports the parent's own mistakes.
  const relevant = found.filter(
    ({ problem, path }) =>
      !(
        problem.code === "empty-pointer" &&
        path &&
        project.parents.has(project.disk.realPath(path))
      ),
  );
  const distinct = new Map(
    relevant.map(({ problem }) => [JSON.stringify([problem.at, problem.message]), problem]),
  );
  const problems = [...distinct.values()].sort(byPlace);
  const errors = problems.filter(({ severity }) => severity === "error").length;
  return {
    files: files.size,
    prompts,
    errors,
    warnings: problems.length - errors,
    problems,
    skipped: project.unused(skipped),
  };
}
