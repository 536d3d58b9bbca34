import sortBy from "lodash-es/sortBy.js";
import { findPrompts, noPrompts } from "../../review/find-prompts.js";
import { describeProblem, type Problem, problemOf } from "../shared/problems.js";
import { colors, counted, print, printable, printJson, say } from "../shared/terminal.js";
import { Workspace, type WorkspaceOptions } from "../shared/workspace.js";
import { inspect } from "../../review/check/inspect.js";

interface CheckOptions extends WorkspaceOptions {
  readonly format: "text" | "json" | "github";
  readonly strict?: boolean;
}

export async function check(paths: readonly string[], options: CheckOptions): Promise<void> {
  const workspace = await Workspace.open(options, "review");
  const found: { problem: Problem; path?: string }[] = [];
  const files = new Set<string>();
  const add = (problem: Problem, file: string, path?: string): void => {
    files.add(file);
    found.push({ problem: { ...problem, at: problem.at ?? { file, line: 1, column: 1 } }, path });
  };
  let prompts = 0;
  const others: string[] = [];
  const search = { passedOver: (file: string) => others.push(file) };
  for (const prompt of findPrompts(workspace, paths, (error, file) => add(problemOf(error), file), search)) {
    prompts++;
    files.add(prompt.file);
    for (const problem of inspect(workspace, prompt)) add(problem, prompt.file, prompt.document.path);
  }
  if (files.size === 0) noPrompts(paths);
  // A parent may point at slots that its children fill, and each child reports the parent's own mistakes.
  const relevant = found.filter(
    ({ problem, path }) =>
      !(problem.code === "empty-pointer" && path && workspace.parents.has(workspace.disk.realPath(path))),
  );
  const distinct = new Map(relevant.map(({ problem }) => [JSON.stringify([problem.at, problem.message]), problem]));
  const problems = sortBy([...distinct.values()], ["at.file", "at.line", "at.column"]);
  const errors = problems.filter(({ severity }) => severity === "error").length;
  const warnings = problems.length - errors;
  process.exitCode = errors > 0 || (options.strict && warnings > 0) ? 1 : 0;
  if (options.format === "json") {
    printJson({
      files: files.size,
      prompts,
      errors,
      warnings,
      problems: problems.map(({ severity, code, message, at }) => ({ ...at, severity, code, message })),
    });
    return;
  }
  if (problems.length > 0)
    print(
      options.format === "github"
        ? problems.map(annotation).join("\n")
        : problems.map((problem) => describeProblem(problem, colors)).join("\n\n"),
    );
  const outcome =
    problems.length === 0 ? "no problems" : `${counted(errors, "error")}, ${counted(warnings, "warning")}`;
  say(
    `${problems.length > 0 ? "\n" : ""}Checked ${counted(prompts, "prompt")} in ${counted(files.size, "file")}: ${outcome}.`,
  );
  if (others.length > 0)
    say(`Passed over ${counted(others.length, "file")} without prompts; name one to check it all the same.`);
}

/** A GitHub Actions workflow command, escaped so that a prompt's text cannot start another. */
function annotation({ severity, code, message, at }: Problem): string {
  const escaped = (text: string, characters: RegExp): string => printable(text.replace(characters, encodeURIComponent));
  return `::${severity} file=${escaped(at?.file ?? "", /[%\r\n:,]/g)},line=${at?.line},col=${at?.column},title=${code}::${escaped(message, /[%\r\n]/g)}`;
}
