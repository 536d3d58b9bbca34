// Renders a check's report for a terminal, for GitHub Actions and as JSON.
import { type Diagnostic, formatDiagnostic } from "../../project/diagnostics.js";
import { type Colors, pluralize, printable } from "../../project/printable.js";
import type { CheckReport } from "../check/index.js";

/** Such as "Checked 3 prompts in 2 files: no problems." */
export function checkSummary({ files, prompts, errors, warnings, problems }: CheckReport): string {
  const outcome =
    problems.length === 0
      ? "no problems"
      : `${pluralize(errors, "error")}, ${pluralize(warnings, "warning")}`;
  return `Checked ${pluralize(prompts, "prompt")} in ${pluralize(files, "file")}: ${outcome}.`;
}

export function renderCheckText({ problems }: CheckReport, colors: Colors): string {
  return problems.map((problem) => formatDiagnostic(problem, colors)).join("\n\n");
}

/** The data of the JSON format. Each problem has its location's keys and no source line. */
export function checkJson(report: CheckReport): object {
  const problems = report.problems.map(({ at, sourceLine: _sourceLine, ...problem }) => ({
    ...at,
    ...problem,
  }));
  return { ...report, problems };
}

/** `pathOf` gives a file's path from the repository's root, which is where GitHub looks for it. */
export function renderCheckAnnotations(
  { problems }: CheckReport,
  pathOf: (file: string) => string,
): string {
  return problems.map((problem) => annotation(problem, pathOf(problem.at?.file ?? ""))).join("\n");
}

const escapeProperty = (text: string): string =>
  printable(text.replace(/[%\r\n:,]/g, encodeURIComponent));

const escapeMessage = (text: string): string =>
  printable(text.replace(/[%\r\n]/g, encodeURIComponent));

/** A GitHub Actions workflow command, escaped so that a prompt's text cannot start another. */
function annotation({ severity, code, message, at }: Diagnostic, file: string): string {
  const location = `file=${escapeProperty(file)},line=${at?.line},col=${at?.column}`;
  return `::${severity} ${location},title=${code}::${escapeMessage(message)}`;
}
