// Runs `slotwise check`.
import { ownCases } from "../../eval/cases/index.js";
import { checkCases } from "../../eval/prepare.js";
import { fromRepositoryRoot } from "../../io/git.js";
import { checkPrompts } from "../../review/check/index.js";
import { githubReport, jsonReport, summaryOf, textReport } from "../../review/check/report.js";
import { openForSearch, saySkipped } from "../shared/search.js";
import { colors, print, printJson, say } from "../shared/terminal.js";
import type { WorkspaceOptions } from "../shared/workspace.js";

interface CheckOptions extends WorkspaceOptions {
  readonly format: "text" | "json" | "github";
  readonly strict?: boolean;
}

export async function check(paths: readonly string[], options: CheckOptions): Promise<void> {
  const report = checkPrompts(await openForSearch(options), paths, (prompt, reportCase) => {
    const { draft, workspace } = prompt;
    const cases = ownCases(prompt, { draft, disk: workspace.disk }, reportCase);
    checkCases(draft, cases, reportCase);
  });
  process.exitCode = report.errors > 0 || (options.strict && report.warnings > 0) ? 1 : 0;
  if (options.format === "json") return printJson(jsonReport(report));
  if (report.problems.length > 0) {
    print(options.format === "github" ? githubReport(report, fromRepositoryRoot) : textReport(report, colors));
    say("");
  }
  say(summaryOf(report));
  saySkipped(report.skipped);
}
