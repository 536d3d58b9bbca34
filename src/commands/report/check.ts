// What a check found, and its forms for a terminal, for GitHub Actions and as JSON.

import { type Diagnostic, formatDiagnostic } from "../../project/diagnostics.js";
import type { Skipped } from "../../project/find-files.js";
import { type Colors, counted, printable } from "../../project/printable.js";

export interface CheckReport {
  readonly files: number;
  readonly prompts: number;
  readonly errors: number;
  readonly warnings: number;
  readonly problems: readonly Diagnostic[];
  readonly skipped: readonly Skipped[];
}

export function summaryOf({ files, prompts, errors, warnings, problems }: CheckReport): string {
  const outcome =
    problems.length === 0
      ? "no problems"
      : `${counted(errors, "error")}, ${counted(warnings, "warning")}`;
  return `Checked ${counted(prompts, "prompt")} in ${counted(files, "file")}: ${outcome}.`;
}

export function textReport({ problems }: CheckReport, colors: Colors): string {
  return problems.map((problem) => formatDiagnostic(problem, colors)).join("\n\n");
}

export function jsonReport({
  files,
  prompts,
  errors,
  warnings,
  problems,
  skipped,
}: CheckReport): object {
  const placed = problems.map(({ severity, code, message, at }) => ({
    ...at,
    severity,
    code,
    message,
  }));
  return { files, prompts, errors, warnings, problems: placed, skipped };
}

/** `pathOf` gives a file's path from the root of the repository, which is where GitHub looks for it. */
export function githubReport({ problems }: CheckReport, pathOf: (file: string) => string): string {
  return problems.map((problem) => annotation(problem, pathOf(problem.at?.file ?? ""))).join("\n");
}

/** A GitHub Actions workflow command, escaped so that a prompt's text cannot start another. */
function annotation({ severity, code, message, at }: Diagnostic, file: string): string {
  const escaped = (text: string, characters: RegExp): string =>
    printable(text.replace(characters, encodeURIComponent));
  return `::${severity} file=${escaped(file, /[%\r\n:,]/g)},line=${at?.line},col=${at?.column},title=${code}::${escaped(message, /[%\r\n]/g)}`;
}
